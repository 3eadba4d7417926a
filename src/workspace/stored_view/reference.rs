//! Names a thing in the IR without its id: by its place in the text, or by the rewrite that made it, and then by a
//! path down from there. A place is a byte offset in the module's text.

use crate::ir::{Op, Value, ValueDef};
use crate::workspace::protocol::Target;
use crate::workspace::run::{RewriteName, Run};
use crate::workspace::scene::{Entity, Lens, Side, written_name_of};
use crate::workspace::timeline::Timeline;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    from: Start,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    path: Vec<Part>,
    /// It is in the earlier of two compared texts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    before: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Start {
    /// A module that the text leaves implicit.
    Root,
    Op(String, u32),
    /// With its region's number, as `stablehlo.while` declares one name for both of its regions.
    Argument(u32, u32),
    /// With the op's name, the place that it inherited, and how many such ops the rewrite made before it.
    MadeOp(RewriteName, String, Option<u32>, u32),
    MadeBlock(RewriteName, u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Part {
    Symbol,
    Result(u32),
    Region(u32),
    Block(u32),
    /// Among those that the text does not name.
    Argument(u32),
    /// Among the block's implicit ops of this name.
    Op(String, u32),
}

/// The thing that holds this one, and which part of it this is.
fn as_part(lens: Lens, entity: Entity) -> Option<(Entity, Part)> {
    let held = |part: &dyn Fn(u32) -> Part| lens.side.origins().holder(entity).map(|(holder, nth)| (holder, part(nth)));
    match entity {
        Entity::Symbol(op) => Some((Entity::Op(op), Part::Symbol)),
        Entity::Region(region) => {
            Some((Entity::Op(lens.region_op(region)?), Part::Region(lens.region_index(region) as u32)))
        }
        Entity::Value(value) => match lens.value_def(value) {
            ValueDef::Result(op, index) => Some((Entity::Op(op), Part::Result(index))),
            _ if written_name_of(&lens, value).is_some() => None,
            _ => held(&Part::Argument),
        },
        Entity::Block(_) => held(&Part::Block),
        Entity::Op(op) if lens.offset(op).is_some() => None,
        Entity::Op(op) => held(&|nth| Part::Op(lens.written_name(op).to_owned(), nth)),
    }
}

/// Where the text declares the argument, and which of its op's regions it was read into.
fn declaration_of(side: &Side, value: Value) -> Option<(u32, u32)> {
    let at = written_name_of(&side.ir, value)?;
    match side.ir.argument_owner(value).and_then(|block| side.origins().holder(Entity::Block(block))) {
        Some((Entity::Region(region), _)) => Some((at, side.ir.region_index(region) as u32)),
        _ => Some((at, 0)),
    }
}

fn start_at(side: &Side, run: Option<&Run>, entity: Entity) -> Option<Start> {
    let ir = &side.ir;
    Some(match entity {
        Entity::Op(op) if ir.is_from_source(op) => match ir.offset(op) {
            Some(at) => Start::Op(ir.written_name(op).to_owned(), at),
            None => (op == ir.root()).then_some(Start::Root)?,
        },
        Entity::Op(op) => {
            let (maker, nth) = run?.op_maker(ir, op)?;
            Start::MadeOp(maker, ir.written_name(op).to_owned(), ir.offset(op), nth)
        }
        Entity::Value(value) => declaration_of(side, value).map(|(at, region)| Start::Argument(at, region))?,
        Entity::Block(block) => run?.block_maker(ir, block).map(|(maker, nth)| Start::MadeBlock(maker, nth))?,
        Entity::Region(_) | Entity::Symbol(_) => return None,
    })
}

impl Reference {
    /// In a run, this names even what the position in sight does not have.
    pub fn to(timeline: &Timeline, target: Target) -> Option<Self> {
        let scene = &timeline.scene;
        let (lens, mut entity) = match timeline.keeps_ids() {
            true => (scene.lens(), Entity::with_id_of(target, &scene.after.ir)?),
            false => scene.locate(target)?,
        };
        let mut path = Vec::new();
        while let Some((holder, part)) = as_part(lens, entity) {
            path.insert(0, part);
            entity = holder;
        }
        Some(Self { from: start_at(lens.side, timeline.source.run(), entity)?, path, before: lens.is_old })
    }

    pub fn for_each_place(&mut self, visit: &mut dyn FnMut(&mut u32)) {
        match &mut self.from {
            Start::Root => {}
            Start::Op(_, at) | Start::Argument(at, _) => visit(at),
            Start::MadeOp(maker, _, at, _) => [&mut maker.at, &mut maker.via, at].into_iter().flatten().for_each(visit),
            Start::MadeBlock(maker, _) => [&mut maker.at, &mut maker.via].into_iter().flatten().for_each(visit),
        }
    }
}

/// Finds what references name. Each table is made on first need, so that many references cost one walk.
pub struct Resolver<'a> {
    timeline: &'a Timeline,
    /// For the new side and the old.
    tables: [Tables<'a>; 2],
}

#[derive(Default)]
struct Tables<'a> {
    ops: OnceCell<FxHashMap<(u32, &'a str), Op>>,
    arguments: OnceCell<FxHashMap<(u32, u32), Value>>,
    parts: OnceCell<FxHashMap<(Entity, Part), Entity>>,
}

impl<'a> Resolver<'a> {
    pub fn new(timeline: &'a Timeline) -> Self {
        Self { timeline, tables: Default::default() }
    }

    pub fn target(&self, reference: &Reference) -> Option<Target> {
        let (scene, tables) = (&self.timeline.scene, &self.tables[usize::from(reference.before)]);
        let lens = if reference.before { scene.old_lens() } else { scene.lens() };
        let start = tables.start(lens.side, self.timeline.source.run(), &reference.from)?;
        let entity = reference.path.iter().try_fold(start, |holder, part| tables.part(lens, holder, part))?;
        Some(lens.target(entity))
    }
}

impl<'a> Tables<'a> {
    /// Where the reader tried a stretch of text twice, its later attempt wins.
    fn start(&self, side: &'a Side, run: Option<&Run>, start: &Start) -> Option<Entity> {
        let ir = &side.ir;
        match start {
            Start::Root => Some(Entity::Op(ir.root())),
            Start::Op(name, at) => {
                let ops = self.ops.get_or_init(|| {
                    let written = (1..=ir.op_count() as u32).map(Op::from_number).filter(|&op| ir.is_from_source(op));
                    written.filter_map(|op| Some(((ir.offset(op)?, ir.written_name(op)), op))).collect()
                });
                ops.get(&(*at, name.as_str())).copied().map(Entity::Op)
            }
            &Start::Argument(at, region) => {
                let arguments = self.arguments.get_or_init(|| {
                    let values = (1..=ir.value_count() as u32).map(Value::from_number);
                    values.filter_map(|value| Some((declaration_of(side, value)?, value))).collect()
                });
                // The reader of unknown syntax may have given the name to another region.
                arguments.get(&(at, region)).or(arguments.get(&(at, 0))).copied().map(Entity::Value)
            }
            Start::MadeOp(maker, name, at, nth) => run?.op_made_by(ir, maker, name, *at, *nth).map(Entity::Op),
            Start::MadeBlock(maker, nth) => run?.block_made_by(ir, maker, *nth).map(Entity::Block),
        }
    }

    fn part(&self, lens: Lens, holder: Entity, part: &Part) -> Option<Entity> {
        match (holder, part) {
            (Entity::Op(op), Part::Symbol) => Some(Entity::Symbol(op)),
            (Entity::Op(op), &Part::Result(index)) => lens.results(op).nth(index as usize).map(Entity::Value),
            (Entity::Op(op), &Part::Region(index)) => lens.regions(op).get(index as usize).copied().map(Entity::Region),
            _ => {
                let parts = self.parts.get_or_init(|| {
                    lens.side.origins().parts().filter_map(|entity| Some((as_part(lens, entity)?, entity))).collect()
                });
                parts.get(&(holder, part.clone())).copied()
            }
        }
    }
}

/// The targets that have no reference, or whose reference leads elsewhere.
#[cfg(test)]
pub fn lost_in_round_trip(timeline: &Timeline, targets: impl Iterator<Item = Target>) -> Vec<Target> {
    let resolver = Resolver::new(timeline);
    let found = |target| resolver.target(&Reference::to(timeline, target)?);
    targets.filter(|&target| found(target) != Some(target)).collect()
}
