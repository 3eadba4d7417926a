//! Finds where each type comes from that a format does not write.
//!
//! A group's type may be fixed, or follow from another group's or an attribute's. Rounds over all groups go on
//! while they settle one more, so chains resolve in order and cycles do not. An operand that is left takes the
//! type that its value has; a result that is left needs `OpDef::infer_results`.

use super::{Group, group_named, group_of};
use crate::ir::{Arity, Aspect, Func, OpDef, Trait, Type, TypeMap};

/// Planning is cubic in this, at worst.
const MAX_GROUPS: usize = 128;

#[derive(Clone, Copy)]
pub(super) enum TypeSource {
    Fixed(Type),
    OfGroup(usize, TypeMap),
    OfAttr(&'static str, TypeMap),
    OfValue,
}

struct Plan {
    def: &'static OpDef,
    is_settled: Vec<bool>,
    steps: Vec<(usize, TypeSource)>,
}

/// The steps, and whether the results are to be inferred.
pub(super) fn plan_types(def: &'static OpDef, typed: &[Group]) -> Result<(Vec<(usize, TypeSource)>, bool), String> {
    let (operands, groups) = (def.operands.len(), def.operands.len() + def.results.len());
    if groups > MAX_GROUPS {
        return Err(format!("it has more than {MAX_GROUPS} groups of operands and results"));
    }
    let is_written = |group: usize| {
        let all = if group < operands { Group::AllOperands } else { Group::AllResults };
        typed.contains(&Group::Declared(group)) || typed.contains(&all)
    };
    let mut plan = Plan { def, is_settled: (0..groups).map(is_written).collect(), steps: Vec::new() };
    plan.propagate();
    for group in 0..operands {
        if !plan.is_settled[group] {
            plan.settle(group, TypeSource::OfValue);
            plan.propagate();
        }
    }
    match (operands..groups).find(|&group| !plan.is_settled[group]) {
        None => Ok((plan.steps, false)),
        Some(_) if def.infer_results.is_some() => Ok((plan.steps, true)),
        Some(group) => Err(format!("only C++ gives the type of ${}", group_of(def, group).name)),
    }
}

impl Plan {
    fn settle(&mut self, group: usize, source: TypeSource) {
        self.is_settled[group] = true;
        self.steps.push((group, source));
    }

    fn propagate(&mut self) {
        loop {
            let mut open = (0..self.is_settled.len()).filter(|&group| !self.is_settled[group]);
            let Some((group, source)) = open.find_map(|group| Some((group, self.source_of(group)?))) else { return };
            self.settle(group, source);
        }
    }

    fn source_of(&self, group: usize) -> Option<TypeSource> {
        let (def, own) = (self.def, group_of(self.def, group));
        // Nothing but a list of types tells how many results a group has.
        let is_counted = group < def.operands.len() || own.arity == Arity::One;
        let from = |name: &'static str, map: TypeMap| match group_named(def, name) {
            Some(source) if !self.is_settled[source] => None,
            Some(source) => {
                (is_counted || group_of(def, source).arity != Arity::One).then_some(TypeSource::OfGroup(source, map))
            }
            None => def.attrs.iter().any(|attr| attr.name == name).then_some(TypeSource::OfAttr(name, map)),
        };
        let same = |name: &'static str| from(name, Func::Plain(Some));
        let agreeing =
            def.agreements.iter().filter(|(aspect, names)| *aspect == Aspect::Type && names.contains(&own.name));
        // An optional group may be absent, so it is the last to be asked.
        let mut peers: Vec<&'static str> = agreeing.flat_map(|(_, names)| names.iter().copied()).collect();
        peers.extend(self.trait_peers(group).map(|peer| group_of(def, peer).name));
        peers.sort_by_key(|name| group_named(def, name).is_some_and(|peer| group_of(def, peer).arity != Arity::One));
        let fixed = || own.rule.only.map(|only| TypeSource::Fixed(only.call(())));
        (own.derived.and_then(|(name, map)| from(name, map)))
            .or_else(|| is_counted.then(fixed).flatten())
            .or_else(|| peers.into_iter().find_map(same))
    }

    /// The groups that a trait gives this one's type.
    fn trait_peers(&self, group: usize) -> std::ops::Range<usize> {
        let has = |wanted| self.def.traits.contains(&wanted);
        let operands = self.def.operands.len();
        if has(Trait::SameOperandsAndResultType) {
            0..self.is_settled.len()
        } else if has(Trait::SameTypeOperands) && group < operands {
            0..operands
        } else {
            0..0
        }
    }
}
