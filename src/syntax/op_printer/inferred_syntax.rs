//! Prints an op of unknown syntax as it was written, but under today's names.

use super::{MarkKind, Names, OpPrinter, RegionStyle};
use crate::ir::{InferredSyntax, Ir, KeptPiece, KeptRegion, Op, Value};

fn entry_arguments(ir: &Ir, op: Op, region: u32) -> &[Value] {
    let entry = ir.regions(op).get(region as usize).and_then(|&region| ir.entry_block(region));
    entry.map_or(&[], |entry| ir.arguments(entry))
}

impl OpPrinter<'_> {
    pub(super) fn kept_op(&mut self, op: Op, kept: &InferredSyntax) {
        let ir = self.ir;
        if kept.has_quoted_name {
            self.marked(MarkKind::OpName(op), |printer| printer.string(ir.written_name(op).as_bytes()));
        } else {
            self.custom_name(op);
        }
        // Both come in the order of the text.
        let (mut operands, mut successors) = (ir.operands(op), ir.successors(op));

        for piece in &kept.pieces {
            match *piece {
                KeptPiece::Text(ref text) => self.kept_lines(text),
                KeptPiece::Operand(_) => operands.next().into_iter().for_each(|operand| self.value(operand)),
                KeptPiece::Successor(_) => successors.next().into_iter().for_each(|block| self.successor(block)),
                KeptPiece::Argument { region, index } => {
                    entry_arguments(ir, op, region)
                        .get(index as usize)
                        .into_iter()
                        .for_each(|&argument| self.argument_name(argument));
                }
                KeptPiece::Region(index) => {
                    let (style, levels) = kept.regions[index as usize];
                    self.indent += usize::from(levels);
                    self.kept_region(op, index as usize, style);
                    self.indent -= usize::from(levels);
                }
            }
        }
    }

    fn kept_lines(&mut self, mut text: &str) {
        while let Some(end) = memchr::memchr(b'\n', text.as_bytes()) {
            self.write(&text[..end]);
            self.newline();
            text = &text[end + 1..];
        }
        self.write(text);
    }

    fn kept_region(&mut self, op: Op, index: usize, style: KeptRegion) {
        let (ir, region) = (self.ir, self.ir.region(op, index));
        match (style, ir.region_ops(region).next()) {
            (KeptRegion::OneOp, Some(only)) => self.generic_op(only),
            (KeptRegion::Plain | KeptRegion::Labelled, _) => self.region(region, RegionStyle::FULL),
            _ => self.region(region, RegionStyle::BODY),
        }
    }
}

impl Names {
    /// Gives arguments that no text declares the names under which they will be read again.
    pub(super) fn share_within(&mut self, ir: &Ir, op: Op) {
        let Some(kept) = ir.inferred_syntax(op) else { return };
        for (&(style, _), region) in kept.regions.iter().zip(0..) {
            let models = match style {
                KeptRegion::SharesNamesWith(other) => entry_arguments(ir, op, other).to_vec(),
                KeptRegion::NamedAfterOperands => ir.operands(op).collect(),
                _ => continue,
            };
            for (argument, model) in entry_arguments(ir, op, region).iter().zip(models) {
                self.names[argument.number() as usize] = self.get(model);
            }
        }
    }
}
