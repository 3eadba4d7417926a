//! One side of a scene, and the translation between its ids and the targets that the page holds.
//!
//! A target names a thing by its id on the new side. What only an older text has keeps its own id, with a flag.

use super::{Element, Scene, Side};
use crate::diff::Diff;
use crate::ir::{Block, Ir, Op, Region, Value, ValueDef};
use crate::workspace::protocol::Target;

pub(super) const OLD: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    Op(Op),
    Value(Value),
    Block(Block),
    Region(Region),
    Symbol(Op),
}

#[derive(Clone, Copy)]
pub struct Lens<'a> {
    pub scene: &'a Scene,
    pub side: &'a Side,
    pub is_old: bool,
}

impl std::ops::Deref for Lens<'_> {
    type Target = Ir;

    fn deref(&self) -> &Ir {
        &self.side.ir
    }
}

impl Entity {
    /// The op that is, defines or holds it.
    pub fn op(self, ir: &Ir) -> Option<Op> {
        match self {
            Self::Op(op) | Self::Symbol(op) => Some(op),
            Self::Value(value) => ir.value_op(value),
            Self::Block(block) => ir.block_op(block),
            Self::Region(region) => ir.region_op(region),
        }
    }

    /// Where its text is.
    pub fn element(self, ir: &Ir) -> Option<Element> {
        match self {
            Self::Block(block) => Some(Element::Header(block)),
            Self::Value(value) if ir.defining_op(value).is_none() => ir.value_block(value).map(Element::Header),
            _ => self.op(ir).map(Element::Op),
        }
    }

    /// The thing with this target's id, if the module has ever held one.
    pub fn with_id_of(target: Target, ir: &Ir) -> Option<Self> {
        let checked = |id: u32, count: usize| (1..=count).contains(&(id as usize)).then_some(id);
        Some(match target {
            Target::Op(id) => Self::Op(Op::from_number(checked(id, ir.op_count())?)),
            Target::Symbol(id) => Self::Symbol(Op::from_number(checked(id, ir.op_count())?)),
            Target::Value(id) => Self::Value(Value::from_number(checked(id, ir.value_count())?)),
            Target::Block(id) => Self::Block(Block::from_number(checked(id, ir.block_count())?)),
            Target::Region(id) => Self::Region(Region::from_number(checked(id, ir.region_count())?)),
            Target::Alias(_) => return None,
        })
    }

    /// What it is in another text.
    pub fn counterpart(self, before: &Ir, after: &Ir, diff: &Diff) -> Option<Self> {
        match self {
            Self::Op(op) => diff.op_after(op).map(Self::Op),
            Self::Symbol(op) => diff.op_after(op).map(Self::Symbol),
            Self::Value(value) => diff.value_after(value).map(Self::Value),
            Self::Block(block) => after.value_block(diff.value_after(before.label(block))?).map(Self::Block),
            Self::Region(region) => {
                let regions = after.regions(diff.op_after(before.region_op(region)?)?);
                regions.get(before.region_index(region)).copied().map(Self::Region)
            }
        }
    }

    /// The target with this id.
    pub fn target(self) -> Target {
        match self {
            Self::Op(op) => Target::Op(op.number()),
            Self::Symbol(op) => Target::Symbol(op.number()),
            Self::Value(value) => Target::Value(value.number()),
            Self::Block(block) => Target::Block(block.number()),
            Self::Region(region) => Target::Region(region.number()),
        }
    }
}

fn with_id(target: Target, map: impl Fn(u32) -> u32) -> Target {
    match target {
        Target::Op(id) => Target::Op(map(id)),
        Target::Symbol(id) => Target::Symbol(map(id)),
        Target::Value(id) => Target::Value(map(id)),
        Target::Block(id) => Target::Block(map(id)),
        Target::Region(id) => Target::Region(map(id)),
        Target::Alias(id) => Target::Alias(map(id)),
    }
}

impl Lens<'_> {
    pub fn target(&self, entity: Entity) -> Target {
        let (Some(diff), true) = (&self.scene.diff, self.is_old) else { return entity.target() };
        entity
            .counterpart(self, &self.scene.after.ir, diff)
            .map_or_else(|| with_id(entity.target(), |id| id | OLD), Entity::target)
    }

    /// Whether the module holds it at this moment.
    pub fn has(&self, entity: Entity) -> bool {
        let is_listed = match entity {
            Entity::Value(value) => match self.value_def(value) {
                ValueDef::Argument(block, index) => self.arguments(block).get(index as usize) == Some(&value),
                ValueDef::Result(..) => true,
                ValueDef::Undefined => return self.is_used(value),
                ValueDef::Label(_) => false,
            },
            _ => true,
        };
        is_listed && entity.element(self).is_some_and(|element| self.side.rows.contains(element))
    }

    /// The row of this side that shows it.
    pub fn row_of(&self, entity: Entity) -> Option<u32> {
        self.side.row_of(entity.element(self)?)
    }

    pub fn value_name(&self, value: Value) -> String {
        self.side.names.text(self, value)
    }
}

impl Scene {
    /// The side that holds the target, the new one if both do.
    pub fn locate(&self, target: Target) -> Option<(Lens<'_>, Entity)> {
        let plain = with_id(target, |id| id & !OLD);
        let lenses = match (&self.diff, plain == target) {
            (None, _) => [Some(self.lens()), Some(self.old_lens())],
            (Some(_), is_new) => [Some(if is_new { self.lens() } else { self.old_lens() }), None],
        };
        lenses
            .into_iter()
            .flatten()
            .find_map(|lens| Some((lens, Entity::with_id_of(plain, &lens).filter(|&entity| lens.has(entity))?)))
    }
}
