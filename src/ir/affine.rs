//! Affine maps and integer sets. Expressions are simplified as they are built, by MLIR's rules,
//! so that two spellings of one map are one attribute.

use super::context::with_storage;
use super::extent::{Extent, Measured};
use super::intern::compare_by_address;
use super::{Attr, AttrKind};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    pub dims: u32,
    pub symbols: u32,
    pub results: Box<[AffineExpr]>,
}

impl AffineMap {
    /// The map that gives the last `kept` of its dimensions.
    pub fn minor_identity(dims: usize, kept: usize) -> Self {
        let results = (dims.saturating_sub(kept)..dims).map(AffineExpr::dim).collect();
        Self { dims: dims as u32, symbols: 0, results }
    }

    pub fn input_count(&self) -> usize {
        self.dims as usize + self.symbols as usize
    }

    pub fn is_identity(&self) -> bool {
        self.results.len() == self.dims as usize
            && self.results.iter().zip(0..).all(|(result, index)| result.kind() == Dim(index))
    }
}

impl Attr {
    pub fn affine_map(map: AffineMap) -> Self {
        Self::new(AttrKind::AffineMap(map))
    }

    #[inline]
    pub fn as_affine_map(self) -> Option<&'static AffineMap> {
        if let AttrKind::AffineMap(map) = self.kind() { Some(map) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    pub dims: u32,
    pub symbols: u32,
    /// Each expression is `== 0` if its flag is set, else `>= 0`.
    pub constraints: Box<[(AffineExpr, bool)]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOp {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineKind {
    Dim(u32),
    Symbol(u32),
    Constant(i64),
    Binary(AffineOp, AffineExpr, AffineExpr),
}

pub(super) struct Node {
    kind: AffineKind,
    has_dims: bool,
    /// The largest number that is known to divide the expression.
    divisor: u64,
}

/// An interned affine expression.
#[derive(Clone, Copy)]
pub struct AffineExpr(&'static Measured<Node>);
compare_by_address!(AffineExpr);

impl std::fmt::Debug for AffineExpr {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.kind().fmt(f)
    }
}

use AffineKind::{Binary, Constant, Dim, Symbol};
use AffineOp::{Add, CeilDiv, FloorDiv, Mod, Mul};

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn measure(kind: AffineKind, serial: u32) -> Measured<Node> {
    let Binary(op, lhs, rhs) = kind else {
        let divisor = if let Constant(value) = kind { value.unsigned_abs() } else { 1 };
        return Measured::new(Extent::leaf(0), Node { kind, has_dims: matches!(kind, Dim(_)), divisor }, serial);
    };
    let (left, right) = (lhs.0.value.divisor, rhs.0.value.divisor);
    let divisor = match op {
        Add | Mod => gcd(left, right),
        Mul => left.checked_mul(right).unwrap_or(1),
        _ if rhs.as_constant().is_some_and(|by| by != 0) && left.is_multiple_of(right) => left / right,
        _ => 1,
    };
    let extent = Extent::leaf(0).around(lhs.extent()).around(rhs.extent());
    Measured::new(extent, Node { kind, has_dims: lhs.has_dims() || rhs.has_dims(), divisor }, serial)
}

impl AffineExpr {
    /// The expression as it is, unsimplified.
    pub fn new(kind: AffineKind) -> Self {
        // One constant often serves both a sum and a product.
        let slot = match kind {
            Binary(op, lhs, rhs) => Some(2 * lhs.serial().max(rhs.serial()) + usize::from(op == Add)),
            _ => None,
        };
        let matches = |entry: &Measured<Node>, kind: &AffineKind| entry.value.kind == *kind;
        Self(with_storage(|storage| storage.affine_exprs.get(kind, slot, matches, measure)))
    }

    pub(super) fn serial(self) -> usize {
        self.0.serial as usize
    }

    pub fn constant(value: i64) -> Self {
        Self::new(Constant(value))
    }

    pub fn dim(index: usize) -> Self {
        Self::new(Dim(index as u32))
    }

    pub fn binary(op: AffineOp, lhs: Self, rhs: Self) -> Self {
        let simplified = match op {
            Add => simplify_sum(lhs, rhs),
            Mul => simplify_product(lhs, rhs),
            Mod => simplify_remainder(lhs, rhs),
            FloorDiv | CeilDiv => simplify_quotient(op, lhs, rhs),
        };
        simplified.unwrap_or_else(|| match (op, lhs.kind(), rhs.kind()) {
            (Add | Mul, Dim(a), Dim(b)) | (Add | Mul, Symbol(a), Symbol(b)) if a > b => Self::new(Binary(op, rhs, lhs)),
            _ => Self::new(Binary(op, lhs, rhs)),
        })
    }

    pub fn plus(self, other: Self) -> Self {
        Self::binary(Add, self, other)
    }

    pub fn times(self, factor: i64) -> Self {
        Self::binary(Mul, self, Self::constant(factor))
    }

    pub fn kind(self) -> AffineKind {
        self.0.value.kind
    }

    pub fn extent(self) -> Extent {
        self.0.extent()
    }

    pub fn has_dims(self) -> bool {
        self.0.value.has_dims
    }

    pub fn as_constant(self) -> Option<i64> {
        if let Constant(value) = self.kind() { Some(value) } else { None }
    }

    #[inline]
    pub fn as_dim(self) -> Option<usize> {
        if let Dim(index) = self.kind() { Some(index as usize) } else { None }
    }

    /// The value at these dimensions; `None` if it needs a symbol, overflows or divides by less than 1.
    pub fn evaluate(self, dim: &dyn Fn(usize) -> Option<i64>) -> Option<i64> {
        let (op, lhs, rhs) = match self.kind() {
            Dim(index) => return dim(index as usize),
            Symbol(_) => return None,
            Constant(value) => return Some(value),
            Binary(op, lhs, rhs) => (op, lhs.evaluate(dim)?, rhs.evaluate(dim)?),
        };
        match op {
            Add => lhs.checked_add(rhs),
            Mul => lhs.checked_mul(rhs),
            _ if rhs < 1 => None,
            Mod => Some(lhs.rem_euclid(rhs)),
            FloorDiv => Some(lhs.div_euclid(rhs)),
            CeilDiv => Some(lhs.div_euclid(rhs) + i64::from(lhs % rhs != 0)),
        }
    }

    fn operands(self, wanted: AffineOp) -> Option<(Self, Self)> {
        match self.kind() {
            Binary(op, lhs, rhs) if op == wanted => Some((lhs, rhs)),
            _ => None,
        }
    }

    /// The operands, if this is `op` with a constant on its right.
    pub fn with_constant(self, op: AffineOp) -> Option<(Self, i64)> {
        let (lhs, rhs) = self.operands(op)?;
        Some((lhs, rhs.as_constant()?))
    }

    fn is_multiple_of(self, factor: i64) -> bool {
        self.0.value.divisor.is_multiple_of(factor.unsigned_abs())
    }
}

/// Whether a commutative op's operands are out of order: dimensions, then symbols, then constants.
fn should_swap(lhs: AffineExpr, rhs: AffineExpr) -> bool {
    lhs.as_constant().is_some() || (!lhs.has_dims() && rhs.has_dims())
}

fn simplify_sum(lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    if let (Some(a), Some(b)) = (lhs.as_constant(), rhs.as_constant()) {
        return a.checked_add(b).map(AffineExpr::constant);
    }
    if should_swap(lhs, rhs) {
        return Some(rhs.plus(lhs));
    }
    if rhs.as_constant() == Some(0) {
        return Some(lhs);
    }
    if let (Some((rest, a)), Some(b)) = (lhs.with_constant(Add), rhs.as_constant()) {
        return Some(rest.plus(AffineExpr::constant(a.checked_add(b)?)));
    }
    let [(first, a), (second, b)] = [lhs, rhs].map(|term| term.with_constant(Mul).unwrap_or((term, 1)));
    if first == second {
        return Some(first.times(a.checked_add(b)?));
    }
    if let Some((rest, constant)) = lhs.with_constant(Add) {
        return Some(rest.plus(rhs).plus(AffineExpr::constant(constant)));
    }
    remainder_in_disguise(lhs, rhs)
}

/// Recognises `e - (e floordiv q) * q`.
fn remainder_in_disguise(lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    let (product, factor) = rhs.operands(Mul)?;
    let (quotient, by) = match product.operands(Mul) {
        Some(operands) if factor.as_constant() == Some(-1) => operands,
        _ => (product, AffineExpr::constant(factor.as_constant()?.checked_neg().filter(|&by| by > 0)?)),
    };
    (quotient.operands(FloorDiv)? == (lhs, by)).then(|| AffineExpr::binary(Mod, lhs, by))
}

fn simplify_product(lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    if let (Some(a), Some(b)) = (lhs.as_constant(), rhs.as_constant()) {
        return a.checked_mul(b).map(AffineExpr::constant);
    }
    if should_swap(lhs, rhs) {
        return Some(AffineExpr::binary(Mul, rhs, lhs));
    }
    match (lhs.with_constant(Mul), rhs.as_constant()) {
        (_, Some(1)) => Some(lhs),
        (_, Some(0)) => Some(rhs),
        (Some((rest, a)), Some(b)) => Some(rest.times(a.checked_mul(b)?)),
        (Some((rest, a)), None) => Some(AffineExpr::binary(Mul, rest, rhs).times(a)),
        (None, _) => None,
    }
}

fn simplify_quotient(op: AffineOp, lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    let by = rhs.as_constant().filter(|&by| by != 0)?;
    if let Some(value) = lhs.as_constant() {
        let (quotient, is_inexact) = (value.checked_div(by)?, value % by != 0);
        let is_positive = (value < 0) == (by < 0);
        let step =
            if op == CeilDiv { i64::from(is_inexact && is_positive) } else { -i64::from(is_inexact && !is_positive) };
        return Some(AffineExpr::constant(quotient + step));
    }
    if by == 1 {
        return Some(lhs);
    }
    if let Some((rest, factor)) = lhs.with_constant(Mul) {
        return (factor.checked_rem(by)? == 0).then(|| rest.times(factor / by));
    }
    let (a, b) = lhs.operands(Add).filter(|(a, b)| op == FloorDiv && (a.is_multiple_of(by) || b.is_multiple_of(by)))?;
    Some(AffineExpr::binary(op, a, rhs).plus(AffineExpr::binary(op, b, rhs)))
}

fn simplify_remainder(lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    let by = rhs.as_constant().filter(|&by| by > 0)?;
    let rest = match lhs.kind() {
        Constant(value) => return Some(AffineExpr::constant(value.rem_euclid(by))),
        _ if lhs.is_multiple_of(by) => return Some(AffineExpr::constant(0)),
        Binary(Add, multiple, rest) if multiple.is_multiple_of(by) => rest,
        Binary(Add, rest, multiple) if multiple.is_multiple_of(by) => rest,
        Binary(Mod, rest, inner) if inner.as_constant().is_some_and(|inner| inner > 0 && inner % by == 0) => rest,
        _ => return None,
    };
    Some(AffineExpr::binary(Mod, rest, rhs))
}
