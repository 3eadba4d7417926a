//! Finds where each type comes from that a format does not write.
//!
//! A group's type may be fixed, or follow from another group's or an attribute's. Rounds over all groups go on
//! while they settle one more, so chains resolve in order and cycles do not. An operand that is left takes the
//! type that its value has; a result that is left needs `OpDef::infer_results`.

use super::{Group, port_named, port_of};
use crate::ir::{Arity, Aspect, Func, OpDef, Trait, Type, TypeMap};

/// Planning is cubic in this, at worst.
const MAX_GROUPS: usize = 128;

#[derive(Clone, Copy)]
pub(super) enum TypeSource {
    Fixed(Type),
    OfPort(usize, TypeMap),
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
    let (operands, ports) = (def.operands.len(), def.operands.len() + def.results.len());
    if ports > MAX_GROUPS {
        return Err(format!("it has more than {MAX_GROUPS} groups of operands and results"));
    }
    let is_written = |port: usize| {
        let all = if port < operands { Group::AllOperands } else { Group::AllResults };
        typed.contains(&Group::Port(port)) || typed.contains(&all)
    };
    let mut plan = Plan { def, is_settled: (0..ports).map(is_written).collect(), steps: Vec::new() };
    plan.propagate();
    for port in 0..operands {
        if !plan.is_settled[port] {
            plan.settle(port, TypeSource::OfValue);
            plan.propagate();
        }
    }
    match (operands..ports).find(|&port| !plan.is_settled[port]) {
        None => Ok((plan.steps, false)),
        Some(_) if def.infer_results.is_some() => Ok((plan.steps, true)),
        Some(port) => Err(format!("only C++ gives the type of ${}", port_of(def, port).name)),
    }
}

impl Plan {
    fn settle(&mut self, port: usize, source: TypeSource) {
        self.is_settled[port] = true;
        self.steps.push((port, source));
    }

    fn propagate(&mut self) {
        loop {
            let mut open = (0..self.is_settled.len()).filter(|&port| !self.is_settled[port]);
            let Some((port, source)) = open.find_map(|port| Some((port, self.source_of(port)?))) else { return };
            self.settle(port, source);
        }
    }

    fn source_of(&self, port: usize) -> Option<TypeSource> {
        let (def, own) = (self.def, port_of(self.def, port));
        // Nothing but a list of types tells how many results a group has.
        let is_counted = port < def.operands.len() || own.arity == Arity::One;
        let from = |name: &'static str, map: TypeMap| match port_named(def, name) {
            Some(source) if !self.is_settled[source] => None,
            Some(source) => {
                (is_counted || port_of(def, source).arity != Arity::One).then_some(TypeSource::OfPort(source, map))
            }
            None => def.attrs.iter().any(|attr| attr.name == name).then_some(TypeSource::OfAttr(name, map)),
        };
        let same = |name: &'static str| from(name, Func::Plain(Some));
        let agreeing =
            def.agreements.iter().filter(|(aspect, names)| *aspect == Aspect::Type && names.contains(&own.name));
        // An optional group may be absent, so it is the last to be asked.
        let mut peers: Vec<&'static str> = agreeing.flat_map(|(_, names)| names.iter().copied()).collect();
        peers.extend(self.trait_peers(port).map(|peer| port_of(def, peer).name));
        peers.sort_by_key(|name| port_named(def, name).is_some_and(|peer| port_of(def, peer).arity != Arity::One));
        let fixed = || own.rule.only.map(|only| TypeSource::Fixed(only.call(())));
        (own.derived.and_then(|(name, map)| from(name, map)))
            .or_else(|| is_counted.then(fixed).flatten())
            .or_else(|| peers.into_iter().find_map(same))
    }

    /// The groups that a trait gives this one's type.
    fn trait_peers(&self, port: usize) -> std::ops::Range<usize> {
        let has = |wanted| self.def.traits.contains(&wanted);
        let operands = self.def.operands.len();
        if has(Trait::SameOperandsAndResultType) {
            0..self.is_settled.len()
        } else if has(Trait::SameTypeOperands) && port < operands {
            0..operands
        } else {
            0..0
        }
    }
}
