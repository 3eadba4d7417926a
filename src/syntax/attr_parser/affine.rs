//! Affine maps and integer sets.

use super::AttrParser;
use crate::ir::{AffineExpr, AffineKind, AffineMap, AffineOp, Attr, AttrKind, IntegerSet};
use crate::syntax::PResult;
use rustc_hash::FxHashMap;

type Names<'a> = FxHashMap<&'a str, AffineExpr>;

/// Reads a dimension or a symbol.
type Input<'i, 'a> = dyn FnMut(&mut AttrParser<'a>) -> PResult<AffineExpr> + 'i;

impl<'a> AttrParser<'a> {
    pub(super) fn affine_map(&mut self) -> PResult<Attr> {
        self.expect("<")?;
        let map = self.bare_affine_map()?;
        self.expect(">").map(|()| map)
    }

    /// `(dims)[symbols] -> (results)`.
    pub fn bare_affine_map(&mut self) -> PResult<Attr> {
        let (names, dims, symbols) = self.affine_header("->")?;
        let results = self.list_until(")", |parser| parser.named_sum(&names))?.into();
        Ok(Attr::new(AttrKind::AffineMap(AffineMap { dims, symbols, results })))
    }

    pub(super) fn integer_set(&mut self) -> PResult<Attr> {
        self.expect("<")?;
        let (names, dims, symbols) = self.affine_header(":")?;
        let mut constraints = self.list_until(")", |parser| parser.constraint(&names))?;
        if constraints.is_empty() {
            constraints.push((AffineExpr::constant(0), true));
        }
        self.expect(">")?;
        Ok(Attr::new(AttrKind::IntegerSet(IntegerSet { dims, symbols, constraints: constraints.into() })))
    }

    /// Reads `(dims)[symbols] -> (`, and counts both lists.
    fn affine_header(&mut self, separator: &str) -> PResult<(Names<'a>, u32, u32)> {
        let mut names = Names::with_capacity_and_hasher(7, Default::default());
        self.expect("(")?;
        let dims = self.affine_names(")", AffineKind::Dim, &mut names)?;
        let symbols = if self.eat("[") { self.affine_names("]", AffineKind::Symbol, &mut names)? } else { 0 };
        self.expect(separator)?;
        self.expect("(")?;
        Ok((names, dims, symbols))
    }

    fn affine_names(&mut self, close: &str, kind: fn(u32) -> AffineKind, names: &mut Names<'a>) -> PResult<u32> {
        let mut count = 0;
        self.list_until(close, |parser| {
            let (at, name) = (parser.at(), parser.word().ok_or_else(|| parser.expected("bare identifier"))?);
            if names.insert(name, AffineExpr::new(kind(count))).is_some() {
                return Err(parser.error_at(at, format!("redefinition of identifier '{name}'")));
            }
            count += 1;
            Ok(())
        })?;
        Ok(count)
    }

    fn constraint(&mut self, names: &Names) -> PResult<(AffineExpr, bool)> {
        let lhs = self.named_sum(names)?;
        let relation = self.peek();
        if !((self.eat(">") || self.eat("<") || self.eat("=")) && self.eat("=")) {
            return Err(self.expected("'==', '<=' or '>=' in affine constraint"));
        }
        let rhs = self.named_sum(names)?;
        let (greater, less) = if relation == b'<' { (rhs, lhs) } else { (lhs, rhs) };
        Ok((greater.plus(less.times(-1)), relation == b'='))
    }

    fn named_sum(&mut self, names: &Names) -> PResult<AffineExpr> {
        self.affine_sum(&mut |parser| {
            let (at, name) = (parser.at(), parser.word().ok_or_else(|| parser.expected("affine expression"))?);
            let undeclared = || parser.error_at(at, format!("use of undeclared identifier '{name}'"));
            names.get(name).copied().ok_or_else(undeclared)
        })
    }

    pub fn affine_sum(&mut self, input: &mut Input<'_, 'a>) -> PResult<AffineExpr> {
        let mut sum = self.affine_product(input)?;
        while let sign @ (b'+' | b'-') = self.peek() {
            self.advance(1);
            let term = self.affine_product(input)?;
            sum = sum.plus(if sign == b'-' { term.times(-1) } else { term });
            self.check_depth(self.at(), sum.extent().depth)?;
        }
        Ok(sum)
    }

    fn affine_product(&mut self, input: &mut Input<'_, 'a>) -> PResult<AffineExpr> {
        const OPERATORS: [(&str, AffineOp); 4] = [
            ("*", AffineOp::Mul),
            ("mod", AffineOp::Mod),
            ("floordiv", AffineOp::FloorDiv),
            ("ceildiv", AffineOp::CeilDiv),
        ];
        let mut product = self.affine_operand(input)?;
        loop {
            let at = self.at();
            let Some((spelling, op)) = OPERATORS.into_iter().find(|(spelling, _)| self.eat(spelling)) else {
                return Ok(product);
            };
            let rhs = self.affine_operand(input)?;
            if rhs.has_dims() && (op != AffineOp::Mul || product.has_dims()) {
                let operand = if op == AffineOp::Mul { "one" } else { "the right" };
                return Err(self.error_at(at, format!("non-affine expression: {operand} operand of '{spelling}' has to be either a constant or symbolic")));
            }
            product = AffineExpr::binary(op, product, rhs);
            self.check_depth(at, product.extent().depth)?;
        }
    }

    fn affine_operand(&mut self, input: &mut Input<'_, 'a>) -> PResult<AffineExpr> {
        if self.eat("(") {
            let inner = self.nested(|parser| parser.affine_sum(input))?;
            return self.expect(")").map(|()| inner);
        }
        if self.eat("-") {
            return Ok(self.nested(|parser| parser.affine_operand(input))?.times(-1));
        }
        if self.peek().is_ascii_digit() {
            return self.integer().map(AffineExpr::constant);
        }
        input(self)
    }
}
