//! A memref: a strided view of an allocation.

use super::layout::Layout;
use super::memory::{Origin, displaced};
use super::site::static_shape;
use super::strided::count;
use super::{Datum, Element, Machine, OrMalformed, Outcome, Strided, Tensor, cannot_run, trap};
use crate::ir::{AffineExpr, AffineKind, AffineOp, AttrKind, DYNAMIC, Type, TypeKind};

#[derive(Clone, Debug)]
pub struct MemRef {
    /// What is freed.
    pub allocated: u64,
    /// Where the view's positions count from.
    pub aligned: u64,
    pub view: Strided,
    pub element: Element,
    /// The shape of an element that is a vector.
    pub lanes: Vec<usize>,
}

/// The scalar type of a memref's elements, and their shape if they are vectors.
pub fn elements_of(ty: Type) -> Outcome<(Element, Vec<usize>)> {
    let element = ty.element_or_self();
    (!element.is_shaped() || element.rank() > Some(0) && element.is_vector()).or_malformed()?;
    Ok((Element::of(element)?, if element.is_vector() { static_shape(element)? } else { Vec::new() }))
}

/// The offset and the strides that a type states, any of them `DYNAMIC`. `None` for the identity layout.
pub fn stated_layout(ty: Type) -> Outcome<Option<(i64, Vec<i64>)>> {
    let TypeKind::MemRef { layout: Some(layout), shape: Some(shape), .. } = ty.kind() else { return Ok(None) };
    let found = match layout.kind() {
        AttrKind::Strided { strides, offset } if strides.len() == shape.len() => Some((*offset, strides.to_vec())),
        AttrKind::AffineMap(map) if map.results.len() == 1 => linear_terms(map.results[0], shape.len()),
        _ => None,
    };
    found.map(Some).ok_or_else(|| cannot_run(format_args!("works on {ty}, whose layout is not strided")))
}

/// The constant and the factor of each dimension, if the expression is linear. What depends on a symbol is `DYNAMIC`.
pub fn linear_terms(expr: AffineExpr, dims: usize) -> Option<(i64, Vec<i64>)> {
    let mut terms = vec![0; dims + 1];
    add_terms(expr, 1, &mut terms).map(|()| (terms.remove(0), terms))
}

/// Adds `factor` times the expression to a constant and the coefficient of each dimension.
fn add_terms(expr: AffineExpr, factor: i64, terms: &mut [i64]) -> Option<()> {
    let times = |a: i64, b: i64| if a == DYNAMIC || b == DYNAMIC { DYNAMIC } else { a.wrapping_mul(b) };
    let (term, value) = match expr.kind() {
        AffineKind::Dim(axis) => (terms.get_mut(axis as usize + 1)?, factor),
        AffineKind::Symbol(_) => (&mut terms[0], DYNAMIC),
        AffineKind::Constant(value) => (&mut terms[0], times(value, factor)),
        AffineKind::Binary(AffineOp::Add, lhs, rhs) => {
            return add_terms(lhs, factor, terms).and(add_terms(rhs, factor, terms));
        }
        AffineKind::Binary(AffineOp::Mul, lhs, rhs) if !rhs.has_dims() => {
            return add_terms(lhs, times(factor, rhs.as_constant().unwrap_or(DYNAMIC)), terms);
        }
        AffineKind::Binary(..) => return None,
    };
    *term = if *term == DYNAMIC || value == DYNAMIC { DYNAMIC } else { term.wrapping_add(value) };
    Some(())
}

/// A size, which traps if it is negative.
pub fn size(value: i64) -> Outcome<usize> {
    if value < 0 {
        return Err(trap(format_args!("has a size of {value}")));
    }
    Ok(usize::try_from(value).unwrap_or(usize::MAX))
}

impl MemRef {
    pub fn layout(&self) -> Layout {
        Layout::of_lanes(self.element, &self.lanes)
    }

    #[inline]
    pub fn address(&self, position: i64, layout: &Layout) -> Outcome<u64> {
        self.address_by(position, layout.size)
    }

    #[inline]
    pub fn address_by(&self, position: i64, element_bytes: u64) -> Outcome<u64> {
        let address = position.checked_mul(element_bytes as i64).and_then(|bytes| displaced(self.aligned, bytes));
        address.ok_or_else(|| trap(format_args!("is out of bounds: element {position} of its allocation")))
    }

    pub fn with_view(&self, view: Strided) -> Self {
        Self { view, lanes: self.lanes.clone(), ..*self }
    }

    /// The struct that stands for it in the LLVM dialect.
    pub fn descriptor(&self) -> Datum {
        let mut fields = [self.allocated, self.aligned, self.view.offset as u64].map(Datum::Bits).to_vec();
        if !self.view.sizes.is_empty() {
            fields.push(Datum::tuple(self.view.sizes.iter().map(|&size| Datum::Bits(size as u64)).collect()));
            fields.push(Datum::tuple(self.view.strides.iter().map(|&stride| Datum::Bits(stride as u64)).collect()));
        }
        Datum::tuple(fields)
    }

    pub fn from_descriptor(descriptor: &Datum, element: Element) -> Outcome<Self> {
        let (head, lists) = descriptor.fields()?.split_at_checked(3).or_malformed()?;
        let list = |index: usize| match lists.get(index) {
            Some(list) => list.fields()?.iter().map(|item| Ok(item.bits()? as i64)).collect(),
            None => Outcome::Ok(Vec::new()),
        };
        let (sizes, strides) = (list(0)?.into_iter().map(size).collect::<Outcome<Vec<_>>>()?, list(1)?);
        (sizes.len() == strides.len()).or_malformed()?;
        let view = Strided { offset: head[2].bits()? as i64, sizes, strides };
        Ok(Self { allocated: head[0].bits().unwrap_or(0), aligned: head[1].bits()?, view, element, lanes: Vec::new() })
    }
}

impl Machine<'_> {
    /// A new allocation of a memref type. Where its layout leaves a choice, that is dense.
    pub(super) fn allocate_memref(&mut self, ty: Type, sizes: &[usize], origin: Origin) -> Outcome<MemRef> {
        let (element, lanes) = elements_of(ty)?;
        let mut view = Strided::dense(sizes);
        let mut extent = count(sizes) as u64;
        if let Some((offset, strides)) = stated_layout(ty)? {
            (strides.len() == sizes.len()).or_malformed()?;
            view.offset = if offset == DYNAMIC { 0 } else { offset };
            extent = 1;
            for axis in (0..sizes.len()).rev() {
                view.strides[axis] = if strides[axis] == DYNAMIC { extent as i64 } else { strides[axis] };
                let reach = (view.strides[axis] as u64).saturating_mul(sizes[axis].saturating_sub(1) as u64);
                extent = extent.saturating_add(reach);
            }
            extent = extent.saturating_add(view.offset as u64);
        }
        let address = self.allocate(extent.saturating_mul(Layout::of_lanes(element, &lanes).size), origin)?;
        Ok(MemRef { allocated: address, aligned: address, view, element, lanes })
    }

    /// A dense allocation on the heap that holds the tensor.
    pub fn new_memref(&mut self, tensor: &Tensor) -> Outcome<MemRef> {
        let (element, view) = (tensor.element(), Strided::dense(tensor.shape()));
        let address = self.allocate(tensor.len() as u64 * element.bytes() as u64, Origin::Heap)?;
        let memref = MemRef { allocated: address, aligned: address, view, element, lanes: Vec::new() };
        self.write_memref(&memref, tensor)?;
        Ok(memref)
    }

    /// The dimensions of vector elements follow the memref's own.
    pub fn read_memref(&self, memref: &MemRef) -> Outcome<Tensor> {
        let (shape, layout) = ([&memref.view.sizes[..], &memref.lanes].concat(), memref.layout());
        self.make_room((count(&shape) as u64).saturating_mul(memref.element.bytes() as u64))?;
        let (mut tensor, lanes) = (Tensor::zeros(memref.element, &shape), count(&memref.lanes));
        for (index, position) in memref.view.positions().enumerate() {
            match layout.load(&self.memory, memref.address(position as isize as i64, &layout)?)? {
                Datum::Tensor(vector) => {
                    (0..lanes).for_each(|lane| tensor.copy_element(index * lanes + lane, &vector, lane))
                }
                scalar => tensor.set(index, &scalar),
            }
        }
        Ok(tensor)
    }

    pub(super) fn write_memref(&mut self, memref: &MemRef, tensor: &Tensor) -> Outcome<()> {
        let (shape, layout) = ([&memref.view.sizes[..], &memref.lanes].concat(), memref.layout());
        same_shape(tensor.shape(), &shape)?;
        let lanes = count(&memref.lanes);
        for (index, position) in memref.view.positions().enumerate() {
            let value = match memref.lanes[..] {
                [] => tensor.get(index),
                _ => tensor.select(&memref.lanes, index * lanes..(index + 1) * lanes).into(),
            };
            layout.store(&mut self.memory, memref.address(position as isize as i64, &layout)?, &value)?;
        }
        Ok(())
    }
}

pub fn same_shape(first: &[usize], second: &[usize]) -> Outcome<()> {
    if first == second {
        return Ok(());
    }
    let [first, second] = [first, second].map(super::strided::show_shape);
    Err(trap(format_args!("needs equal shapes, and has {first} and {second}")))
}
