//! Holds what is written by hand to the tables, and `docs/dialect-table.md` to both.

use super::REGISTRY;
use crate::ir::{OpDef, OpRegistry};
use crate::tablegen::EntryKind;
use std::fmt::Write;

fn imported_ops(dialect: &str) -> impl Iterator<Item = &'static str> + use<> {
    REGISTRY.built_in_table(dialect).unwrap().names(EntryKind::Op)
}

fn def(name: &str) -> &'static OpDef {
    REGISTRY.resolve(name).def().unwrap_or_else(|| panic!("{name} has no definition"))
}

#[test]
fn every_hand_written_definition_has_its_syntax_and_a_summary() {
    for listed in REGISTRY.dialects.iter().flat_map(|dialect| dialect.ops).copied().flatten() {
        assert_eq!(REGISTRY.missing_syntax(def(listed.name).name), None, "{}", listed.name);
        assert!(!listed.summary.is_empty(), "{} has no summary", listed.name);
    }
}

#[test]
fn every_refinement_names_what_its_table_has() {
    for dialect in REGISTRY.dialects {
        for refinement in dialect.refinements.iter().copied().flatten() {
            assert!(imported_ops(dialect.name).any(|name| name == refinement.name), "{}", refinement.name);
            let whole = def(refinement.name);
            let declared_groups =
                |def: &OpDef| def.operands.iter().chain(def.results).map(|it| it.name).collect::<Vec<_>>();
            let names = |def: &OpDef| [declared_groups(def), def.attrs.iter().map(|it| it.name).collect()].concat();
            assert!(names(refinement).iter().all(|name| names(whole).contains(name)), "{}", refinement.name);
        }
        dialect
            .summaries
            .iter()
            .for_each(|(op, text)| assert_eq!(def(&format!("{}.{op}", dialect.name)).summary, *text));
        dialect.custom.iter().for_each(|custom| assert_eq!(def(custom.op).name, custom.op));
    }
}

#[test]
fn the_manual_lists_each_dialect_as_the_registry_has_it() {
    let mut rows = String::new();
    for dialect in REGISTRY.built_in.names {
        let defs: Vec<_> = imported_ops(dialect).map(def).collect();
        let count = |holds: &dyn Fn(&OpDef) -> bool| defs.iter().filter(|def| holds(def)).count();
        let exact = count(&|def| REGISTRY.missing_syntax(def.name).is_none());
        let with_effects = count(&|def| !def.has_hidden_effects());
        writeln!(rows, "| `{dialect}` | {} | {exact} | {with_effects} |", defs.len()).unwrap();
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/dialect-table.md");
    let manual = std::fs::read_to_string(path).unwrap();
    let (head, _) = manual.split_once("---: |\n").unwrap();
    expect_test::expect_file![path].assert_eq(&format!("{head}---: |\n{rows}"));
}

/// Run with `--ignored --nocapture` to see what is left to write by hand. `DIALECTS` picks some.
#[test]
#[ignore = "a report, not a check"]
fn list_gaps() {
    let wanted = std::env::var("DIALECTS").unwrap_or_default();
    for dialect in
        REGISTRY.built_in.names.iter().filter(|name| wanted.is_empty() || wanted.split(',').any(|it| it == **name))
    {
        for def in imported_ops(dialect).map(def) {
            REGISTRY.missing_syntax(def.name).inspect(|cause| println!("{}: {cause}", def.name));
            def.has_hidden_effects().then(|| println!("{}: its effects are C++", def.name));
            def.has_hidden_speculation().then(|| println!("{}: its speculation is C++", def.name));
        }
    }
}

#[test]
fn every_interface_names_what_its_op_has() {
    for dialect in REGISTRY.dialects {
        let by_hand = dialect.ops.iter().chain(dialect.refinements).copied().flatten();
        for def in by_hand.map(|listed| def(listed.name)) {
            let crate::ir::Interfaces { call, branch, destination_style, .. } = def.interfaces;
            let passed = branch.map_or(&[][..], |branch| branch.passed);
            let groups = call.map(|it| it.arguments).into_iter().chain(destination_style.map(|it| it.inits));
            for group in groups.chain(passed.iter().copied()).filter(|name| !name.is_empty()) {
                assert!(
                    def.operands.iter().any(|declared| declared.name == group),
                    "{} has no operands {group}",
                    def.name
                );
            }
            let attrs = call.map(|it| it.callee).into_iter().chain(branch.map(|it| it.segment_sizes));
            for attr in attrs.filter(|name| !name.is_empty()) {
                assert!(def.is_inherent(attr), "{} has no attribute {attr}", def.name);
            }
            assert!(branch.is_none() || passed.len() == def.successors.len(), "{}", def.name);
        }
    }
}
