//! Which resources each handle may refer to.
//!
//! As in TensorFlow, the arguments of a function or region are taken to be distinct resources, unless
//! `tf._resource_arg_unique_id` says otherwise.

use super::Resource;
use super::calls::{call_argument, functions_run_by};
use super::summaries::declared_effects;
use super::views::*;
use crate::analysis::callee_reference;
use crate::ir::{Attr, EffectKind, Ir, Op, Region, SymbolTables, Type, Value, View};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// A handle with more candidates than this counts as unknown, which keeps the analysis linear.
const MAX_CANDIDATES: usize = 1024;
/// The `shared_name` with which TensorFlow asks for a resource that nothing else can name.
const ANONYMOUS_NAME: &str = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";

/// Whether this is `!tf_type.resource` or a tensor of it.
pub fn holds_resource(ty: Type) -> bool {
    ty.element_or_self().dialect_name() == Some("tf_type.resource")
}

#[derive(Default)]
pub struct ResourceAliases {
    candidates: FxHashMap<Value, Rc<[Resource]>>,
    /// The value that a handle is a mere copy of.
    origins: FxHashMap<Value, Value>,
    fresh: FxHashSet<Value>,
}

/// The handles of one function, by container, name and device.
type NamedHandles = FxHashMap<[&'static str; 3], Value>;

impl ResourceAliases {
    /// Sorted, and never empty. `Unknown` comes alone.
    pub fn resources(&self, handle: Value) -> &[Resource] {
        self.candidates.get(&handle).map_or(&[Resource::Unknown], |resources| resources)
    }

    /// Whether each run of the function makes this resource anew.
    pub fn is_fresh(&self, resource: Resource) -> bool {
        matches!(resource, Resource::Handle(value) if self.fresh.contains(&value))
    }

    /// The functions that it runs must have been added before.
    pub(super) fn add_function(&mut self, ir: &Ir, symbols: &mut SymbolTables, function: Op) {
        let entries = ir.walk(function).flat_map(|op| ir.regions(op)).filter_map(|&region| ir.entry_block(region));
        for &argument in entries.flat_map(|block| ir.arguments(block)) {
            if holds_resource(ir.ty(argument)) {
                self.set(argument, Resource::Handle(argument));
            }
        }
        self.join_arguments_by_id(ir, function);
        let mut named = NamedHandles::default();
        for op in ir.walk_post_order(function).filter(|&op| ir.result_types(op).any(holds_resource)) {
            let functions = functions_run_by(ir, symbols, op).unwrap_or_default();
            for handle in ir.results(op).filter(|&result| holds_resource(ir.ty(result))) {
                if let Some(source) = self.copied_value(ir, op, &functions, ir.value_index(handle)) {
                    self.origins.insert(handle, self.origin(source));
                    self.unite(handle, &[source]);
                } else if let Some(sources) = self.possible_sources(ir, op, &functions, ir.value_index(handle)) {
                    self.unite(handle, &sources);
                } else {
                    let resource = self.allocated_resource(ir, op, handle, &mut named);
                    self.set(handle, resource);
                }
            }
        }
    }

    fn join_arguments_by_id(&mut self, ir: &Ir, function: Op) {
        let attrs = ir.attr(function, Func::ATTR.arg_attrs).and_then(Attr::as_array).unwrap_or_default();
        let mut first_with_id = FxHashMap::default();
        for (&argument, attrs) in ir.body(function).map_or(&[][..], |body| ir.arguments(body)).iter().zip(attrs) {
            if let Some(id) = attrs.as_dict().and_then(|attrs| attrs.get("tf._resource_arg_unique_id")?.as_i64()) {
                self.set(argument, Resource::Handle(*first_with_id.entry(id).or_insert(argument)));
            }
        }
    }

    fn set(&mut self, handle: Value, resource: Resource) {
        if resource != Resource::Unknown {
            self.candidates.insert(handle, [resource].into());
        }
    }

    fn unite(&mut self, handle: Value, sources: &[Value]) {
        let known: Option<Vec<&Rc<[Resource]>>> = sources.iter().map(|source| self.candidates.get(source)).collect();
        let united = match known.as_deref() {
            None | Some([]) => return,
            Some([only]) => Rc::clone(only),
            Some(several) => {
                let mut all: Vec<Resource> = several.iter().flat_map(|resources| resources.iter().copied()).collect();
                all.sort_unstable();
                all.dedup();
                all.into()
            }
        };
        if united.len() <= MAX_CANDIDATES {
            self.candidates.insert(handle, united);
        }
    }

    fn origin(&self, handle: Value) -> Value {
        self.origins.get(&handle).copied().unwrap_or(handle)
    }

    /// The number of the argument that the region hands back as its `index`th result.
    fn passed_through(&self, ir: &Ir, region: Region, index: usize) -> Option<usize> {
        let origin = self.origin(yielded(ir, region, index)?);
        (ir.argument_owner(origin) == ir.entry_block(region)).then(|| ir.value_index(origin))
    }

    /// The value that the op's `index`th result always equals.
    fn copied_value(&self, ir: &Ir, op: Op, functions: &[Op], index: usize) -> Option<Value> {
        match ir.name(op) {
            Identity::NAME | IdentityN::NAME => operand_at(ir, op, index),
            _ if let Some(wrapper) = Wrapper::cast(ir, op) => yielded(ir, wrapper.body(ir), index),
            _ => {
                let callee = callee_reference(ir, op).and(functions.first())?;
                call_argument(ir, op, self.passed_through(ir, *ir.regions(*callee).first()?, index)?)
            }
        }
    }

    /// The values one of which the op's `index`th result equals.
    fn possible_sources(&self, ir: &Ir, op: Op, functions: &[Op], index: usize) -> Option<Vec<Value>> {
        let body_of = |function: &Op| ir.regions(*function).first().copied();
        match ir.name(op) {
            Cast::NAME | TPUReplicatedInput::NAME => Some(ir.operands(op).collect()),
            IfRegion::NAME | CaseRegion::NAME => {
                ir.regions(op).iter().map(|&branch| yielded(ir, branch, index)).collect()
            }
            If::NAME | Case::NAME => {
                let source =
                    |branch| Branch::wrap(op).input(ir).nth(self.passed_through(ir, body_of(branch)?, index)?);
                functions.iter().map(source).collect()
            }
            While::NAME => self.loop_sources(ir, op, body_of(functions.first()?)?, index),
            WhileRegion::NAME => self.loop_sources(ir, op, WhileRegion::wrap(op).body(ir), index),
            _ => None,
        }
    }

    /// A body may rotate its handles, so a result can be any operand along the chain.
    fn loop_sources(&self, ir: &Ir, op: Op, body: Region, mut index: usize) -> Option<Vec<Value>> {
        let (mut sources, mut seen) = (Vec::new(), FxHashSet::default());
        while seen.len() <= MAX_CANDIDATES {
            index = self.passed_through(ir, body, index)?;
            if !seen.insert(index) {
                return Some(sources);
            }
            sources.push(operand_at(ir, op, index)?);
        }
        None
    }

    fn allocated_resource(&mut self, ir: &Ir, op: Op, handle: Value, named: &mut NamedHandles) -> Resource {
        let text = |name| {
            let attr = ir.attr(op, name)?;
            attr.as_str().or_else(|| attr.as_array()?.get(ir.value_index(handle))?.as_str())
        };
        if NamedResource::is(ir, op) {
            let key = [NamedResource::ATTR.container, NamedResource::ATTR.shared_name, "device"]
                .map(|name| text(name).unwrap_or_default());
            return Resource::Handle(if key[1] == ANONYMOUS_NAME {
                handle
            } else {
                *named.entry(key).or_insert(handle)
            });
        }
        let effects = declared_effects(ir, op);
        match effects.iter().find(|effect| effect.kind == EffectKind::Allocate && effect.on == Some(handle)) {
            Some(_) if StackV2::is(ir, op) || ir.name(op).starts_with("tf.Anonymous") => {
                self.fresh.insert(handle);
                Resource::Handle(handle)
            }
            Some(allocation) => Resource::Kind(allocation.resource),
            None => Resource::Unknown,
        }
    }
}

fn yielded(ir: &Ir, region: Region, index: usize) -> Option<Value> {
    operand_at(ir, ir.last_op(ir.only_block(region)?)?, index)
}

fn operand_at(ir: &Ir, op: Op, index: usize) -> Option<Value> {
    (index < ir.operand_count(op)).then(|| ir.operand(op, index))
}
