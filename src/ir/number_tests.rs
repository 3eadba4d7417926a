//! `Int` and `Float` against the machine's own arithmetic.

use super::{Float, FloatKind, Int};
use fastrand::Rng;

/// Values near the ends of a width are the likeliest to go wrong.
fn interesting(rng: &mut Rng, width: u32) -> i128 {
    let value = if rng.bool() { rng.i128(..) } else { (1i128 << rng.u32(..width)).wrapping_add(rng.i128(-2..=2)) };
    wrap(if rng.bool() { value } else { value.wrapping_neg() }, width)
}

fn wrap(value: i128, width: u32) -> i128 {
    value << (128 - width) >> (128 - width)
}

#[test]
fn integers_of_any_width_wrap_as_the_machine_does() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..5000 {
        let width = [1, 7, 32, 63, 64, 65, 100, 127][rng.usize(..8)];
        let (a, b, shift) = (interesting(&mut rng, width), interesting(&mut rng, width), rng.u32(..width));
        let [unsigned_a, unsigned_b] = [a, b].map(|value| value & (i128::MAX >> (127 - width)));
        let int = |value: i128| Int::from_big(width, wrap(value, width).into());
        let (x, y) = (int(a), int(b));
        assert_eq!(
            [x.add(&y), x.sub(&y), x.mul(&y), x.xor(&y)],
            [a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a ^ b].map(int)
        );
        assert_eq!(
            [x.shl(shift), x.ashr(shift), x.lshr(shift)],
            [a << shift, a >> shift, unsigned_a >> shift].map(int)
        );
        assert_eq!(x.signed_div(&y), a.checked_div(b).filter(|&quotient| quotient == wrap(quotient, width)).map(int));
        assert_eq!(x.signed_rem(&y), a.checked_rem(b).map(int));
        assert_eq!(x.unsigned_div(&y), unsigned_a.checked_div(unsigned_b).map(int));
        assert_eq!((x.signed_cmp(&y), x.unsigned_cmp(&y)), (a.cmp(&b), unsigned_a.cmp(&unsigned_b)));
        assert_eq!((x.sext(128).to_signed(), x.zext(128).to_signed()), (a.into(), unsigned_a.into()));
    }
}

#[test]
fn floats_round_as_the_machine_does() {
    let mut rng = Rng::with_seed(1);
    let single = |value: f32| Float::from_bits(FloatKind::F32, value.to_bits().into());
    for _ in 0..5000 {
        let double = (rng.f64() - 0.5) * 2f64.powi(rng.i32(-160..140));
        let (a, b, whole) = (double as f32, rng.f32() + 0.5, rng.i64(..) >> rng.u32(..64));
        assert_eq!(Float::from_f64(FloatKind::F32, double), single(a));
        assert_eq!([single(a).add(single(b)), single(a).div(single(b))], [a + b, a / b].map(single));
        assert_eq!(single(a).compare(single(b)), a.partial_cmp(&b));
        assert_eq!(Float::from_int(FloatKind::F32, &Int::new(64, whole), true), single(whole as f32));
        assert_eq!(single(a).convert(FloatKind::F80).convert(FloatKind::F128).to_f64(), f64::from(a));
    }
}

#[test]
fn every_number_of_a_small_format_survives_a_double() {
    for name in ["f16", "f8E5M2", "f8E4M3FN", "f8E4M3FNUZ", "f8E4M3B11FNUZ", "f8E8M0FNU", "f6E2M3FN", "f4E2M1FN"] {
        let kind = FloatKind::from_name(name).unwrap();
        for float in (0..1 << kind.width()).map(|bits| Float::from_bits(kind, bits)).filter(|float| !float.is_nan()) {
            assert_eq!(Float::from_f64(kind, float.to_f64()), float);
        }
    }
}
