//! The ways in which reductions and atomic updates combine two numbers.

use crate::interpreter::scalar::{Format, Scalar, floats, ints};
use crate::interpreter::{Datum, Element, OrMalformed, Outcome, cannot_run};

#[derive(Clone, Copy)]
pub struct Combiner {
    function: Scalar,
    format: Format,
}

/// The number that changes nothing: for integers, from the sign bit.
#[derive(Clone, Copy)]
enum Neutral {
    Float(f64),
    Int(fn(u64) -> u64),
    None,
}

/// In the order of arith's `AtomicRMWKind`.
static ARITH_KINDS: [(Scalar, Neutral); 16] = [
    (floats::add, Neutral::Float(0.0)),
    (ints::add, Neutral::Int(|_| 0)),
    (ints::and, Neutral::Int(|_| !0)),
    (|_, _, b, _| Ok(b), Neutral::None),
    (floats::maximum, Neutral::Float(f64::NEG_INFINITY)),
    (floats::max_number, Neutral::Float(f64::NAN)),
    (ints::max_signed, Neutral::Int(|sign| sign)),
    (ints::max_unsigned, Neutral::Int(|_| 0)),
    (floats::minimum, Neutral::Float(f64::INFINITY)),
    (floats::min_number, Neutral::Float(f64::NAN)),
    (ints::min_signed, Neutral::Int(|sign| sign - 1)),
    (ints::min_unsigned, Neutral::Int(|_| !0)),
    (floats::mul, Neutral::Float(1.0)),
    (ints::mul, Neutral::Int(|_| 1)),
    (ints::or, Neutral::Int(|_| 0)),
    (ints::xor, Neutral::Int(|_| 0)),
];

pub const VECTOR_ADD: i64 = 0;
pub const VECTOR_MUL: i64 = 1;

impl Combiner {
    pub fn new(function: Scalar, element: Element) -> Outcome<Self> {
        (element.parts() == 1).or_malformed()?;
        Ok(Self { function, format: Format::new(element, element) })
    }

    /// With its neutral number, or else poison.
    pub fn of_arith_kind(kind: i64, element: Element) -> Outcome<(Self, Datum)> {
        let &(function, neutral) = ARITH_KINDS.get(kind as usize).or_malformed()?;
        let neutral = match neutral {
            Neutral::Float(value) => Datum::Bits(element.round(value)),
            Neutral::Int(from_sign) => Datum::Bits(element.wrap(from_sign(1 << (element.width() - 1)) as i64)),
            Neutral::None => Datum::Poison,
        };
        Ok((Self::new(function, element)?, neutral))
    }

    /// By the number of vector's `CombiningKind`.
    pub fn of_vector_kind(kind: i64, element: Element) -> Outcome<(Self, Datum)> {
        let [add, mul] = if element.is_float() { [0, 12] } else { [1, 13] };
        Self::of_arith_kind(
            *[add, mul, 11, 10, 9, 7, 6, 5, 2, 14, 15, 8, 4].get(kind as usize).or_malformed()?,
            element,
        )
    }

    /// By the name of LLVM's `AtomicBinOp`.
    pub fn of_llvm_kind(name: &str, element: Element) -> Outcome<Self> {
        const KINDS: &[(&str, Scalar)] = &[
            ("xchg", |_, _, b, _| Ok(b)),
            ("add", ints::add),
            ("sub", ints::sub),
            ("_and", ints::and),
            ("nand", |f, a, b, _| Ok(f.wrap(!(a & b)))),
            ("_or", ints::or),
            ("_xor", ints::xor),
            ("max", ints::max_signed),
            ("min", ints::min_signed),
            ("umax", ints::max_unsigned),
            ("umin", ints::min_unsigned),
            ("fadd", floats::add),
            ("fsub", floats::sub),
            ("fmax", floats::max_number),
            ("fmin", floats::min_number),
            ("fmaximum", floats::maximum),
            ("fminimum", floats::minimum),
        ];
        let kind =
            KINDS.iter().find(|kind| kind.0 == name).ok_or_else(|| cannot_run(format_args!("updates by {name}")))?;
        Self::new(kind.1, element)
    }

    #[inline]
    pub fn apply(&self, a: &Datum, b: &Datum) -> Outcome<Datum> {
        self.format.apply(self.function, a, b, b)
    }
}
