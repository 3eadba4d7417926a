//! The complex dialect. Each op is computed on doubles, and its parts are rounded once.

use super::Table;
use crate::interpreter::models::{Complex, I, ONE, complex};
use crate::interpreter::{Datum, Element, OrMalformed, Outcome, Site};

pub static OPS: Table = &[
    ("complex.constant", |site| site.constant(site.attr("value")?)),
    ("complex.create", |site| site.kernel1(|_, parts| Ok(Datum::tuple(parts)))),
    ("complex.re", |site| part(site, 0)),
    ("complex.im", |site| part(site, 1)),
    ("complex.add", |site| function(site, |z, w| z + w)),
    ("complex.sub", |site| function(site, |z, w| z - w)),
    ("complex.mul", |site| function(site, |z, w| z * w)),
    ("complex.div", |site| function(site, |z, w| z / w)),
    ("complex.pow", |site| function(site, Complex::power)),
    ("complex.eq", |site| function(site, |z, w| real(z.re == w.re && z.im == w.im))),
    ("complex.neq", |site| function(site, |z, w| real(z.re != w.re || z.im != w.im))),
    ("complex.neg", |site| function(site, |z, _| -z)),
    ("complex.conj", |site| function(site, |z, _| z.conj())),
    ("complex.abs", |site| function(site, |z, _| real(z.abs()))),
    ("complex.angle", |site| function(site, |z, _| real(libm::atan2(z.im, z.re)))),
    ("complex.sign", |site| function(site, |z, _| if z.abs() == 0.0 { z } else { z / real(z.abs()) })),
    ("complex.exp", |site| function(site, |z, _| z.exp())),
    ("complex.expm1", |site| function(site, |z, _| z.exp_minus_one())),
    ("complex.log", |site| function(site, |z, _| z.ln())),
    ("complex.log1p", |site| function(site, |z, _| z.ln_of_one_plus())),
    ("complex.sqrt", |site| function(site, |z, _| z.sqrt())),
    ("complex.rsqrt", |site| function(site, |z, _| ONE / z.sqrt())),
    ("complex.sin", |site| function(site, |z, _| -I * (I * z).sinh())),
    ("complex.cos", |site| function(site, |z, _| (I * z).cosh())),
    ("complex.tan", |site| function(site, |z, _| -I * (I * z).tanh())),
    ("complex.tanh", |site| function(site, |z, _| z.tanh())),
];

fn real(value: impl Into<f64>) -> Complex {
    complex(value.into(), 0.0)
}

fn part(site: &mut Site, index: usize) -> Outcome<()> {
    site.kernel1(move |_, operands| match operands.first().or_malformed()? {
        Datum::Poison => Ok(Datum::Poison),
        number => number.fields()?.get(index).cloned().or_malformed(),
    })
}

/// A function of the first and the last operand. A result that is not complex is the real part.
fn function(site: &mut Site, compute: fn(Complex, Complex) -> Complex) -> Outcome<()> {
    let (from, to) = (Element::of(site.operand_type(0)?)?, Element::of(site.result_type(0)?)?);
    let read = move |number: &Datum| match number.fields().ok()? {
        [Datum::Bits(re), Datum::Bits(im)] => Some(complex(from.to_f64(*re), from.to_f64(*im))),
        _ => None,
    };
    site.kernel1(move |_, operands| {
        let (Some(z), Some(w)) = (read(&operands[0]), read(&operands[operands.len() - 1])) else {
            return Ok(Datum::Poison);
        };
        let Complex { re, im } = compute(z, w);
        let [re, im] = [re, im].map(|part| Datum::Bits(to.round(part)));
        Ok(if to.parts() == 2 { Datum::tuple(vec![re, im]) } else { re })
    })
}
