//! What an op or function does to state that needs no handle. Effects on handles show at the call, as operands.

use super::access::Footprint;
use super::calls::functions_run_by;
use super::{Kinds, Resource, holds_resource};
use crate::analysis::callee_reference;
use crate::ir::{Effect, Ident, Ir, Op, Region, SymbolTables, Trait, Value};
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
            ir.is(op, "tf.Assert")
                || !may_have_effects_by_attrs(ir, op)
                || ((ir.is(op, "tf.If") || callee_reference(ir, op).is_some()) && self.runs_only_pure_functions(ir, op))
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
        if !may_have_effects(ir, op) || matches!(ir.name(op), "tf_executor.yield" | "tf_executor.fetch") {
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
        if is_transparent(ir, op) {
            let skipped_condition = usize::from(ir.is(op, "tf.WhileRegion"));
            return self.add_regions(ir, ir.regions(op).get(skipped_condition..).unwrap_or_default(), footprint);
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

/// Whether the op does just what the ops inside it do.
pub fn is_transparent(ir: &Ir, op: Op) -> bool {
    matches!(
        ir.name(op),
        "tf_device.launch"
            | "tf_device.cluster"
            | "tf_executor.graph"
            | "tf_executor.island"
            | "tf.IfRegion"
            | "tf.CaseRegion"
            | "tf.WhileRegion"
    )
}

pub fn may_have_effects(ir: &Ir, op: Op) -> bool {
    if ir.dialect(op) == "tf" { may_have_effects_by_attrs(ir, op) } else { !ir.is_effect_free(op) }
}

fn may_have_effects_by_attrs(ir: &Ir, op: Op) -> bool {
    !ir.is_effect_free(op) && !ir.bool_attr(op, "is_stateless").unwrap_or(ir.has_trait(op, Trait::Terminator))
}

/// The instance of a kind of resource that the op touches, if any.
fn implicit_resource(ir: &Ir, op: Op, kind: &'static str) -> Option<Resource> {
    let text = |name| ir.str_attr(op, name).unwrap_or_default();
    let instance = match ir.name(op).strip_prefix("tf.").unwrap_or_default() {
        "GlobalIterId" => return None,
        "RandomUniform" => return Some(Resource::Private(op)),
        // A token orders the collective instead.
        _ if kind == "CollectiveReduceOrdering" && !ir.operand_range(op, "ordering_token").is_empty() => return None,
        "NcclAllReduce" | "XlaLaunch" => text("device"),
        "_XlaRecvAtHost" | "_XlaRecvAtHostV2" | "_XlaSendFromHost" | "_XlaSendFromHostV2" => text("key"),
        "_HostRecv" | "_HostSend" | "_Recv" | "_Send" => {
            let incarnation = ir.int_attr(op, "send_device_incarnation").unwrap_or_default();
            let key = format!("{};{incarnation};{};{}", text("send_device"), text("recv_device"), text("tensor_name"));
            Ident::new(&key).as_str()
        }
        name if name.starts_with("EnqueueTPUEmbedding") => {
            let ordinal = ir.int_attr(op, "device_ordinal").unwrap_or(-1);
            Ident::new(format!("{}:{ordinal}", text("device")).trim_start_matches(':')).as_str()
        }
        _ => "",
    };
    Some(Resource::Implicit { kind, instance })
}
