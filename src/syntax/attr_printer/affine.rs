//! Prints affine maps and integer sets.

use super::AttrPrinter;
use crate::ir::{AffineExpr, AffineKind, AffineMap, AffineOp, IntegerSet};

impl AttrPrinter {
    pub(super) fn affine_map(&mut self, map: &AffineMap) {
        self.out.push_str("affine_map<");
        self.bare_affine_map(map);
        self.out.push('>');
    }

    pub fn bare_affine_map(&mut self, map: &AffineMap) {
        self.affine_inputs(map.dims, map.symbols);
        self.out.push_str(" -> (");
        self.list(map.results.iter().copied(), Self::affine_expr);
        self.out.push(')');
    }

    pub(super) fn integer_set(&mut self, set: &IntegerSet) {
        self.out.push_str("affine_set<");
        self.affine_inputs(set.dims, set.symbols);
        self.out.push_str(" : (");
        self.list(&set.constraints, |printer, &(expr, is_equality)| {
            printer.affine_expr(expr);
            printer.out.push_str(if is_equality { " == 0" } else { " >= 0" });
        });
        self.out.push_str(")>");
    }

    fn affine_inputs(&mut self, dims: u32, symbols: u32) {
        self.out.push('(');
        self.list(0..dims, |printer, index| printer.affine_input('d', index));
        self.out.push(')');
        if symbols > 0 {
            self.out.push('[');
            self.list(0..symbols, |printer, index| printer.affine_input('s', index));
            self.out.push(']');
        }
    }

    fn affine_input(&mut self, letter: char, index: u32) {
        self.out.push(letter);
        self.integer(index);
    }

    fn affine_expr(&mut self, expr: AffineExpr) {
        match expr.kind() {
            AffineKind::Dim(index) => self.affine_input('d', index),
            AffineKind::Symbol(index) => self.affine_input('s', index),
            AffineKind::Constant(value) => self.integer(value),
            AffineKind::Binary(AffineOp::Add, lhs, rhs) => {
                self.affine_expr(lhs);
                self.affine_term(rhs);
            }
            AffineKind::Binary(AffineOp::Mul, lhs, rhs) if rhs.as_constant() == Some(-1) => {
                self.out.push('-');
                self.affine_operand(lhs);
            }
            AffineKind::Binary(op, lhs, rhs) => {
                self.affine_operand(lhs);
                self.out.push_str(match op {
                    AffineOp::Mod => " mod ",
                    AffineOp::FloorDiv => " floordiv ",
                    AffineOp::CeilDiv => " ceildiv ",
                    _ => " * ",
                });
                self.affine_operand(rhs);
            }
        }
    }

    /// The right side of a sum, with its sign.
    fn affine_term(&mut self, term: AffineExpr) {
        let constant = term.as_constant().filter(|&value| value < 0);
        let product = term.with_constant(AffineOp::Mul).filter(|&(_, factor)| factor < 0);
        self.out.push_str(if constant.is_some() || product.is_some() { " - " } else { " + " });
        match (constant, product) {
            (Some(value), _) => self.integer(value.unsigned_abs()),
            (_, Some((rest, -1))) if matches!(rest.kind(), AffineKind::Binary(AffineOp::Add, ..)) => {
                self.affine_operand(rest)
            }
            (_, Some((rest, -1))) => self.affine_expr(rest),
            (_, Some((rest, factor))) => {
                self.affine_operand(rest);
                self.out.push_str(" * ");
                self.integer(factor.unsigned_abs());
            }
            (None, None) => self.affine_expr(term),
        }
    }

    fn affine_operand(&mut self, expr: AffineExpr) {
        let is_compound = matches!(expr.kind(), AffineKind::Binary(..));
        self.out.push_str(if is_compound { "(" } else { "" });
        self.affine_expr(expr);
        self.out.push_str(if is_compound { ")" } else { "" });
    }
}
