//! What lights up for a selection or for a rewrite's evidence. Rows are tested as they are drawn, so a million uses cost nothing.

use crate::ir::{Evidence, Mention, Op, Value, Why};
use crate::rewrite::subject;
use crate::workspace::protocol::{Mark, Syntax, Target};
use crate::workspace::scene::{Alias, Element, Entity, Lens};
use rustc_hash::{FxHashMap, FxHashSet};

/// The scrollbar and the jump to the next mark know this many uses of a value.
const MAX_PLACED_USES: usize = 2000;

#[derive(Default)]
pub struct Highlights {
    /// Values, blocks and symbols, whose tokens are marked.
    names: FxHashSet<Target>,
    lines: FxHashMap<Target, Mark>,
    /// The values whose users' lines are marked.
    used: FxHashSet<Target>,
    regions: Vec<Target>,
    /// The marked rows of the side that was looked at, and whether that is the old one.
    pub rows: Vec<(u32, bool, Mark)>,
}

impl Highlights {
    pub fn of_selection(lens: Lens, entity: Entity) -> Self {
        let mut highlights = Self::default();
        match entity {
            Entity::Value(value) => highlights.add_value(lens, value),
            Entity::Op(op) => {
                highlights.add_line(lens, op, Mark::Selected);
                lens.operands(op).take(MAX_PLACED_USES).for_each(|operand| highlights.add_definition(lens, operand));
                lens.results(op).take(MAX_PLACED_USES).for_each(|result| highlights.add_users(lens, result));
                highlights.add_region(lens, lens.parent_region(op));
            }
            Entity::Block(block) => {
                highlights.names.insert(lens.target(entity));
                highlights.lines.insert(lens.target(entity), Mark::Selected);
                highlights.place(lens, [entity], Mark::Definition);
                highlights.place(lens, lens.incoming_edges(block).map(|(branch, _)| Entity::Op(branch)), Mark::Use);
            }
            Entity::Region(region) => {
                highlights.add_region(lens, Some(region));
                lens.region_op(region).into_iter().for_each(|op| highlights.add_line(lens, op, Mark::Selected));
            }
            Entity::Symbol(symbol) => {
                highlights.names.insert(lens.target(entity));
                highlights.place(lens, [entity], Mark::Definition);
                highlights.place(lens, lens.side.symbol_users(symbol).iter().copied().map(Entity::Op), Mark::Use);
            }
        }
        highlights
    }

    pub fn of_alias(target: Target, alias: Alias, users: &[Op]) -> Self {
        let mut highlights = Self::default();
        highlights.names.insert(target);
        highlights.rows.extend(alias.row().map(|row| (row, alias.lens.is_old, Mark::Definition)));
        highlights.place(alias.lens, users.iter().copied().map(Entity::Op), Mark::Use);
        highlights
    }

    /// `lens` shows the module as the pass saw it.
    pub fn of_reason(lens: Lens, why: &Why) -> Self {
        let mut highlights = Self::default();
        subject(&lens, why).into_iter().for_each(|op| highlights.add_line(lens, op, Mark::Selected));
        for &evidence in &why.evidence {
            match evidence {
                Evidence::Uses(value) => highlights.add_value(lens, value),
                Evidence::Users(value) => highlights.add_users(lens, value),
                Evidence::DefiningOp(value) => highlights.add_definition(lens, value),
                Evidence::ParentRegion(value) => highlights.add_region(lens, lens.value_region(value)),
                Evidence::ParentRegionOfOp(op) => highlights.add_region(lens, lens.parent_region(op)),
            }
        }
        for &mention in &why.mentions {
            match mention {
                Mention::Op(op) => highlights.add_line(lens, op, Mark::Related),
                Mention::Value(value) => drop(highlights.names.insert(lens.target(Entity::Value(value)))),
                _ => {}
            }
        }
        highlights
    }

    /// A reader's answers to a lesson's question. Nothing that is related to them lights up.
    pub fn of_picks(lens: Lens, picks: &[Entity]) -> Self {
        let mut highlights = Self::default();
        for &pick in picks {
            match pick {
                Entity::Op(op) => highlights.add_line(lens, op, Mark::Selected),
                _ => drop(highlights.names.insert(lens.target(pick))),
            }
        }
        highlights
    }

    fn place(&mut self, lens: Lens, entities: impl IntoIterator<Item = Entity>, mark: Mark) {
        let room = MAX_PLACED_USES.saturating_sub(self.rows.len()).max(1);
        let rows = entities.into_iter().take(room).filter_map(|entity| lens.row_of(entity));
        self.rows.extend(rows.map(|row| (row, lens.is_old, mark)));
    }

    /// The first mark on a line stays.
    pub fn add_line(&mut self, lens: Lens, op: Op, mark: Mark) {
        self.lines.entry(lens.target(Entity::Op(op))).or_insert(mark);
        self.place(lens, [Entity::Op(op)], mark);
    }

    fn add_value(&mut self, lens: Lens, value: Value) {
        self.names.insert(lens.target(Entity::Value(value)));
        self.place(lens, [Entity::Value(value)], Mark::Definition);
        self.place(lens, lens.users(value).map(Entity::Op), Mark::Use);
    }

    fn add_definition(&mut self, lens: Lens, value: Value) {
        lens.defining_op(value).into_iter().for_each(|op| self.add_line(lens, op, Mark::DefiningOp));
    }

    fn add_users(&mut self, lens: Lens, value: Value) {
        self.used.insert(lens.target(Entity::Value(value)));
        self.place(lens, lens.users(value).map(Entity::Op), Mark::User);
    }

    fn add_region(&mut self, lens: Lens, region: Option<crate::ir::Region>) {
        self.regions.extend(region.map(|region| lens.target(Entity::Region(region))));
    }

    pub fn line_mark(&self, lens: Lens, element: Element, op: Op) -> Option<Mark> {
        let is_in_region = |region| self.regions.contains(&lens.target(Entity::Region(region)));
        if let Element::Header(block) = element {
            let in_region = || lens.block_region(block).is_some_and(is_in_region).then_some(Mark::ParentRegion);
            return self.lines.get(&lens.target(Entity::Block(block))).copied().or_else(in_region);
        }
        // Ops without rows of their own, such as the one that an island wraps, show on this line.
        let hidden = lens.children(op).take(2).filter(|&inner| lens.side.rows.height(Element::Op(inner)) == 0);
        let mut ops = std::iter::once(op).chain(hidden);
        let is_user = |op| {
            !self.used.is_empty()
                && lens.operands(op).any(|value| self.used.contains(&lens.target(Entity::Value(value))))
        };
        let own = ops.find_map(|op| {
            let mark = self.lines.get(&lens.target(Entity::Op(op))).copied();
            mark.filter(|&mark| mark != Mark::Related).or(is_user(op).then_some(Mark::User)).or(mark)
        });
        let mut around = std::iter::once(op).chain(lens.ancestors(op)).filter_map(|op| lens.parent_region(op));
        own.or_else(|| (!self.regions.is_empty() && around.any(is_in_region)).then_some(Mark::ParentRegion))
    }

    /// `defines` says whether the token is where the name is given.
    pub fn token_mark(&self, targets: &[Target], syntax: Syntax, defines: bool) -> Option<Mark> {
        let is_marked = syntax != Syntax::OpName && targets.iter().any(|target| self.names.contains(target));
        is_marked.then_some(if defines { Mark::Definition } else { Mark::Use })
    }
}
