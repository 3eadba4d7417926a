//! Prints affine maps and integer sets.

use super::AttrPrinter;
use crate::ir::{AffineExpr, AffineKind, AffineMap, AffineOp, IntegerSet};
use AffineToken::{Dim, Number, Symbol, Text};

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
        affine_tokens(expr, &mut |token| match token {
            Text(text) => self.out.push_str(text),
            Number(value) => self.integer(value),
            Dim(index) => self.affine_input('d', index),
            Symbol(index) => self.affine_input('s', index),
        });
    }
}

/// A piece of an expression's text. An op may show its operands in place of the dimensions and symbols.
pub enum AffineToken {
    Text(&'static str),
    Number(i128),
    Dim(u32),
    Symbol(u32),
}

pub fn affine_tokens(expr: AffineExpr, emit: &mut dyn FnMut(AffineToken)) {
    match expr.kind() {
        AffineKind::Dim(index) => emit(Dim(index)),
        AffineKind::Symbol(index) => emit(Symbol(index)),
        AffineKind::Constant(value) => emit(Number(value.into())),
        AffineKind::Binary(AffineOp::Add, lhs, rhs) => {
            affine_tokens(lhs, emit);
            term_tokens(rhs, emit);
        }
        AffineKind::Binary(AffineOp::Mul, lhs, rhs) if rhs.as_constant() == Some(-1) => {
            emit(Text("-"));
            operand_tokens(lhs, emit);
        }
        AffineKind::Binary(op, lhs, rhs) => {
            operand_tokens(lhs, emit);
            emit(Text(match op {
                AffineOp::Mod => " mod ",
                AffineOp::FloorDiv => " floordiv ",
                AffineOp::CeilDiv => " ceildiv ",
                _ => " * ",
            }));
            operand_tokens(rhs, emit);
        }
    }
}

/// The right side of a sum, with its sign.
fn term_tokens(term: AffineExpr, emit: &mut dyn FnMut(AffineToken)) {
    let constant = term.as_constant().filter(|&value| value < 0);
    let product = term.with_constant(AffineOp::Mul).filter(|&(_, factor)| factor < 0);
    emit(Text(if constant.is_some() || product.is_some() { " - " } else { " + " }));
    match (constant, product) {
        (Some(value), _) => emit(Number(value.unsigned_abs().into())),
        (_, Some((rest, -1))) if matches!(rest.kind(), AffineKind::Binary(AffineOp::Add, ..)) => {
            operand_tokens(rest, emit)
        }
        (_, Some((rest, -1))) => affine_tokens(rest, emit),
        (_, Some((rest, factor))) => {
            operand_tokens(rest, emit);
            emit(Text(" * "));
            emit(Number(factor.unsigned_abs().into()));
        }
        (None, None) => affine_tokens(term, emit),
    }
}

fn operand_tokens(expr: AffineExpr, emit: &mut dyn FnMut(AffineToken)) {
    let is_compound = matches!(expr.kind(), AffineKind::Binary(..));
    emit(Text(if is_compound { "(" } else { "" }));
    affine_tokens(expr, emit);
    emit(Text(if is_compound { ")" } else { "" }));
}
