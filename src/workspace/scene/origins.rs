//! Where the parts that a text does not spell out stood when it was read: blocks, implicit ops, unnamed arguments.
//! Passes may move them since, and a stored view names them by their first place.

use super::Entity;
use crate::ir::{Ir, Region, Value, ValueDef};
use rustc_hash::FxHashMap;

pub struct Origins {
    /// Each part's holder, and how many of its kind that holds before it. Ops count by name.
    holders: FxHashMap<Entity, (Entity, u32)>,
}

/// Where the text names this argument, or this value that nothing defines.
pub fn written_name_of(ir: &Ir, value: Value) -> Option<u32> {
    let has_own_name = matches!(ir.value_def(value), ValueDef::Argument(..) | ValueDef::Undefined);
    if has_own_name && ir.is_source_value(value) { ir.name_offset(value) } else { None }
}

impl Origins {
    /// No change of a journal may be applied to the module.
    pub fn new(ir: &Ir) -> Self {
        let (mut holders, mut counts) = (FxHashMap::default(), FxHashMap::<(Entity, &str), u32>::default());
        let mut add = |part, holder, kind| {
            let count = counts.entry((holder, kind)).or_default();
            holders.insert(part, (holder, std::mem::replace(count, *count + 1)));
        };
        for region in (1..=ir.region_count() as u32).map(Region::from_number) {
            for block in ir.blocks(region) {
                add(Entity::Block(block), Entity::Region(region), "");
                for op in ir.ops(block).filter(|&op| ir.offset(op).is_none()) {
                    add(Entity::Op(op), Entity::Block(block), ir.written_name(op));
                }
            }
        }
        // An argument never leaves its block, so those that passes add can be counted here too.
        for value in (1..=ir.value_count() as u32).map(Value::from_number) {
            if let (ValueDef::Argument(block, _), None) = (ir.value_def(value), written_name_of(ir, value)) {
                add(Entity::Value(value), Entity::Block(block), "");
            }
        }
        Self { holders }
    }

    pub fn holder(&self, part: Entity) -> Option<(Entity, u32)> {
        self.holders.get(&part).copied()
    }

    /// In no order.
    pub fn parts(&self) -> impl Iterator<Item = Entity> {
        self.holders.keys().copied()
    }
}
