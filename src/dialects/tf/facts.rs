//! Builds an op's table entry from its line in `facts.txt`, when the op is first met.

use super::{effects, folds, rules, summaries, verifiers};
use crate::ir::{ANY, AttrDef, Call, Context, GroupDef, Interfaces, OpDef, RegionBranch, Trait, TypeRule};
use crate::ir::{ANY_ATTR, default_attr, named, one, optional_attr, required_attr, variadic};
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// The columns of one line. Each is a list of words.
#[derive(Clone, Copy)]
pub struct Facts {
    flags: &'static str,
    operands: &'static str,
    results: &'static str,
    attrs: &'static str,
    pub effects: &'static str,
    is_modelled: bool,
}

fn table() -> &'static FxHashMap<&'static str, Facts> {
    static TABLE: OnceLock<FxHashMap<&'static str, Facts>> = OnceLock::new();
    let read = |line: &'static str| {
        let mut columns = line.split('|');
        let [name, flags, operands, results, attrs, effects] = [(); 6].map(|()| columns.next().unwrap_or_default());
        (name, Facts { flags, operands, results, attrs, effects, is_modelled: name != line })
    };
    TABLE.get_or_init(|| {
        crate::dialects::tables::tensorflow_facts().lines().filter(|line| !line.starts_with('#')).map(read).collect()
    })
}

impl Facts {
    pub fn of(op_name: &str) -> Option<Self> {
        table().get(op_name.strip_prefix("tf.")?).copied()
    }

    pub fn has_flag(self, flag: &str) -> bool {
        self.flags.split(' ').any(|listed| listed == flag)
    }
}

/// The registry asks once for each name and context.
pub fn op_def(name: &str) -> Option<&'static OpDef> {
    let facts = Facts::of(name)?;
    let name = crate::ir::Ident::new(name).as_str();
    let def = if facts.is_modelled { modelled_def(name, facts) } else { STATELESS };
    Some(Context::keep(OpDef { name, summary: summaries::summary(name), ..def }))
}

const STATELESS: OpDef = OpDef {
    operands: &[variadic("operands", ANY)],
    results: &[variadic("results", ANY)],
    regions: &[variadic("regions", ANY)],
    traits: &[Trait::NoMemoryEffect, Trait::Unmodelled],
    ..OpDef::DEFAULT
};

fn modelled_def(name: &'static str, facts: Facts) -> OpDef {
    let flagged =
        [("pure", Trait::Pure), ("commutative", Trait::Commutative), ("operand-segments", Trait::AttrSizedOperands)];
    let flagged = flagged.into_iter().filter(|(flag, _)| facts.has_flag(flag)).map(|(_, implied)| implied);
    let structure = structure(name);
    let segments = facts.has_flag("result-segments").then_some(required_attr("resultSegmentSizes", ANY_ATTR));
    OpDef {
        operands: groups(facts.operands, if name == "tf.Yield" { ANY } else { rules::TENSOR }),
        results: groups(facts.results, rules::TENSOR),
        attrs: Context::keep_all(facts.attrs.split_whitespace().filter_map(attr_def).chain(segments)),
        traits: Context::keep_all(flagged.chain(structure.traits.iter().copied())),
        effects: (!facts.effects.is_empty()).then_some(effects::effects as _),
        verify: verifiers::verifier(name, facts),
        verify_symbol_uses: verifiers::symbol_verifier(name),
        fold: folds::folder(name, facts),
        name_hint: if facts.results.contains(' ') { Some(super::result_group_name) } else { structure.name_hint },
        ..structure
    }
}

fn groups(column: &'static str, rule: TypeRule) -> &'static [GroupDef] {
    let group = |word: &'static str| word.strip_suffix('*').map_or(one(word, rule), |name| variadic(name, rule));
    Context::keep_all(column.split_whitespace().map(group))
}

fn attr_def(word: &'static str) -> Option<AttrDef> {
    let (name, kind) = word.split_once(':')?;
    Some(match (kind.split_once('='), kind.strip_suffix('?')) {
        (Some((kind, default)), _) => default_attr(name, rules::attr_rule(kind), default),
        (None, Some(kind)) => optional_attr(name, rules::attr_rule(kind)),
        (None, None) => required_attr(name, rules::attr_rule(kind)),
    })
}

/// What the table has no column for, as only these few ops need it.
fn structure(name: &str) -> OpDef {
    const YIELDING: OpDef = OpDef { traits: &[Trait::SingleBlock], implicit_terminator: "tf.Yield", ..OpDef::DEFAULT };
    const BRANCHING: OpDef = OpDef {
        traits: &[Trait::SingleBlock, Trait::NoRegionArguments],
        interfaces: Interfaces {
            region_branch: Some(&RegionBranch { flow: None, runs_at_most_once: true }),
            ..Interfaces::NONE
        },
        ..YIELDING
    };
    match name {
        "tf.Const" => {
            OpDef { traits: &[Trait::ConstantLike], name_hint: Some(|_, _| Some("cst".into())), ..OpDef::DEFAULT }
        }
        "tf.IfRegion" => OpDef { regions: const { &[named("then_branch"), named("else_branch")] }, ..BRANCHING },
        "tf.CaseRegion" => OpDef { regions: const { &[variadic("branches", ANY)] }, ..BRANCHING },
        "tf.WhileRegion" => OpDef {
            regions: const { &[named("cond"), named("body")] },
            traits: &[Trait::SingleBlock, Trait::LoopLike],
            ..YIELDING
        },
        "tf.GeneratorDatasetRegion" => {
            OpDef { regions: const { &[named("init"), named("next"), named("finalize")] }, ..YIELDING }
        }
        "tf.Yield" => OpDef {
            traits: &[Trait::ReturnLike],
            parents: &["tf.CaseRegion", "tf.IfRegion", "tf.WhileRegion", "tf.GeneratorDatasetRegion"],
            ..OpDef::DEFAULT
        },
        "tf.PartitionedCall"
        | "tf.StatefulPartitionedCall"
        | "tf.TPUPartitionedCall"
        | "tf.LegacyCall"
        | "tf.RemoteCall" => OpDef {
            interfaces: Interfaces { call: Some(&Call { callee: "f", arguments: "args" }), ..Interfaces::NONE },
            ..OpDef::DEFAULT
        },
        _ => OpDef::DEFAULT,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_read_whole() {
        for (name, facts) in table().iter().filter(|(_, facts)| facts.is_modelled) {
            let def = op_def(&format!("tf.{name}")).unwrap();
            let listed = facts.attrs.split_whitespace().count() + usize::from(facts.has_flag("result-segments"));
            assert_eq!(def.attrs.len(), listed, "{name}");
            for word in facts.effects.split_whitespace() {
                assert!(effects::parse_effect(word).is_some(), "{name}: {word}");
            }
        }
    }
}
