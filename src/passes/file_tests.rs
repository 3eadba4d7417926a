//! Runs each `.mlir` file under `tests/passes` and `www/examples`.
//!
//! A test starts with `// RUN: PIPELINE`, an example with `// pipeline: PIPELINE`. `// APPLIED: id` or `// REFUSED: id`
//! on an op's line pins a decision on that op, `// CAUTION: id` a rewrite with a caution, and
//! `// ERROR: words` a failure. A test's output is pinned by the
//! `.expected` file beside it, which `UPDATE_EXPECT=1` rewrites. Every run is also undone, and redone with the verifier after
//! each rewrite.

use super::PASSES;
use crate::analysis::verify;
use crate::dialects::read;
use crate::input::Lines;
use crate::ir::{Diagnostic, Ir};
use crate::rewrite::{EventKind, Journal, Pass, Phrase, parse_pipeline, phrases, run_stage, subject};
use crate::syntax::{PrintOptions, print_to_string};
use crate::testing::{check_each_file, files_under, patterns_of, pipeline_of};

/// These change a value's type in one rewrite, and the loops and calls that carry it in later ones.
const RETYPE_IN_STEPS: [&str; 3] =
    ["tf-stack-ops-decomposition", "tf-tensor-array-ops-decomposition", "tf-tensor-list-ops-decomposition"];

/// The text of a module, and the order of each of its use lists.
pub fn fingerprint(ir: &Ir) -> (String, Vec<Vec<crate::ir::Use>>) {
    let operands = ir.walk(ir.root()).flat_map(|op| ir.operands(op));
    let options = PrintOptions { generic: true, ..PrintOptions::default() };
    (print_to_string(ir, options), operands.map(|value| ir.uses(value).collect()).collect())
}

fn check_annotations(text: &str, ir: &Ir, journal: &Journal, error: Option<&Diagnostic>) {
    let lines = Lines::new(text);
    let mut decisions = Vec::new();
    for event in &journal.events {
        let is_unfilled = |phrase: &Phrase| matches!(phrase, Phrase::Words(words) if (0..10).any(|n| words.contains(&format!("{{{n}}}"))));
        assert!(!phrases(&event.why).iter().any(is_unfilled), "'{}' lacks a mention", event.why.reason.id);
        let line = subject(ir, &event.why).and_then(|op| ir.offset(op)).map(|at| lines.place(at).0);
        let marker = match event.kind {
            EventKind::Refusal => "REFUSED:",
            EventKind::Rewrite if event.why.reason.caution.is_some() => "CAUTION:",
            EventKind::Rewrite => "APPLIED:",
        };
        decisions.push((line, marker, event.why.reason.id));
    }
    for (line, content) in (1..).zip(text.lines()) {
        for marker in ["APPLIED:", "CAUTION:", "REFUSED:"] {
            let ids = content.split_once(marker).map_or("", |(_, rest)| rest.split("//").next().unwrap());
            for id in ids.split([' ', ',']).filter(|id| !id.is_empty()) {
                let on_line: Vec<_> = decisions.iter().filter(|decision| decision.0 == Some(line)).collect();
                assert!(
                    on_line.contains(&&(Some(line), marker, id)),
                    "line {line}: wanted {marker} {id}, got {on_line:?}"
                );
            }
        }
    }
    let wanted =
        (1..).zip(text.lines()).find_map(|(line, content)| Some((line, content.split_once("// ERROR:")?.1.trim())));
    match (wanted, error) {
        (Some((line, words)), Some(error)) if error.message.contains(words) => {
            assert_eq!(lines.place(error.at).0, line)
        }
        (None, None) => {}
        _ => panic!("wanted the error {wanted:?}, got {error:?}"),
    }
}

/// Gives the output, with names kept, and the journal.
pub fn run_file(text: &str, passes: &[&'static Pass]) -> (String, Journal) {
    let mut ir = read(text.to_owned())
        .unwrap_or_else(|error| panic!("{:?}: {}", Lines::new(text).place(error.at), error.message));
    let (input, mut journal) = (fingerprint(&ir), Journal::recording());
    let mut stages = parse_pipeline(pipeline_of(text), passes).unwrap();
    crate::pdll::supply(&mut stages, &crate::pdll::Patterns::compile(&patterns_of(text)));
    let outcome = stages.iter().try_for_each(|stage| run_stage(&mut ir, &mut journal, stage));
    let error = outcome.err().map(|error| error.to_diagnostic(&ir));
    check_annotations(text, &ir, &journal, error.as_ref());

    let output = fingerprint(&ir);
    journal.seek(&mut ir, journal.changes.len(), 0);
    assert_eq!(fingerprint(&ir), input, "undo does not restore the input");
    let mut position = 0;
    // A pass that fails may have broken the module on its way.
    let stays_valid = error.is_none() && stages.iter().all(|stage| !RETYPE_IN_STEPS.contains(&stage.pass.flag));
    for event in journal.events.iter().filter(|event| stays_valid && !event.changes.is_empty()) {
        journal.seek(&mut ir, std::mem::replace(&mut position, event.changes.end), event.changes.end);
        verify(&ir).unwrap_or_else(|fault| panic!("after '{}': {}", event.why.reason.id, fault.message));
    }
    journal.seek(&mut ir, position, journal.changes.len());
    assert_eq!(fingerprint(&ir), output, "redo does not restore the output");
    if let Some(error) = error {
        return (format!("error: {}\n", error.message), journal);
    }
    let printed = print_to_string(&ir, PrintOptions { keep_names: true, ..PrintOptions::default() });
    let reread = read(printed.clone()).unwrap_or_else(|error| panic!("{} in the output:\n{printed}", error.message));
    assert_eq!(fingerprint(&reread).0, output.0, "the output does not read back the same");
    (printed, journal)
}

#[test]
fn tests_give_their_output_and_reasons() {
    check_each_file("tests/passes", |path, text| {
        expect_test::expect_file![path.with_extension("expected")].assert_eq(&run_file(text, &PASSES).0)
    });
}

#[test]
fn examples_rewrite_something() {
    check_each_file("www/examples", |_, text| {
        let journal = run_file(text, &PASSES).1;
        assert!(
            !journal.changes.is_empty() || !journal.diagnostics.is_empty(),
            "the example neither changes nor reports anything"
        );
    });
}

#[test]
fn every_pass_has_a_test_and_an_example() {
    for folder in ["tests/passes", "www/examples"] {
        let files = files_under(folder);
        let texts: Vec<String> = files.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
        let stages: Vec<_> =
            texts.iter().flat_map(|text| parse_pipeline(pipeline_of(text), &PASSES).unwrap()).collect();
        let flags = PASSES.iter().map(|pass| pass.flag);
        let missing: Vec<_> = flags.filter(|&flag| stages.iter().all(|stage| stage.pass.flag != flag)).collect();
        assert!(missing.is_empty(), "{folder} has nothing for {missing:?}");
    }
}
