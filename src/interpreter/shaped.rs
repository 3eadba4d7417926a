//! Operands that may be tensors or memrefs, and the lists of sizes and offsets that ops on both have.

use super::code::Slot;
use super::layout::Layout;
use super::memref::size;
use super::{Datum, Machine, MemRef, OrMalformed, Outcome, Site, Strided, Tensor};
use crate::ir::{DYNAMIC, Type};
use smallvec::SmallVec;
use std::rc::Rc;

/// What elements are read from and written to, by their flat positions.
pub enum Container {
    /// Its own only element.
    Scalar(Datum),
    Tensor(Tensor),
    MemRef(Rc<MemRef>, Layout),
}

impl Container {
    pub fn new(datum: Datum) -> Outcome<Self> {
        Ok(match datum {
            Datum::MemRef(memref) => Self::MemRef(memref.clone(), memref.layout()),
            tensor => Self::Tensor(tensor.into_lanes()?),
        })
    }

    pub fn view(&self) -> Strided {
        match self {
            Self::Scalar(_) => Strided::dense(&[]),
            Self::Tensor(tensor) => Strided::dense(tensor.shape()),
            Self::MemRef(memref, _) => memref.view.clone(),
        }
    }

    /// The position must be one of the view's.
    #[inline]
    pub fn read(&self, machine: &Machine, position: i64) -> Outcome<Datum> {
        match self {
            Self::Scalar(value) => Ok(value.clone()),
            Self::Tensor(tensor) => Ok(tensor.get(position as usize)),
            Self::MemRef(memref, layout) => layout.load(&machine.memory, memref.address(position, layout)?),
        }
    }

    #[inline]
    pub fn write(&mut self, machine: &mut Machine, position: i64, value: &Datum) -> Outcome<()> {
        match self {
            Self::Scalar(old) => *old = value.clone(),
            Self::Tensor(tensor) => tensor.set(position as usize, value),
            Self::MemRef(memref, layout) => {
                layout.store(&mut machine.memory, memref.address(position, layout)?, value)?
            }
        }
        Ok(())
    }

    /// A destination that is a tensor gives the op a result.
    pub fn into_result(self) -> Option<Datum> {
        if let Self::Tensor(tensor) = self { Some(tensor.into()) } else { None }
    }
}

impl Machine<'_> {
    pub(super) fn destination(&mut self, datum: Datum) -> Outcome<Container> {
        if let Datum::Tensor(_) = datum { Ok(Container::Tensor(self.writable(datum)?)) } else { Container::new(datum) }
    }

    /// The contents of a tensor or a memref.
    pub(super) fn contents(&mut self, datum: &Datum) -> Outcome<Tensor> {
        let Datum::MemRef(memref) = datum else { return datum.lanes().cloned() };
        self.reserve(memref.element, &memref.view.sizes)?;
        self.read_memref(memref)
    }

    /// Gives a destination new contents, and the op its results.
    pub(super) fn overwrite(&mut self, destination: &Datum, contents: Tensor) -> Outcome<Vec<Datum>> {
        let Datum::MemRef(memref) = destination else { return Ok(vec![contents.into()]) };
        self.charge(contents.len() as u64)?;
        self.write_memref(memref, &contents).map(|()| Vec::new())
    }

    #[inline]
    pub(super) fn indices(&self, slots: &[Slot]) -> Outcome<SmallVec<[i64; 8]>> {
        let mut indices = SmallVec::new();
        for &slot in slots {
            indices.push(self.index(slot)?);
        }
        Ok(indices)
    }
}

pub fn shape_of(datum: &Datum) -> Outcome<&[usize]> {
    if let Datum::MemRef(memref) = datum { Ok(&memref.view.sizes) } else { Ok(datum.lanes()?.shape()) }
}

pub fn indices(operands: &[Datum]) -> Outcome<Vec<i64>> {
    operands.iter().map(|operand| Ok(operand.bits()? as i64)).collect()
}

/// Integers that an op states, with an operand in place of each `DYNAMIC`.
pub struct Mixed {
    pub stated: Vec<i64>,
    first_operand: usize,
}

impl Mixed {
    pub fn resolve(&self, operands: &[Datum]) -> Outcome<Vec<i64>> {
        let mut dynamic = operands.iter().skip(self.first_operand);
        let resolve = |&stated: &i64| {
            if stated == DYNAMIC { Ok(dynamic.next().or_malformed()?.bits()? as i64) } else { Ok(stated) }
        };
        self.stated.iter().map(resolve).collect()
    }

    pub fn sizes(&self, operands: &[Datum]) -> Outcome<Vec<usize>> {
        self.resolve(operands)?.into_iter().map(size).collect()
    }
}

/// The offsets, sizes and strides of a slice or a subview.
pub struct Slice {
    pub offsets: Mixed,
    pub sizes: Mixed,
    pub strides: Mixed,
}

impl Slice {
    pub fn of(&self, whole: &Strided, operands: &[Datum]) -> Outcome<Strided> {
        whole.slice(&self.offsets.resolve(operands)?, &self.sizes.sizes(operands)?, &self.strides.resolve(operands)?)
    }

    /// The dimensions that the slice's type keeps; the others have the size 1.
    pub fn kept_axes(&self, ty: Type) -> Outcome<Vec<usize>> {
        let mut wanted = ty.shape().or_malformed()?.iter().peekable();
        let mut kept = Vec::new();
        for (axis, size) in self.sizes.stated.iter().enumerate() {
            if wanted.next_if_eq(&size).is_some() { kept.push(axis) } else { (*size == 1).or_malformed()? }
        }
        wanted.next().is_none().then_some(kept).or_malformed()
    }
}

impl Site<'_> {
    pub(super) fn mixed(&self, attr: &str, group: &str) -> Outcome<Mixed> {
        Ok(Mixed { stated: self.ints(attr)?, first_operand: self.group(group)?.start })
    }

    /// The shape of the result, whose `?` sizes are the operands from one on.
    pub(super) fn mixed_shape(&self, first_operand: usize) -> Outcome<Mixed> {
        Ok(Mixed { stated: self.result_type(0)?.shape().or_malformed()?.to_vec(), first_operand })
    }

    pub(super) fn slice(&self) -> Outcome<Slice> {
        Ok(Slice {
            offsets: self.mixed("static_offsets", "offsets")?,
            sizes: self.mixed("static_sizes", "sizes")?,
            strides: self.mixed("static_strides", "strides")?,
        })
    }

    /// The groups of dimensions that `collapse_shape` joins and `expand_shape` makes, as the number in each.
    pub(super) fn reassociation(&self) -> Outcome<Vec<usize>> {
        let groups = self.attr("reassociation")?.as_array().or_malformed()?;
        groups.iter().map(|group| Ok(group.as_array().or_malformed()?.len())).collect()
    }
}
