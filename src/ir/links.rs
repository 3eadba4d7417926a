//! The linked lists of ops, blocks and uses.

use super::ids::Span;
use super::{Block, Ir, Op, Region, Use, Value};

/// The distance between the order labels of ops that are appended.
const STRIDE: u64 = 1 << 32;

impl Ir {
    #[inline]
    pub(super) fn link_op(&mut self, op: Op, block: Block, before: Option<Op>) {
        let previous = match before {
            Some(next) => self.ops[next].previous.replace(op),
            None => self.blocks[block].last.replace(op),
        };
        let floor = match previous {
            Some(previous) => {
                let previous = &mut self.ops[previous];
                previous.next = Some(op);
                previous.order
            }
            None => {
                self.blocks[block].first = Some(op);
                0
            }
        };
        let data = &mut self.ops[op];
        (data.block, data.previous, data.next, data.order) = (Some(block), previous, before, floor + STRIDE);
        if before.is_some() {
            self.relabel_from(op, floor);
        }
    }

    /// Spreads out the shortest run of `n` ops that has `n²` labels of room, after Dietz and Sleator.
    fn relabel_from(&mut self, first: Op, floor: u64) {
        let (mut count, mut bound) = (1, self.ops[first].next);
        let stride = loop {
            let Some(next) = bound else { break STRIDE };
            let room = self.ops[next].order - floor;
            if room > (count + 1) * (count + 1) {
                break room / (count + 1);
            }
            (count, bound) = (count + 1, self.ops[next].next);
        };
        let mut op = first;
        for position in 1..=count {
            self.ops[op].order = floor + position * stride;
            op = self.ops[op].next.unwrap_or(op);
        }
    }

    pub(super) fn unlink_op(&mut self, op: Op) {
        let data = &mut self.ops[op];
        let (previous, next) = (data.previous.take(), data.next.take());
        let Some(block) = data.block.take() else { return };
        *previous.map_or(&mut self.blocks[block].first, |previous| &mut self.ops[previous].next) = next;
        *next.map_or(&mut self.blocks[block].last, |next| &mut self.ops[next].previous) = previous;
    }

    pub(super) fn link_block(&mut self, block: Block, region: Region, before: Option<Block>) {
        let previous =
            before.map_or(&mut self.regions[region].last, |next| &mut self.blocks[next].previous).replace(block);
        *previous.map_or(&mut self.regions[region].first, |previous| &mut self.blocks[previous].next) = Some(block);
        let data = &mut self.blocks[block];
        (data.region, data.previous, data.next) = (Some(region), previous, before);
    }

    pub(super) fn unlink_block(&mut self, block: Block) {
        let data = &mut self.blocks[block];
        let (previous, next) = (data.previous.take(), data.next.take());
        let Some(region) = data.region.take() else { return };
        *previous.map_or(&mut self.regions[region].first, |previous| &mut self.blocks[previous].next) = next;
        *next.map_or(&mut self.regions[region].last, |next| &mut self.blocks[next].previous) = previous;
    }

    /// With no `after` the use goes first, as in MLIR, whose passes can depend on that order.
    #[inline]
    fn link_use(&mut self, operand: Use, after: Option<Use>) {
        let value = self.uses[operand.index()].value;
        let next = after
            .map_or(&mut self.values[value].first_use, |after| &mut self.uses[after.index()].next)
            .replace(operand);
        if let Some(next) = next {
            self.uses[next.index()].previous = Some(operand);
        }
        let data = &mut self.uses[operand.index()];
        (data.previous, data.next) = (after, next);
    }

    /// The record keeps its links, which is how undo finds its old place.
    #[inline]
    fn unlink_use(&mut self, operand: Use) {
        let data = self.uses[operand.index()];
        *data
            .previous
            .map_or(&mut self.values[data.value].first_use, |previous| &mut self.uses[previous.index()].next) =
            data.next;
        if let Some(next) = data.next {
            self.uses[next.index()].previous = data.previous;
        }
    }

    pub(super) fn retarget(&mut self, operand: Use, value: Value, after: Option<Use>) {
        self.unlink_use(operand);
        self.uses[operand.index()].value = value;
        self.link_use(operand, after);
    }

    #[inline]
    pub(super) fn link_uses(&mut self, span: Span) {
        span.uses().for_each(|operand| self.link_use(operand, None));
    }

    pub(super) fn unlink_uses(&mut self, span: Span) {
        span.uses().for_each(|operand| self.unlink_use(operand));
    }

    /// The exact inverse of `unlink_uses`.
    pub(super) fn relink_uses(&mut self, span: Span) {
        span.uses().rev().for_each(|operand| self.link_use(operand, self.uses[operand.index()].previous));
    }

    /// A live op is on the use lists of its operands and successors.
    #[inline]
    pub(super) fn set_live(&mut self, op: Op, is_live: bool) {
        let data = &mut self.ops[op];
        data.is_live = is_live;
        for span in [data.operands, data.successors] {
            if is_live { self.link_uses(span) } else { self.unlink_uses(span) }
        }
    }
}
