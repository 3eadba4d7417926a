//! What an op or function does to state that needs no handle. Effects on handles show at the call, as operands.

use super::access::Footprint;
use super::calls::functions_run_by;
use super::views::*;
use super::{Kinds, Resource, holds_resource};
use crate::analysis::callee_reference;
use crate::ir::{Effect, Ident, Ir, Op, Region, SymbolTables, Trait, Value, View};
use rustc_hash::FxHashMap;

struct Summary {
    is_pure: bool,
    implicit: Footprint,
}

#[derive(Default)]
pub struct Summaries {
    pub symbols: SymbolTables,
    functions: FxHashMap<Op, Summary>,
}

impl Summaries {
    /// The functions that it runs must have been added before; one that was not, in a recursion, may do anything.
    pub fn add_function(&mut self, ir: &Ir, function: Op) {
        let is_pure = ir.walk(function).skip(1).all(|op| {
            // TensorFlow's calls of functions that only assert may be reordered.
            Assert::is(ir, op)
                || !may_have_effects_by_attrs(ir, op)
                || ((If::is(ir, op) || callee_reference(ir, op).is_some()) && self.runs_only_pure_functions(ir, op))
        });
        let mut implicit = Footprint::default();
        self.add_regions(ir, ir.regions(function), &mut implicit);
        self.functions.insert(function, Summary { is_pure, implicit });
    }

    pub fn is_pure_call(&mut self, ir: &Ir, op: Op) -> bool {
        callee_reference(ir, op).is_some() && self.runs_only_pure_functions(ir, op)
    }

    fn runs_only_pure_functions(&mut self, ir: &Ir, op: Op) -> bool {
        let functions = functions_run_by(ir, &mut self.symbols, op).unwrap_or_default();
        !functions.is_empty()
            && functions.iter().all(|function| self.functions.get(function).is_some_and(|it| it.is_pure))
    }

    fn add_regions(&mut self, ir: &Ir, regions: &[Region], footprint: &mut Footprint) {
        for op in regions.iter().flat_map(|&region| ir.region_ops(region)) {
            self.add_implicit_effects(ir, op, footprint);
        }
    }

    pub fn add_implicit_effects(&mut self, ir: &Ir, op: Op, footprint: &mut Footprint) {
        if !may_have_effects(ir, op) || matches!(ir.name(op), Yield::NAME | Fetch::NAME) {
            return;
        }
        if let Some(functions) = functions_run_by(ir, &mut self.symbols, op) {
            for function in functions {
                match self.functions.get(&function) {
                    Some(summary) => footprint.add_all(&summary.implicit),
                    None => footprint.add(Resource::Unknown, Kinds::ALL),
                }
            }
            return;
        }
        if let Some(lp) = WhileRegion::cast(ir, op) {
            return self.add_regions(ir, &[lp.body(ir)], footprint);
        }
        if Transparent::is(ir, op) {
            return self.add_regions(ir, ir.regions(op), footprint);
        }
        let effects = declared_effects(ir, op);
        if effects.is_empty() {
            return footprint.add(Resource::Unknown, Kinds::ALL);
        }
        self.add_regions(ir, ir.regions(op), footprint);
        // `MustExecute` keeps an op alive without ordering it.
        for effect in
            effects.iter().filter(|effect| handle_of(ir, effect).is_none() && effect.resource != "MustExecute")
        {
            if let Some(resource) = implicit_resource(ir, op, effect.resource) {
                footprint.add(resource, Kinds::only(effect.kind));
            }
        }
    }
}

pub fn declared_effects(ir: &Ir, op: Op) -> Vec<Effect> {
    ir.def(op).and_then(|def| def.effects).map(|effects| effects(ir, op)).unwrap_or_default()
}

pub fn handle_of(ir: &Ir, effect: &Effect) -> Option<Value> {
    effect.on.filter(|&value| holds_resource(ir.ty(value)))
}

pub fn may_have_effects(ir: &Ir, op: Op) -> bool {
    if ir.dialect(op) == "tf" { may_have_effects_by_attrs(ir, op) } else { !ir.is_effect_free(op) }
}

fn may_have_effects_by_attrs(ir: &Ir, op: Op) -> bool {
    !ir.is_effect_free(op) && !ir.bool_attr(op, "is_stateless").unwrap_or(ir.has_trait(op, Trait::Terminator))
}

/// The instance of a kind of resource that the op touches, if any.
fn implicit_resource(ir: &Ir, op: Op, kind: &'static str) -> Option<Resource> {
    let device = || ir.str_attr(op, "device").unwrap_or_default();
    let instance = match ir.name(op) {
        GlobalIterId::NAME => return None,
        RandomUniform::NAME => return Some(Resource::Private(op)),
        // A token orders the collective instead.
        _ if kind == "CollectiveReduceOrdering"
            && Collective::cast(ir, op).is_some_and(|it| it.ordering_token(ir).len() > 0) =>
        {
            return None;
        }
        NcclAllReduce::NAME | XlaLaunch::NAME => device(),
        _ if let Some(transfer) = HostTransfer::cast(ir, op) => transfer.key(ir).unwrap_or_default(),
        _ if let Some(end) = Rendezvous::cast(ir, op) => {
            let incarnation = end.send_device_incarnation(ir).unwrap_or_default();
            let [from, to, tensor] =
                [end.send_device(ir), end.recv_device(ir), end.tensor_name(ir)].map(Option::unwrap_or_default);
            Ident::new(&format!("{from};{incarnation};{to};{tensor}")).as_str()
        }
        name if name.starts_with("tf.EnqueueTPUEmbedding") => {
            let ordinal = ir.int_attr(op, "device_ordinal").unwrap_or(-1);
            Ident::new(format!("{}:{ordinal}", device()).trim_start_matches(':')).as_str()
        }
        _ => "",
    };
    Some(Resource::Implicit { kind, instance })
}
