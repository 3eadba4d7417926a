//! Arithmetic on the bits of scalars, and its use on each element of a vector or a tensor.

pub mod casts;
pub mod floats;
pub mod ints;

use super::code::{Instr, Slot};
use super::memref::same_shape;
use super::{Datum, Element, Machine, OrMalformed, Outcome, Site, trap};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Poison,
    ZeroDivisor,
    DivisionOverflows,
}

pub type Computed = Result<u64, Fault>;

pub type Scalar = fn(&Format, u64, u64, u64) -> Computed;

pub const NO_SIGNED_WRAP: u8 = 1;
pub const NO_UNSIGNED_WRAP: u8 = 2;
/// `exact`, `disjoint`, `nneg`, or an intrinsic's `is_…_poison`: no op has two of them.
pub const PROMISE: u8 = 4;
pub const NO_NANS: u8 = 8;
pub const NO_INFINITIES: u8 = 16;
/// A second operand that is poison might be zero, and so traps.
pub const DIVIDES: u8 = 32;

/// All that a scalar function knows of its op.
#[derive(Clone, Copy)]
pub struct Format {
    /// Of the first operand.
    pub from: Element,
    pub to: Element,
    pub flags: u8,
    /// A predicate, a rounding mode, or the width of a second operand.
    pub mode: u8,
    /// The bits of a word that the first operand, and the result, leave unused.
    unused: [u8; 2],
}

impl Format {
    pub fn new(from: Element, to: Element) -> Self {
        Self { from, to, flags: 0, mode: 0, unused: [from, to].map(|element| 64 - element.width() as u8) }
    }

    pub fn with_mode(self, mode: u8) -> Self {
        Self { mode, ..self }
    }

    #[inline(always)]
    pub fn width(&self) -> u32 {
        64 - self.unused[0] as u32
    }

    #[inline(always)]
    pub fn signed(&self, operand: u64) -> i64 {
        (operand << self.unused[0]) as i64 >> self.unused[0]
    }

    #[inline(always)]
    pub fn wrap(&self, result: u64) -> u64 {
        result & u64::MAX >> self.unused[1]
    }

    #[inline(always)]
    pub fn has(&self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    #[cold]
    pub fn fail(&self, fault: Fault, a: u64, b: u64) -> Outcome<Datum> {
        let [a, b] = [a, b].map(|bits| self.from.show(bits));
        match fault {
            Fault::Poison => Ok(Datum::Poison),
            Fault::ZeroDivisor => Err(trap(format_args!("divides {a} by zero"))),
            Fault::DivisionOverflows => Err(trap(format_args!("divides {a} by {b}, which overflows {}", self.from))),
        }
    }

    /// The result if some operand is poison.
    #[cold]
    pub fn poisoned(&self, second: &Datum) -> Outcome<Datum> {
        match second {
            Datum::Bits(0) if self.has(DIVIDES) => Err(trap("divides poison by zero")),
            Datum::Poison if self.has(DIVIDES) => Err(trap("divides by a value that is poison or was never written")),
            _ => Ok(Datum::Poison),
        }
    }

    #[inline]
    pub fn apply(&self, function: Scalar, a: &Datum, b: &Datum, c: &Datum) -> Outcome<Datum> {
        let (&Datum::Bits(x), &Datum::Bits(y), &Datum::Bits(z)) = (a, b, c) else { return self.poisoned(b) };
        function(self, x, y, z).map(Datum::Bits).or_else(|fault| self.fail(fault, x, y))
    }
}

/// An element of a tensor, or a scalar that stands for all.
#[inline]
pub fn lane(datum: &Datum, index: usize) -> Datum {
    if let Datum::Tensor(tensor) = datum { tensor.get(index) } else { datum.clone() }
}

impl Machine<'_> {
    /// Makes each element from the position alone. The operands that are tensors must have one shape; with none, the
    /// result is a scalar.
    pub(in crate::interpreter) fn map_lanes(
        &mut self,
        element: Element,
        operands: &[Datum],
        make: impl Fn(usize) -> Outcome<Datum>,
    ) -> Outcome<Datum> {
        let mut tensors = operands.iter().filter_map(|operand| operand.lanes().ok());
        let Some(first) = tensors.next() else { return make(0) };
        tensors.try_for_each(|other| same_shape(first.shape(), other.shape()))?;
        let mut result = self.zeros(element, first.shape())?;
        for index in 0..result.len() {
            result.set(index, &make(index)?);
        }
        Ok(result.into())
    }
}

impl Site<'_> {
    /// The types and flags of an op with an operand and a result.
    pub(in crate::interpreter) fn format(&self) -> Outcome<Format> {
        let mut format = Format::new(Element::of(self.operand_type(0)?)?, Element::of(self.result_type(0)?)?);
        (format.from.parts() == 1 && format.to.parts() == 1).or_malformed()?;
        for &(name, value) in self.ir.attrs(self.op).entries() {
            let bits = || super::site::case_number(value).unwrap_or(0) as u8;
            format.flags |= match name.as_str() {
                "overflowFlags" => bits() & 3,
                "fastmath" => (bits() >> 1 & 3) * NO_NANS,
                "fastmathFlags" => (bits() & 3) * NO_NANS,
                "isExact" | "isDisjoint" | "nonNeg" => PROMISE,
                "is_zero_poison" | "is_int_min_poison" => (bits() & 1) * PROMISE,
                _ => 0,
            };
        }
        Ok(format)
    }

    /// Compiles the op as a function of its operands, or of each of their elements.
    pub(in crate::interpreter) fn scalar(&mut self, function: Scalar) -> Outcome<()> {
        self.scalar_with(function, self.format()?)
    }

    pub(in crate::interpreter) fn scalar_with(&mut self, function: Scalar, format: Format) -> Outcome<()> {
        let count = self.ir.operand_count(self.op);
        (1..=3).contains(&count).or_malformed()?;
        let picks = [0, 1, 2].map(|index| if index < count { index } else { 0 });
        if !self.result_type(0)?.is_shaped() {
            let (slots, to) = (self.operand_slots(0..count)?, self.result()?);
            self.emit(Instr::Scalar { function, format, operands: picks.map(|index| slots[index]), to });
            return Ok(());
        }
        self.kernel1(move |machine, operands| {
            machine.map_lanes(format.to, &operands, |index| {
                let [a, b, c] = picks.map(|pick| lane(&operands[pick], index));
                format.apply(function, &a, &b, &c)
            })
        })
    }

    /// One instruction of a longer expansion.
    pub(in crate::interpreter) fn compute(&mut self, function: Scalar, format: Format, [a, b]: [Slot; 2], to: Slot) {
        self.emit(Instr::Scalar { function, format, operands: [a, b, a], to });
    }
}
