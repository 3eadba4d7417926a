//! Complex numbers in double precision. The functions come from `libm`, so they give the same bits on every host.

use crate::interpreter::{Element, Machine, Outcome, Tensor};
use std::ops::{Add, Div, Mul, Neg, Sub};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Complex {
    pub re: f64,
    pub im: f64,
}

pub const fn complex(re: f64, im: f64) -> Complex {
    Complex { re, im }
}

pub const ONE: Complex = complex(1.0, 0.0);
pub const I: Complex = complex(0.0, 1.0);

impl Complex {
    /// An element of a tensor of any type.
    pub fn at(tensor: &Tensor, index: usize) -> Self {
        match tensor.element() {
            Element::Complex(_) => complex(tensor.f64_at(2 * index), tensor.f64_at(2 * index + 1)),
            _ => complex(tensor.f64_at(index), 0.0),
        }
    }

    pub fn polar(length: f64, angle: f64) -> Self {
        complex(length * libm::cos(angle), if angle == 0.0 { angle } else { length * libm::sin(angle) })
    }

    pub fn abs(self) -> f64 {
        libm::hypot(self.re, self.im)
    }

    pub fn conj(self) -> Self {
        complex(self.re, -self.im)
    }

    pub fn scaled(self, factor: f64) -> Self {
        complex(self.re * factor, self.im * factor)
    }

    pub fn exp(self) -> Self {
        Self::polar(libm::exp(self.re), self.im)
    }

    pub fn exp_minus_one(self) -> Self {
        let half_sine = libm::sin(self.im / 2.0);
        complex(libm::expm1(self.re) * libm::cos(self.im) - 2.0 * half_sine * half_sine, self.exp().im)
    }

    pub fn ln(self) -> Self {
        complex(libm::log(self.abs()), libm::atan2(self.im, self.re))
    }

    pub fn ln_of_one_plus(self) -> Self {
        let Self { re, im } = self;
        let plain = complex(1.0 + re, im).ln();
        if self.abs() < 0.5 { complex(libm::log1p(re * (2.0 + re) + im * im) / 2.0, plain.im) } else { plain }
    }

    pub fn sqrt(self) -> Self {
        if self.im.is_infinite() || self == Self::default() {
            return complex(self.im.abs(), self.im);
        }
        let larger = libm::sqrt(self.abs() / 2.0 + self.re.abs() / 2.0);
        let smaller = self.im.abs() / (2.0 * larger);
        let (re, im) = if self.re >= 0.0 { (larger, smaller) } else { (smaller, larger) };
        complex(re, im.copysign(self.im))
    }

    pub fn power(self, exponent: Self) -> Self {
        match (self == Self::default(), exponent == Self::default()) {
            (_, true) => ONE,
            (true, _) if exponent.re > 0.0 => self,
            _ => (self.ln() * exponent).exp(),
        }
    }

    pub fn sinh(self) -> Self {
        complex(libm::sinh(self.re) * libm::cos(self.im), libm::cosh(self.re) * libm::sin(self.im))
    }

    pub fn cosh(self) -> Self {
        complex(libm::cosh(self.re) * libm::cos(self.im), libm::sinh(self.re) * libm::sin(self.im))
    }

    /// Kahan's formula, which puts the branch cuts where the signs of zeros say.
    pub fn asin(self) -> Self {
        let (below, above) = (complex(1.0 - self.re, -self.im).sqrt(), complex(1.0 + self.re, self.im).sqrt());
        complex(libm::atan2(self.re, (below * above).re), libm::asinh((below.conj() * above).im))
    }

    pub fn acosh(self) -> Self {
        let (below, above) = (complex(self.re - 1.0, self.im).sqrt(), complex(self.re + 1.0, self.im).sqrt());
        complex(libm::asinh((below.conj() * above).re), 2.0 * libm::atan2(below.im, above.re))
    }

    pub fn atanh(self) -> Self {
        (self.ln_of_one_plus() - (-self).ln_of_one_plus()).scaled(0.5)
    }

    /// Exchanging the parts turns an odd circular function into its hyperbolic one, and back.
    pub fn mirrored(self) -> Self {
        complex(self.im, self.re)
    }

    pub fn tanh(self) -> Self {
        // Further out the hyperbolic functions overflow, and their quotient is 1 to the last bit.
        if self.re.abs() > 300.0 { complex(self.re.signum(), 0.0) } else { self.sinh() / self.cosh() }
    }
}

impl Add for Complex {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        complex(self.re + other.re, self.im + other.im)
    }
}

impl Sub for Complex {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        complex(self.re - other.re, self.im - other.im)
    }
}

impl Neg for Complex {
    type Output = Self;

    fn neg(self) -> Self {
        complex(-self.re, -self.im)
    }
}

impl Mul for Complex {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        complex(self.re * other.re - self.im * other.im, self.re * other.im + self.im * other.re)
    }
}

/// Smith's method, which squares nothing and so does not overflow early.
impl Div for Complex {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        if other.im == 0.0 {
            return complex(self.re / other.re, self.im / other.re);
        }
        let turn = |it: Self| if other.re.abs() >= other.im.abs() { it } else { complex(it.im, -it.re) };
        let (above, below) = (turn(self), turn(other));
        let ratio = below.im / below.re;
        let scale = below.re + below.im * ratio;
        complex((above.re + above.im * ratio) / scale, (above.im - above.re * ratio) / scale)
    }
}

/// All elements of a tensor of any type.
pub fn widen(machine: &mut Machine, tensor: &Tensor) -> Outcome<Vec<Complex>> {
    let count = machine.reserve(Element::Complex(crate::ir::FloatKind::F64), tensor.shape())?;
    Ok((0..count).map(|index| Complex::at(tensor, index)).collect())
}

/// A real element type takes the real parts.
pub fn rounded(element: Element, shape: &[usize], values: &[Complex]) -> Tensor {
    let scalars = values.iter().flat_map(|value| [value.re, value.im].into_iter().take(element.parts()));
    Tensor::from_bits(element, shape, scalars.map(|scalar| element.part().round(scalar)))
}
