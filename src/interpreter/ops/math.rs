//! The math dialect, with the LLVM intrinsics and the functions of libm that mean the same.

use super::arith::{two_results, with_mode};
use super::{BY_NAME, Prepare, Table};
use crate::interpreter::scalar::{Scalar, floats, ints};
use crate::interpreter::{Element, Outcome, Site};

macro_rules! real {
    ($function:expr) => {
        |site| site.scalar(|f, a, _, _| floats::unary(f, a, $function))
    };
}

/// The functions of one number that libm has under the same name.
pub static FUNCTIONS: Table = &[
    ("math.acos llvm.intr.acos", real!(libm::acos)),
    ("math.acosh", real!(libm::acosh)),
    ("math.asin llvm.intr.asin", real!(libm::asin)),
    ("math.asinh", real!(libm::asinh)),
    ("math.atan llvm.intr.atan", real!(libm::atan)),
    ("math.atanh", real!(libm::atanh)),
    ("math.cbrt", real!(libm::cbrt)),
    ("math.ceil llvm.intr.ceil", real!(libm::ceil)),
    ("math.cos llvm.intr.cos", real!(libm::cos)),
    ("math.cosh llvm.intr.cosh", real!(libm::cosh)),
    ("math.erf", real!(libm::erf)),
    ("math.erfc", real!(libm::erfc)),
    ("math.exp llvm.intr.exp", real!(libm::exp)),
    ("math.exp2 llvm.intr.exp2", real!(libm::exp2)),
    ("math.expm1", real!(libm::expm1)),
    ("math.floor llvm.intr.floor", real!(libm::floor)),
    ("math.log llvm.intr.log", real!(libm::log)),
    ("math.log10 llvm.intr.log10", real!(libm::log10)),
    ("math.log1p", real!(libm::log1p)),
    ("math.log2 llvm.intr.log2", real!(libm::log2)),
    ("math.round llvm.intr.round", real!(libm::round)),
    ("math.sin llvm.intr.sin", real!(libm::sin)),
    ("math.sinh llvm.intr.sinh", real!(libm::sinh)),
    ("math.sqrt llvm.intr.sqrt", real!(libm::sqrt)),
    ("math.tan llvm.intr.tan", real!(libm::tan)),
    ("math.tanh llvm.intr.tanh", real!(libm::tanh)),
    ("math.trunc llvm.intr.trunc", real!(libm::trunc)),
];

pub static OPS: Table = &[
    ("llvm.intr.exp10", real!(libm::exp10)),
    ("math.roundeven llvm.intr.roundeven llvm.intr.rint llvm.intr.nearbyint", real!(libm::rint)),
    ("math.rsqrt", real!(|x| 1.0 / libm::sqrt(x))),
    ("math.absf llvm.intr.fabs", |site| site.scalar(floats::abs)),
    ("math.copysign llvm.intr.copysign", |site| site.scalar(floats::copy_sign)),
    ("math.atan2 llvm.intr.atan2", |site| site.scalar(|f, a, b, _| floats::binary(f, a, b, libm::atan2))),
    ("math.powf llvm.intr.pow", |site| site.scalar(|f, a, b, _| floats::binary(f, a, b, libm::pow))),
    ("math.fma vector.fma llvm.intr.fma llvm.intr.fmuladd", |site| site.scalar(floats::fused_multiply_add)),
    ("math.fpowi llvm.intr.powi", |site| {
        with_integer(site, |f, a, b, _| floats::with_integer(f, a, b, |x, n| libm::pow(x, n as f64)))
    }),
    ("llvm.intr.ldexp", |site| {
        with_integer(site, |f, a, b, _| {
            floats::with_integer(f, a, b, |x, n| libm::ldexp(x, n.clamp(-9999, 9999) as i32))
        })
    }),
    ("math.clampf", |site| site.scalar(|f, a, low, high| floats::maximum(f, floats::minimum(f, a, high, 0)?, low, 0))),
    ("math.sincos", |site| {
        two_results(site, [|f, a, _, _| floats::unary(f, a, libm::sin), |f, a, _, _| floats::unary(f, a, libm::cos)])
    }),
    ("math.isnan", |site| site.scalar(|f, a, _, _| Ok(f.from.to_f64(a).is_nan().into()))),
    ("math.isinf", |site| site.scalar(|f, a, _, _| Ok(f.from.to_f64(a).is_infinite().into()))),
    ("math.isfinite", |site| site.scalar(|f, a, _, _| Ok(f.from.to_f64(a).is_finite().into()))),
    ("math.isnormal", |site| site.scalar(floats::is_normal)),
    ("math.absi llvm.intr.abs", |site| site.scalar(ints::abs)),
    ("math.ctlz llvm.intr.ctlz", |site| site.scalar(ints::leading_zeros)),
    ("math.cttz llvm.intr.cttz", |site| site.scalar(ints::trailing_zeros)),
    ("math.ctpop llvm.intr.ctpop", |site| site.scalar(|f, a, _, _| Ok(f.wrap(a.count_ones().into())))),
    ("math.ipowi", |site| site.scalar(ints::power)),
];

fn with_integer(site: &mut Site, function: Scalar) -> Outcome<()> {
    with_mode(site, function, Element::of(site.operand_type(1)?)?.width().into())
}

/// The functions of libm that are named unlike their ops, and the number of arguments of those that take several.
const LIBM: &[(&str, &str, usize)] = &[
    ("fabs", "math.absf", 1),
    ("roundeven", "math.roundeven", 1),
    ("rint", "math.roundeven", 1),
    ("nearbyint", "math.roundeven", 1),
    ("exp10", "llvm.intr.exp10", 1),
    ("pow", "math.powf", 2),
    ("atan2", "math.atan2", 2),
    ("copysign", "math.copysign", 2),
    ("fmod", "arith.remf", 2),
    ("fmax", "arith.maxnumf", 2),
    ("fmin", "arith.minnumf", 2),
    ("fma", "math.fma", 3),
];

/// A function of libm, if the call has its types: `exp` on `f64`, `expf` on `f32`.
pub fn find_libm(site: &Site, name: &str) -> Option<Prepare> {
    let ty = site.result_type(0).ok()?;
    let name = match Element::of(ty).ok()? {
        Element::F32 => name.strip_suffix('f')?,
        Element::F64 => name,
        _ => return None,
    };
    let plain = || {
        let is_named = |names: &str| names.split(' ').next().and_then(|op| op.strip_prefix("math.")) == Some(name);
        FUNCTIONS.iter().find(|entry| is_named(entry.0)).map(|entry| (entry.1, 1))
    };
    let renamed = LIBM.iter().find(|entry| entry.0 == name).map(|&(_, op, count)| (BY_NAME[op], count));
    let (prepare, count) = renamed.or_else(plain)?;
    site.ir.operand_types(site.op).eq(std::iter::repeat_n(ty, count)).then_some(prepare)
}
