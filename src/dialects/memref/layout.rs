//! Where a memref's elements lie: its strides and offset.

use crate::dialects::type_rules::{shapes_agree, sizes_agree};
use crate::ir::{AffineExpr, AffineKind, AffineOp, Attr, AttrKind, DYNAMIC, Type, TypeKind};

#[derive(Clone, PartialEq)]
pub struct Strided {
    pub strides: Vec<i64>,
    pub offset: i64,
}

pub fn layout(ty: Type) -> Option<Attr> {
    if let TypeKind::MemRef { layout, .. } = ty.kind() { *layout } else { None }
}

pub fn memory_space(ty: Type) -> Option<Attr> {
    if let TypeKind::MemRef { space, .. } = ty.kind() { *space } else { None }
}

/// Dynamic if either factor is, unless the other is zero.
pub fn product(first: i64, second: i64) -> i64 {
    match (first, second) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => first.checked_mul(second).unwrap_or(DYNAMIC),
    }
}

pub fn sum(first: i64, second: i64) -> i64 {
    if first == DYNAMIC || second == DYNAMIC { DYNAMIC } else { first.checked_add(second).unwrap_or(DYNAMIC) }
}

impl Strided {
    /// `None` if the memref is unranked, or its layout is not a weighted sum of its indices.
    pub fn of(ty: Type) -> Option<Self> {
        let shape = ty.shape()?;
        match layout(ty).map(Attr::kind) {
            None => Some(Self::row_major(shape)),
            Some(AttrKind::Strided { strides, offset }) => Some(Self { strides: strides.to_vec(), offset: *offset }),
            Some(AttrKind::AffineMap(map)) if map.results.len() == 1 => {
                let mut strided = Self { strides: vec![0; shape.len()], offset: 0 };
                strided.add_term(map.results[0], 1).map(|()| strided)
            }
            Some(_) => None,
        }
    }

    pub fn row_major(shape: &[i64]) -> Self {
        let mut strides = vec![1; shape.len()];
        for index in (1..shape.len()).rev() {
            strides[index - 1] = if shape[index] == 0 { DYNAMIC } else { product(strides[index], shape[index]) };
        }
        Self { strides, offset: 0 }
    }

    fn add_term(&mut self, term: AffineExpr, factor: i64) -> Option<()> {
        let value = |expr: AffineExpr| expr.as_constant().unwrap_or(DYNAMIC);
        match term.kind() {
            _ if !term.has_dims() => self.offset = sum(self.offset, product(value(term), factor)),
            AffineKind::Dim(index) => {
                let stride = self.strides.get_mut(index as usize)?;
                *stride = sum(*stride, factor);
            }
            AffineKind::Binary(AffineOp::Add, lhs, rhs) => {
                self.add_term(lhs, factor).and_then(|()| self.add_term(rhs, factor))?
            }
            AffineKind::Binary(AffineOp::Mul, lhs, rhs) => self.add_term(lhs, product(factor, value(rhs)))?,
            _ => return None,
        }
        Some(())
    }

    /// The offset, then the strides.
    pub fn entries(&self) -> impl Iterator<Item = i64> {
        std::iter::once(self.offset).chain(self.strides.iter().copied())
    }
}

/// How many operands an allocation must give for the symbols of its layout.
pub fn symbol_count(ty: Type) -> usize {
    match layout(ty).map(Attr::kind) {
        Some(AttrKind::AffineMap(map)) => map.symbols as usize,
        Some(AttrKind::Strided { strides, offset }) => {
            strides.iter().chain([offset]).filter(|&&entry| entry == DYNAMIC).count()
        }
        _ => 0,
    }
}

pub fn are_cast_compatible(from: Type, to: Type) -> bool {
    if from.element() != to.element() || memory_space(from) != memory_space(to) || !shapes_agree(from, to) {
        return false;
    }
    match (from.shape(), to.shape()) {
        (Some(shape), Some(_)) if layout(from) != layout(to) => {
            Strided::of(from).zip(Strided::of(to)).is_some_and(|(a, b)| {
                // The stride of a dimension of size one never matters.
                let sizes = std::iter::once(0).chain(shape.iter().copied());
                a.entries().zip(b.entries()).zip(sizes).all(|((a, b), size)| sizes_agree(a, b) || size == 1)
            })
        }
        (None, None) => false,
        _ => true,
    }
}
