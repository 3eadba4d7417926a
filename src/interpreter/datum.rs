//! What an SSA value holds during a run.

use super::stop::malformed;
use super::{MemRef, Outcome, Tensor, cannot_run, trap};
use crate::ir::{Int, Op};
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub enum Datum {
    /// A scalar that is poison, or was never written. A tensor marks such elements one by one.
    #[default]
    Poison,
    /// An integer, index, float or pointer; its type says which.
    Bits(u64),
    /// An integer of more than 64 bits.
    Wide(Rc<Int>),
    /// A tensor or a vector.
    Tensor(Rc<Tensor>),
    MemRef(Rc<MemRef>),
    /// A tuple, an LLVM struct or array, or the parts of a complex number.
    Tuple(Rc<Vec<Datum>>),
    Token,
    Function(Op),
}

impl Datum {
    pub fn tuple(fields: Vec<Datum>) -> Self {
        Self::Tuple(Rc::new(fields))
    }

    #[cold]
    fn misfit<T>(&self) -> Outcome<T> {
        Err(if let Self::Poison = self {
            trap("depends on a value that is poison or was never written")
        } else {
            malformed()
        })
    }

    /// For a scalar that decides what the op does, so that poison traps.
    #[inline]
    pub fn bits(&self) -> Outcome<u64> {
        if let Self::Bits(bits) = self { Ok(*bits) } else { self.misfit() }
    }

    /// For kernels that do not track poison.
    pub fn tensor(&self) -> Outcome<&Tensor> {
        let tensor = self.lanes()?;
        if tensor.has_poison() {
            Err(cannot_run("reads elements that are poison or were never written"))
        } else {
            Ok(tensor)
        }
    }

    /// A tensor or a vector whose elements may be poison.
    #[inline]
    pub fn lanes(&self) -> Outcome<&Tensor> {
        if let Self::Tensor(tensor) = self { Ok(tensor) } else { self.misfit() }
    }

    pub fn into_lanes(self) -> Outcome<Tensor> {
        if let Self::Tensor(tensor) = self { Ok(Rc::unwrap_or_clone(tensor)) } else { self.misfit() }
    }

    #[inline]
    pub fn memref(&self) -> Outcome<&MemRef> {
        if let Self::MemRef(memref) = self { Ok(memref) } else { self.misfit() }
    }

    pub fn fields(&self) -> Outcome<&[Datum]> {
        if let Self::Tuple(fields) = self { Ok(fields) } else { self.misfit() }
    }
}

impl From<Tensor> for Datum {
    fn from(tensor: Tensor) -> Self {
        Self::Tensor(Rc::new(tensor))
    }
}

impl From<MemRef> for Datum {
    fn from(memref: MemRef) -> Self {
        Self::MemRef(Rc::new(memref))
    }
}
