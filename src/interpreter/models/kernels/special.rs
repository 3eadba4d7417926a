//! Special functions that `libm` lacks, good to about the last digits of a double.

use std::f64::consts::PI;

/// The Bernoulli numbers B2, B4, …, B16.
const BERNOULLI: [f64; 8] =
    [1.0 / 6.0, -1.0 / 30.0, 1.0 / 42.0, -1.0 / 30.0, 5.0 / 66.0, -691.0 / 2730.0, 7.0 / 6.0, -3617.0 / 510.0];
/// From here on, the asymptotic series are exact enough.
const LARGE: f64 = 16.0;

fn is_integer(x: f64) -> bool {
    x == libm::floor(x)
}

/// Newton's method from a logarithmic first guess. Near 1 it works on `erfc`, which still has digits there.
pub fn erf_inv(y: f64) -> f64 {
    let size = y.abs();
    if size >= 1.0 || y.is_nan() {
        return if size == 1.0 { y * f64::INFINITY } else { f64::NAN };
    }
    let log = libm::log1p(-size * size);
    let middle = 2.0 / (PI * 0.147) + log / 2.0;
    let mut x = libm::sqrt((libm::sqrt(middle * middle - log / 0.147) - middle).max(0.0));
    for _ in 0..6 {
        let error = if size < 0.5 { libm::erf(x) - size } else { (1.0 - size) - libm::erfc(x) };
        x -= error * libm::sqrt(PI) / 2.0 * libm::exp(x * x);
    }
    x.copysign(y)
}

pub fn digamma(mut x: f64) -> f64 {
    if x <= 0.0 {
        return if is_integer(x) { f64::NAN } else { digamma(1.0 - x) - PI / libm::tan(PI * (x - libm::round(x))) };
    }
    let mut sum = 0.0;
    while x < LARGE {
        sum -= 1.0 / x;
        x += 1.0;
    }
    let terms = (1..).zip(BERNOULLI).map(|(k, number)| number / f64::from(2 * k) * libm::pow(x, f64::from(-2 * k)));
    sum + libm::log(x) - 0.5 / x - terms.sum::<f64>()
}

/// Hurwitz's: the sum of `(q + k)^-s` over all `k`, with the tail by Euler and Maclaurin's formula.
pub fn zeta(s: f64, q: f64) -> f64 {
    if s <= 1.0 || s.is_nan() || q.is_nan() {
        return if s == 1.0 { f64::INFINITY } else { f64::NAN };
    }
    if q <= 0.0 {
        let sign = if is_integer(s / 2.0) { 1.0 } else { -1.0 };
        return match (is_integer(s), q - libm::floor(q)) {
            (true, 0.0) if sign > 0.0 => f64::INFINITY,
            (true, fraction) if fraction > 0.0 => {
                zeta(s, fraction) + sign * (zeta(s, 1.0 - fraction) - zeta(s, 1.0 - q))
            }
            _ => f64::NAN,
        };
    }
    let head: f64 = (0..LARGE as u32).map(|k| libm::pow(q + f64::from(k), -s)).sum();
    let (q, first) = (q + LARGE, libm::pow(q + LARGE, -s));
    if first == 0.0 {
        return head;
    }
    let (mut tail, mut factor) = (q / (s - 1.0) + 0.5, s / (2.0 * q));
    for (k, number) in (1..).map(|k| f64::from(2 * k)).zip(BERNOULLI) {
        tail += number * factor;
        factor *= (s + k - 1.0) * (s + k) / ((k + 1.0) * (k + 2.0) * q * q);
    }
    head + first * tail
}

pub fn polygamma(order: f64, x: f64) -> f64 {
    match order {
        0.0 => digamma(x),
        _ if order < 0.0 || !is_integer(order) => f64::NAN,
        _ => (if is_integer(order / 2.0) { -1.0 } else { 1.0 }) * libm::tgamma(order + 1.0) * zeta(order + 1.0, x),
    }
}

/// The power series while it is short, and then the asymptotic one.
pub fn bessel_i1e(x: f64) -> f64 {
    let size = x.abs();
    let series = |first: f64, count: u32, ratio: &dyn Fn(f64) -> f64| {
        (1..count).fold((first, first), |(sum, term), k| (sum + term * ratio(k.into()), term * ratio(k.into()))).0
    };
    let value = if size < 30.0 {
        series(size / 2.0, 64, &|k| size * size / (4.0 * k * (k + 1.0))) * libm::exp(-size)
    } else {
        series(1.0, 20, &|k| ((2.0 * k - 1.0) * (2.0 * k - 1.0) - 4.0) / (8.0 * k * size)) / libm::sqrt(2.0 * PI * size)
    };
    value.copysign(x)
}
