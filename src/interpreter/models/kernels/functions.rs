//! The functions of one and two elements, each with the ops that apply it.
//!
//! Where StableHLO leaves an integer result to the implementation, it is XLA's: dividing by zero gives all ones, and
//! the remainder is the dividend; a shift by the width or more shifts everything out.

use super::complex::{Complex, I, ONE, complex};
use super::elementwise::{Binary, Unary, compare_ints, zip_singles};
use super::special;
use crate::interpreter::Element;

const fn real(float: fn(f64) -> f64) -> Unary {
    Unary { float: Some(float), int: None, complex: None }
}

const fn analytic(float: fn(f64) -> f64, complex: fn(Complex) -> Complex) -> Unary {
    Unary { float: Some(float), int: None, complex: Some(complex) }
}

const fn bitwise(int: fn(Element, u64) -> u64) -> Unary {
    Unary { float: None, int: Some(int), complex: None }
}

impl Unary {
    const fn with(self, int: fn(Element, u64) -> u64) -> Self {
        Self { int: Some(int), ..self }
    }
}

fn is_negative(element: Element, bits: u64) -> bool {
    !element.is_unsigned() && element.signed(bits) < 0
}

fn flag(holds: bool) -> f64 {
    u8::from(holds).into()
}

fn clamped(element: Element, bits: u64, most: u64) -> u64 {
    if is_negative(element, bits) { 0 } else { bits.min(most) }
}

pub const EXP: Unary = analytic(libm::exp, Complex::exp);
pub const LOG: Unary = analytic(libm::log, Complex::ln);
pub const SQRT: Unary = analytic(libm::sqrt, Complex::sqrt);

/// A result of another type, such as `is_finite`'s, is converted afterwards.
pub static UNARY: &[(&str, Unary)] = &[
    (
        "stablehlo.abs tf.Abs tfl.abs tf.ComplexAbs",
        analytic(f64::abs, |z| complex(z.abs(), 0.0))
            .with(|of, x| if is_negative(of, x) { x.wrapping_neg() } else { x }),
    ),
    ("stablehlo.negate tf.Neg tfl.neg", analytic(|x| -x, |z| -z).with(|_, x| x.wrapping_neg())),
    (
        "stablehlo.sign tf.Sign tfl.sign",
        analytic(
            |x| if x == 0.0 { x } else { x.signum() },
            |z| if z.abs() == 0.0 { z } else { z / complex(z.abs(), 0.0) },
        )
        .with(|of, x| if is_negative(of, x) { u64::MAX } else { x.min(1) }),
    ),
    ("chlo.square tf.Square tfl.square", analytic(|x| x * x, |z| z * z).with(|_, x| x.wrapping_mul(x))),
    ("stablehlo.real tf.Real tfl.real", analytic(|x| x, |z| z)),
    ("stablehlo.imag tf.Imag tfl.imag", analytic(|_| 0.0, |z| complex(z.im, 0.0))),
    ("chlo.conj tf.Conj", analytic(|x| x, Complex::conj)),
    ("stablehlo.ceil tf.Ceil tfl.ceil", real(libm::ceil)),
    ("stablehlo.floor tf.Floor tfl.floor", real(libm::floor)),
    ("stablehlo.round_nearest_afz", real(libm::round)),
    ("stablehlo.round_nearest_even tf.Round tf.Rint tfl.round", real(libm::rint).with(|_, x| x)),
    ("stablehlo.is_finite tf.IsFinite", real(|x| flag(x.is_finite()))),
    ("chlo.is_inf tf.IsInf", real(|x| flag(x.is_infinite()))),
    ("chlo.is_pos_inf", real(|x| flag(x == f64::INFINITY))),
    ("chlo.is_neg_inf", real(|x| flag(x == f64::NEG_INFINITY))),
    ("tf.IsNan", real(|x| flag(x.is_nan()))),
    ("stablehlo.not tf.LogicalNot tf.Invert tfl.logical_not", bitwise(|_, x| !x)),
    ("stablehlo.popcnt", bitwise(|_, x| x.count_ones().into())),
    ("stablehlo.count_leading_zeros", bitwise(|of, x| u64::from(x.leading_zeros()) + of.width() as u64 - 64)),
    ("tf.Reciprocal tf.Inv", analytic(|x| 1.0 / x, |z| ONE / z)),
    ("stablehlo.sqrt tf.Sqrt tfl.sqrt", SQRT),
    ("stablehlo.rsqrt tf.Rsqrt tfl.rsqrt", analytic(|x| 1.0 / libm::sqrt(x), |z| ONE / z.sqrt())),
    ("stablehlo.cbrt", analytic(libm::cbrt, |z| z.power(complex(1.0 / 3.0, 0.0)))),
    ("stablehlo.exponential tf.Exp tfl.exp", EXP),
    ("stablehlo.exponential_minus_one tf.Expm1", analytic(libm::expm1, Complex::exp_minus_one)),
    ("stablehlo.log tf.Log tfl.log", LOG),
    ("stablehlo.log_plus_one tf.Log1p", analytic(libm::log1p, Complex::ln_of_one_plus)),
    (
        "stablehlo.logistic tf.Sigmoid tfl.logistic",
        analytic(|x| 1.0 / (1.0 + libm::exp(-x)), |z| ONE / (ONE + (-z).exp())),
    ),
    ("stablehlo.sine tf.Sin tfl.sin", analytic(libm::sin, |z| z.mirrored().sinh().mirrored())),
    ("stablehlo.cosine tf.Cos tfl.cos", analytic(libm::cos, |z| (I * z).cosh())),
    ("stablehlo.tan chlo.tan tf.Tan", analytic(libm::tan, |z| z.mirrored().tanh().mirrored())),
    ("stablehlo.tanh tf.Tanh tfl.tanh", analytic(libm::tanh, Complex::tanh)),
    ("chlo.sinh tf.Sinh", analytic(libm::sinh, Complex::sinh)),
    ("chlo.cosh tf.Cosh", analytic(libm::cosh, Complex::cosh)),
    ("chlo.asin tf.Asin", analytic(libm::asin, Complex::asin)),
    ("chlo.acos tf.Acos", analytic(libm::acos, |z| complex(std::f64::consts::FRAC_PI_2, 0.0) - z.asin())),
    ("chlo.atan tf.Atan", analytic(libm::atan, |z| z.mirrored().atanh().mirrored())),
    ("chlo.asinh tf.Asinh", analytic(libm::asinh, |z| z.mirrored().asin().mirrored())),
    ("chlo.acosh tf.Acosh", analytic(|x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }, Complex::acosh)),
    ("chlo.atanh tf.Atanh", analytic(libm::atanh, Complex::atanh)),
    ("chlo.erf stablehlo.erf tf.Erf", real(libm::erf)),
    ("chlo.erfc tf.Erfc", real(libm::erfc)),
    ("chlo.erf_inv tf.Erfinv", real(special::erf_inv)),
    ("chlo.lgamma tf.Lgamma", real(libm::lgamma)),
    ("chlo.digamma tf.Digamma", real(special::digamma)),
    ("chlo.bessel_i1e tf.BesselI1e", real(special::bessel_i1e)),
    ("tf.Relu tfl.relu", real(|x| maximum(x, 0.0)).with(|of, x| clamped(of, x, u64::MAX))),
    ("tf.Relu6 tfl.relu6", real(|x| x.clamp(0.0, 6.0)).with(|of, x| clamped(of, x, 6))),
    ("tfl.relu_n1_to_1", real(|x| x.clamp(-1.0, 1.0))),
    ("tfl.relu_0_to_1", real(|x| x.clamp(0.0, 1.0))),
    ("tf.Elu tfl.elu", real(|x| if x < 0.0 { libm::expm1(x) } else { x })),
    ("tf.Softplus", real(|x| maximum(x, 0.0) + libm::log1p(libm::exp(-x.abs())))),
    ("tf.Softsign", real(|x| x / (1.0 + x.abs()))),
    ("tfl.hard_swish", real(|x| x * (x + 3.0).clamp(0.0, 6.0) / 6.0)),
    ("tf.ZerosLike tfl.zeros_like", analytic(|_| 0.0, |_| Complex::default()).with(|_, _| 0)),
    ("tf.OnesLike", analytic(|_| 1.0, |_| ONE).with(|_, _| 1)),
];

const NEITHER: Binary = Binary { float: None, singles: None, int: None, complex: None };

const fn of_reals(float: fn(f64, f64) -> f64) -> Binary {
    Binary { float: Some(float), ..NEITHER }
}

const fn of_ints(int: fn(Element, u64, u64) -> u64) -> Binary {
    Binary { int: Some(int), ..NEITHER }
}

/// A NaN wins, and 0 is larger than -0.
fn maximum(x: f64, y: f64) -> f64 {
    if x > y || x.is_nan() || (x == y && y.is_sign_negative()) { x } else { y }
}

fn is_before(z: Complex, w: Complex) -> bool {
    (z.re, z.im) < (w.re, w.im)
}

fn quotient(of: Element, x: u64, y: u64) -> u64 {
    match y {
        0 => u64::MAX,
        _ if of.is_unsigned() => x / y,
        _ => of.signed(x).wrapping_div(of.signed(y)) as u64,
    }
}

fn remainder(of: Element, x: u64, y: u64) -> u64 {
    of.wrap(x.wrapping_sub(quotient(of, x, y).wrapping_mul(y)) as i64)
}

/// Whether a quotient that was rounded towards zero lies above the true one.
fn is_rounded_up(of: Element, x: u64, y: u64) -> bool {
    remainder(of, x, y) != 0 && is_negative(of, x) != is_negative(of, y)
}

fn int_power(of: Element, base: u64, exponent: u64) -> u64 {
    if is_negative(of, exponent) && of.signed(base).unsigned_abs() != 1 {
        return 0;
    }
    let bits = (0..64 - exponent.leading_zeros()).rev();
    bits.fold(1u64, |power, bit| {
        power.wrapping_mul(power).wrapping_mul(if exponent >> bit & 1 == 1 { base } else { 1 })
    })
}

fn shift_arithmetically(of: Element, x: u64, by: u64) -> u64 {
    (of.signed(x) >> by.min(63)) as u64
}

fn shift_logically(_: Element, x: u64, by: u64) -> u64 {
    if by < 64 { x >> by } else { 0 }
}

pub const ADD: Binary = Binary {
    float: Some(|x, y| x + y),
    singles: Some(|x, y| zip_singles(x, y, |x, y| x + y)),
    int: Some(|of, x, y| if of == Element::BOOL { x | y } else { x.wrapping_add(y) }),
    complex: Some(|z, w| z + w),
};
pub const SUBTRACT: Binary = Binary {
    float: Some(|x, y| x - y),
    singles: Some(|x, y| zip_singles(x, y, |x, y| x - y)),
    int: Some(|_, x, y| x.wrapping_sub(y)),
    complex: Some(|z, w| z - w),
};
pub const MULTIPLY: Binary = Binary {
    float: Some(|x, y| x * y),
    singles: Some(|x, y| zip_singles(x, y, |x, y| x * y)),
    int: Some(|_, x, y| x.wrapping_mul(y)),
    complex: Some(|z, w| z * w),
};
pub const DIVIDE: Binary = Binary {
    float: Some(|x, y| x / y),
    singles: Some(|x, y| zip_singles(x, y, |x, y| x / y)),
    int: Some(quotient),
    complex: Some(|z, w| z / w),
};
pub const MAXIMUM: Binary = Binary {
    float: Some(maximum),
    singles: Some(|x, y| zip_singles(x, y, |x, y| maximum(x.into(), y.into()) as f32)),
    int: Some(|of, x, y| if compare_ints(of, x, y).is_lt() { y } else { x }),
    complex: Some(|z, w| if is_before(w, z) { z } else { w }),
};
pub const MINIMUM: Binary = Binary {
    float: Some(|x, y| -maximum(-x, -y)),
    singles: Some(|x, y| zip_singles(x, y, |x, y| -maximum((-x).into(), (-y).into()) as f32)),
    int: Some(|of, x, y| if compare_ints(of, x, y).is_lt() { x } else { y }),
    complex: Some(|z, w| if is_before(z, w) { z } else { w }),
};

/// Those that TensorFlow and TFLite refuse for an integer divisor of zero.
pub const DIVISIONS: &str = "tf.Div tf.RealDiv tf.TruncateDiv tfl.div tf.Mod tf.TruncateMod \
                             tf.FloorMod tfl.floor_mod";

pub static BINARY: &[(&str, Binary)] = &[
    ("stablehlo.add tf.Add tf.AddV2 tfl.add", ADD),
    ("stablehlo.subtract tf.Sub tfl.sub", SUBTRACT),
    ("stablehlo.multiply tf.Mul tfl.mul", MULTIPLY),
    ("stablehlo.divide tf.Div tf.RealDiv tfl.div", DIVIDE),
    ("stablehlo.maximum tf.Maximum tfl.maximum", MAXIMUM),
    ("stablehlo.minimum tf.Minimum tfl.minimum", MINIMUM),
    ("stablehlo.remainder tf.Mod tf.TruncateMod", Binary { int: Some(remainder), ..of_reals(libm::fmod) }),
    (
        "stablehlo.power tf.Pow tfl.pow",
        Binary { int: Some(int_power), complex: Some(Complex::power), ..of_reals(libm::pow) },
    ),
    (
        "stablehlo.atan2 tf.Atan2 tfl.atan2",
        Binary { complex: Some(|y, x| -I * ((x + I * y) / (x * x + y * y).sqrt()).ln()), ..of_reals(libm::atan2) },
    ),
    ("stablehlo.and tf.LogicalAnd tf.BitwiseAnd tfl.logical_and", of_ints(|_, x, y| x & y)),
    ("stablehlo.or tf.LogicalOr tf.BitwiseOr tfl.logical_or", of_ints(|_, x, y| x | y)),
    ("stablehlo.xor tf.BitwiseXor tfl.bitwise_xor", of_ints(|_, x, y| x ^ y)),
    ("stablehlo.shift_left", of_ints(|_, x, by| if by < 64 { x << by } else { 0 })),
    ("stablehlo.shift_right_logical", of_ints(shift_logically)),
    ("stablehlo.shift_right_arithmetic", of_ints(shift_arithmetically)),
    (
        "chlo.mulhi",
        of_ints(|of, x, y| match of.is_unsigned() {
            true => ((u128::from(x) * u128::from(y)) >> of.width()) as u64,
            false => ((i128::from(of.signed(x)) * i128::from(of.signed(y))) >> of.width()) as u64,
        }),
    ),
    ("chlo.zeta tf.Zeta", of_reals(special::zeta)),
    ("chlo.polygamma tf.Polygamma", of_reals(special::polygamma)),
    ("tf.TruncateDiv", of_ints(quotient)),
    (
        "tf.FloorMod tfl.floor_mod",
        Binary {
            int: Some(|of, x, y| remainder(of, x, y).wrapping_add(if is_rounded_up(of, x, y) { y } else { 0 })),
            ..of_reals(|x, y| match libm::fmod(x, y) {
                rest if rest != 0.0 && (rest < 0.0) != (y < 0.0) => rest + y,
                rest => rest,
            })
        },
    ),
    ("tf.DivNoNan", of_reals(|x, y| if y == 0.0 { 0.0 } else { x / y })),
    ("tf.MulNoNan", of_reals(|x, y| if y == 0.0 { 0.0 } else { x * y })),
    ("tfl.prelu", of_reals(|x, slope| if x >= 0.0 { x } else { x * slope })),
];

pub const FLOOR_DIVIDE: Binary = of_ints(|of, x, y| quotient(of, x, y).wrapping_sub(is_rounded_up(of, x, y).into()));
