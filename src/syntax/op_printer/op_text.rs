//! One op's own text, for a view that shows a few rows of a large module.

use super::regions::default_dialect_in;
use super::{Names, OpPrinter, PrintOptions, RegionStyle};
use crate::ir::{Block, Ir, Op, Region, Value};
use crate::syntax::AttrPrinter;
use std::ops::Range;

#[derive(Default)]
pub struct OpText {
    /// Unindented, with `{}` for each region.
    pub text: String,
    /// In text order.
    pub marks: Vec<Mark>,
    pub holes: Vec<Hole>,
}

#[derive(Clone)]
pub struct Mark {
    pub range: Range<usize>,
    pub kind: MarkKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    /// A group of results is marked by its first.
    Definition(Value),
    Use(Value),
    BlockDefinition(Block),
    Block(Block),
    OpName(Op),
}

/// Where a region's blocks go: between its two braces.
#[derive(Clone, Copy)]
pub struct Hole {
    pub at: usize,
    pub region: Region,
    pub style: RegionStyle,
}

impl OpText {
    pub fn of_op(ir: &Ir, names: &Names, attrs: &mut AttrPrinter, options: PrintOptions, op: Op) -> Self {
        Self::printed(ir, names, attrs, options, |printer| {
            printer.default_dialect = ir.parent_region(op).map_or("builtin", |region| default_dialect_in(ir, region));
            printer.op(op);
        })
    }

    pub fn of_header(ir: &Ir, names: &Names, attrs: &mut AttrPrinter, options: PrintOptions, block: Block) -> Self {
        Self::printed(ir, names, attrs, options, |printer| printer.block_header(block))
    }

    /// The text between the holes: up to the first, from there to the second, and so on.
    pub fn segment(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |hole| self.holes[hole].at);
        start..self.holes.get(index).map_or(self.text.len(), |hole| hole.at)
    }

    pub fn prepend(&mut self, text: &str) {
        self.text.insert_str(0, text);
        self.holes.iter_mut().for_each(|hole| hole.at += text.len());
        for mark in &mut self.marks {
            mark.range = mark.range.start + text.len()..mark.range.end + text.len();
        }
    }

    fn printed(
        ir: &Ir,
        names: &Names,
        attrs: &mut AttrPrinter,
        options: PrintOptions,
        print: impl FnOnce(&mut OpPrinter),
    ) -> Self {
        let mut text = Self::default();
        attrs.out.clear();
        print(&mut OpPrinter { display: Some(&mut text), ..OpPrinter::new(ir, names, attrs, options) });
        text.text = std::mem::take(&mut attrs.out);
        text
    }
}

impl OpPrinter<'_> {
    #[inline]
    pub(super) fn marked(&mut self, kind: MarkKind, print: impl FnOnce(&mut Self)) {
        let start = self.out.len();
        print(self);
        if let Some(display) = &mut self.display {
            display.marks.push(Mark { range: start..self.attrs.out.len(), kind });
        }
    }
}
