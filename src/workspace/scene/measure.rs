//! Works out how many rows each element takes, and keeps that current as a side moves along a journal.

use super::{Element, Side};
use crate::analysis::symbol_references;
use crate::ir::{Block, Change, InferredSyntax, Ir, Op, Region, SYMBOL_NAME, Trait};
use crate::rewrite::Journal;
use crate::syntax::RegionStyle;

/// The ops whose own text a change may alter, beyond the users of a retyped value.
pub(super) fn touched_ops(ir: &Ir, change: Change) -> [Option<Op>; 3] {
    let with_parent = |op: Option<Op>| [op, op.and_then(|op| ir.parent_op(op)), None];
    match change {
        Change::PlaceOp { op, from, to } => {
            let [old, new] = [from, to].map(|slot| ir.block_op(slot?.0));
            [Some(op), old, new]
        }
        Change::PlaceBlock { from, to, .. } => [from, to, None].map(|slot| ir.region_op(slot?.0)),
        Change::Retarget { operand, .. } => with_parent(Some(ir.owner(operand))),
        Change::Operands { op, .. } | Change::Successors { op, .. } | Change::Attrs { op, .. } => with_parent(Some(op)),
        Change::Arguments { block, .. } => [ir.block_op(block), None, None],
        Change::Retype { value, .. } => with_parent(ir.value_op(value)),
        Change::Relocate { op, .. } => with_parent(Some(op)),
        Change::Create(_) | Change::Erase(_) | Change::OpReplaced { .. } | Change::ValueReplaced { .. } => [None; 3],
    }
}

pub(super) fn placed_element(change: Change) -> Option<Element> {
    match change {
        Change::PlaceOp { op, .. } => Some(Element::Op(op)),
        Change::PlaceBlock { block, .. } => Some(Element::Header(block)),
        _ => None,
    }
}

/// The parts of a region that its op's syntax may imply: the entry block's header and its last ops.
/// The second block counts too, as it may have been the entry a moment ago.
pub(super) fn implied_parts(ir: &Ir, region: Region) -> impl Iterator<Item = Element> {
    ir.blocks(region)
        .take(2)
        .flat_map(|block| ir.ops_reversed(block).take(3).map(Element::Op).chain([Element::Header(block)]))
}

/// Whether the change may add, remove or move a symbol or a reference to one.
fn may_change_symbol_uses(ir: &Ir, change: Change) -> bool {
    match change {
        Change::PlaceOp { op, .. } => {
            !ir.regions(op).is_empty() || ir.symbol_name(op).is_some() || !symbol_references(ir, op).is_empty()
        }
        Change::PlaceBlock { .. } | Change::Attrs { .. } => true,
        _ => false,
    }
}

impl Side {
    /// Moves to the moment at which the first `applied` changes are made.
    pub fn seek(&mut self, journal: &Journal, applied: usize) {
        if applied != self.applied {
            self.origins();
            self.cost.take();
        }
        let from = std::mem::replace(&mut self.applied, applied);
        let changes = &journal.changes[from.min(applied)..from.max(applied)];
        let moves_symbol = |change: &Change| match *change {
            Change::PlaceOp { op, .. } => self.ir.symbol_name(op).is_some(),
            Change::Attrs { from, to, .. } => from.get(SYMBOL_NAME) != to.get(SYMBOL_NAME),
            _ => false,
        };
        if changes.iter().any(moves_symbol) {
            self.symbols.take();
        }
        if self.symbol_uses.get().is_some() && changes.iter().any(|&change| may_change_symbol_uses(&self.ir, change)) {
            self.symbol_uses.take();
        }
        if !changes.is_empty() && self.source_lines.get().is_some_and(|lines| !lines.is_empty()) {
            self.source_lines.take();
        }
        if changes.len() > self.rows.len() as usize / 4 + 1000 {
            journal.seek(&mut self.ir, from, applied);
            return self.rebuild();
        }
        let (mut ops, mut blocks) = (Vec::new(), Vec::new());
        for index in 0..changes.len() {
            let change = changes[if from < applied { index } else { changes.len() - 1 - index }];
            if from < applied {
                self.ir.apply(change)
            } else {
                self.ir.revert(change)
            }
            ops.extend(touched_ops(&self.ir, change).into_iter().flatten());
            match change {
                Change::Retype { value, .. } => ops.extend(self.ir.users(value)),
                Change::Arguments { block, .. } | Change::PlaceBlock { block, .. } => blocks.push(block),
                _ => {}
            }
            for arrival in placed_element(change).map(|placed| self.rows.follow(&self.ir, placed)).unwrap_or_default() {
                match arrival {
                    Element::Op(op) => ops.push(op),
                    Element::Header(block) => blocks.push(block),
                    Element::Close(region) => self.styles[region.number() as usize] = None,
                }
            }
        }
        ops.sort_unstable();
        ops.dedup();
        for op in &ops {
            self.long_texts.get_mut().remove(op);
        }
        ops.into_iter().for_each(|op| self.measure(op));
        blocks.into_iter().for_each(|block| self.measure_block(block, false));
    }

    /// Sets the heights of the op's own elements, and of what its syntax decides about its regions.
    pub(super) fn measure(&mut self, op: Op) {
        let ir = &self.ir;
        if !self.has_op(op) {
            return;
        }
        let is_shown = op == ir.root()
            || ir.parent_region(op).and_then(|region| self.style(region)).is_some_and(|style| style.shows_op(ir, op));
        if !self.must_print_to_measure(op) {
            let lines = 1 + self.ir.inferred_syntax(op).map_or(0, InferredSyntax::line_breaks);
            return self.rows.set_height(Element::Op(op), if is_shown { lines } else { 0 });
        }
        let text = if is_shown { self.op_text(op) } else { Default::default() };
        let height = |segment| {
            let text = &text.text[text.segment(segment)];
            if text.is_empty() { 0 } else { 1 + memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32 }
        };
        self.rows.set_height(Element::Op(op), height(0));
        let mut holes = text.holes.iter().enumerate().peekable();
        for region in self.ir.regions(op).to_vec() {
            let hole = holes.next_if(|(_, hole)| hole.region == region);
            self.rows.set_height(Element::Close(region), hole.map_or(0, |(index, _)| height(index + 1)));
            let style =
                if self.is_implicit_root(op) { Some(RegionStyle::FULL) } else { hole.map(|(_, hole)| hole.style) };
            let was_shown = std::mem::replace(&mut self.styles[region.number() as usize], style).is_some();
            let has_flipped = was_shown != style.is_some();
            let blocks: Vec<Block> = self.ir.blocks(region).take(if has_flipped { usize::MAX } else { 2 }).collect();
            blocks.into_iter().for_each(|block| self.measure_block(block, has_flipped));
        }
    }

    /// Printing is slow, and nearly every op takes one line. A branch may take one for each of its cases.
    fn must_print_to_measure(&mut self, op: Op) -> bool {
        let ir = &self.ir;
        if !ir.regions(op).is_empty() {
            return true;
        }
        if ir.def(op).is_none() || ir.inferred_syntax(op).is_some() || ir.has_trait(op, Trait::ConstantLike) {
            return false;
        }
        let kind = (ir.op_name(op), ir.successor_count(op));
        if kind.1 > 2 {
            return true;
        }
        self.breaks_lines.get(&kind).copied().unwrap_or_else(|| {
            let breaks_lines = self.op_text(op).text.contains('\n');
            self.breaks_lines.insert(kind, breaks_lines);
            breaks_lines
        })
    }

    fn measure_block(&mut self, block: Block, is_whole: bool) {
        if !self.rows.contains(Element::Header(block)) {
            return;
        }
        let style = self.ir.block_region(block).and_then(|region| self.style(region));
        self.rows.set_height(
            Element::Header(block),
            u32::from(style.is_some_and(|style| style.shows_header(&self.ir, block))),
        );
        let mut next = self.ir.last_op(block);
        for _ in 0..if is_whole { usize::MAX } else { 3 } {
            let Some(op) = next else { break };
            if is_whole || self.ir.has_trait(op, Trait::Terminator) {
                self.measure(op);
            }
            next = self.ir.previous_op(op);
        }
    }
}
