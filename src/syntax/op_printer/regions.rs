//! Regions and blocks.

use super::{Hole, MarkKind, OpPrinter};
use crate::ir::{Block, Dict, Ir, Op, Region, Trait};
use crate::syntax::registry::OpSyntax;
use smallvec::SmallVec;

/// Large enough that handing text to the sink costs nothing, small enough to stay in the cache.
const FLUSH_BYTES: usize = 1 << 16;

/// What of a region is shown, as opposed to implied by its op's syntax.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegionStyle {
    pub entry_arguments: bool,
    pub terminators: bool,
    /// Labels an entry block that has no ops, to tell it from no block.
    pub empty_entry: bool,
}

impl RegionStyle {
    pub const FULL: Self = Self { entry_arguments: true, terminators: true, empty_entry: false };
    /// For an op that declares the entry arguments itself.
    pub const BODY: Self = Self { entry_arguments: false, ..Self::FULL };

    pub fn shows_header(self, ir: &Ir, block: Block) -> bool {
        !ir.is_entry_block(block)
            || (self.entry_arguments && !ir.arguments(block).is_empty())
            || (self.empty_entry && ir.first_op(block).is_none())
    }

    /// Only the entry block's terminator is ever implied.
    #[inline]
    pub fn shows_op(self, ir: &Ir, op: Op) -> bool {
        self.terminators
            || ir.next_op(op).is_some()
            || !ir.has_trait(op, Trait::Terminator)
            || ir.parent_block(op).is_some_and(|block| !ir.is_entry_block(block))
    }
}

pub(super) fn default_dialect_in(ir: &Ir, region: Region) -> &'static str {
    // The generic form gives its regions no default, since a reader takes none from it.
    let def_of = |op| match ir.inferred_syntax(op) {
        Some(_) => ir.registry().resolve(ir.written_name(op)).def(),
        None => ir.op_name(op).syntax::<OpSyntax>().and(ir.def(op)),
    };
    ir.region_op(region).map_or("builtin", |op| def_of(op).map_or("", |def| def.default_dialect))
}

impl OpPrinter<'_> {
    pub fn region(&mut self, region: Region, style: RegionStyle) {
        self.write("{");
        if let Some(display) = &mut self.display {
            display.holes.push(Hole { at: self.attrs.out.len(), region, style });
            return self.write("}");
        }
        if self.skips_regions {
            return self.write("...}");
        }
        let ir = self.ir;
        let outer_dialect = std::mem::replace(&mut self.default_dialect, default_dialect_in(ir, region));
        for block in ir.blocks(region) {
            if style.shows_header(ir, block) {
                self.newline();
                self.block_header(block);
            }
            self.indent += 1;
            for op in ir.ops(block).filter(|&op| style.shows_op(ir, op)) {
                self.flush_if_full();
                self.newline();
                self.op(op);
            }
            self.indent -= 1;
        }
        self.default_dialect = outer_dialect;
        self.newline();
        self.write("}");
    }

    #[inline]
    fn flush_if_full(&mut self) {
        if self.attrs.out.len() > FLUSH_BYTES
            && let Some(sink) = &mut self.sink
        {
            sink(&self.attrs.out);
            self.attrs.out.clear();
        }
    }

    pub(super) fn block_header(&mut self, block: Block) {
        let (ir, names) = (self.ir, self.names);
        self.marked(MarkKind::BlockDefinition(block), |printer| names.write(&mut printer.out, ir, ir.label(block)));
        if !ir.arguments(block).is_empty() {
            self.write("(");
            self.separated(ir.arguments(block), |printer, &argument| printer.typed_argument(argument, Dict::empty()));
            self.write(")");
        }
        self.write(":");
        let mut predecessors: SmallVec<[Block; 4]> = ir.predecessors(block).collect();
        predecessors.sort_by_key(|&predecessor| names.rank(ir.label(predecessor)));
        match predecessors.len() {
            0 if ir.is_entry_block(block) => {}
            0 => self.write("  // no predecessors"),
            1 => self.write("  // pred: "),
            count => {
                self.write("  // ");
                self.integer(count);
                self.write(" preds: ");
            }
        }
        self.separated(predecessors, Self::successor);
    }
}
