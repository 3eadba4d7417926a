//! Turns float constants into stored integers, and measures what that loses.

use super::scales::Channels;
use crate::dialects::quant::{Granularity, Grid, Uniform};
use crate::ir::{Dense, Float, FloatKind, Mention, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Double,
    /// The first TFLite converter's: multiplies by the inverse scale in single precision.
    Legacy,
}

pub struct Rounded {
    pub stored: Dense,
    pub largest_error: f64,
}

impl Rounded {
    pub fn error(&self) -> Mention {
        crate::syntax::short_number(self.largest_error).into()
    }
}

/// `None` if the type's channels do not match the constant's shape, or the arithmetic lacks its width.
pub fn quantize(reals: &Dense, ty: &Uniform, arithmetic: Arithmetic) -> Option<Rounded> {
    let channels = Channels::of(reals.ty(), &ty.granularity).filter(|channels| channels.count == ty.grids.len())?;
    let is_legacy_width = matches!((ty.storage.width, &ty.granularity), (8 | 32, _) | (16, Granularity::Tensor));
    if arithmetic == Arithmetic::Legacy && !is_legacy_width {
        return None;
    }
    let legacy_inverses = if arithmetic == Arithmetic::Legacy { legacy_inverses(reals, ty) } else { None };
    let (storage, is_f32) = (ty.storage, reals.ty().element_or_self() == Type::f32());
    let store = |real: f64, channel: usize| {
        let Grid { scale, zero_point } = ty.grids[channel];
        let unclamped = match &legacy_inverses {
            Some(inverses) => libm::roundf(real as f32 * inverses[channel]).max(-storage.max as f32).into(),
            // TensorFlow's fast path adds the zero point first, which breaks some ties the other way.
            None if is_f32 && storage.width == 8 => libm::round(real / scale + zero_point as f64),
            None => libm::round(real / scale) + zero_point as f64,
        };
        (unclamped as i64).clamp(storage.min, storage.max)
    };
    let (mut bytes, mut largest_error) = (Vec::new(), 0.0f64);
    for (index, real) in reals.stored_f64s().enumerate() {
        let channel = channels.at(index);
        let stored = store(real, channel);
        let bits = stored & ((1 << storage.width) - 1);
        bytes.extend_from_slice(&bits.to_le_bytes()[..storage.width.div_ceil(8) as usize]);
        // As in TensorFlow, a splat stays one, so the first channel's integer serves all channels.
        let grids = if reals.is_splat() { &ty.grids[..] } else { &ty.grids[channel..=channel] };
        largest_error = grids.iter().fold(largest_error, |largest, grid| largest.max((grid.real(stored) - real).abs()));
    }
    Some(Rounded { stored: Dense::from_bytes(reals.ty().with_element(storage.ty()), bytes), largest_error })
}

/// What the legacy arithmetic multiplies each channel by; `None` for the types that it leaves to the other.
fn legacy_inverses(reals: &Dense, ty: &Uniform) -> Option<Vec<f32>> {
    let is_weight = (ty.storage.width, ty.storage.min, ty.storage.max) == (8, -127, 127);
    if is_weight && ty.granularity == Granularity::Tensor {
        let reach = reals.stored_f64s().fold(0.0f32, |reach, real| reach.max(real.abs() as f32));
        let (scale, inverse) = if reach == 0.0 { (1.0, 0.0) } else { (reach / 127.0, 127.0 / reach) };
        return ((f64::from(scale) - ty.grids[0].scale).abs() <= 1e-3).then(|| vec![inverse]);
    }
    let inverse = |grid: &Grid| (1.0 / f64::from(grid.scale as f32)) as f32;
    (is_weight || matches!(ty.storage.width, 16 | 32)).then(|| ty.grids.iter().map(inverse).collect())
}

/// Rounds to f16. What is too large becomes the largest finite value, not an infinity.
pub fn to_f16(reals: &Dense) -> Rounded {
    const LARGEST: f64 = 65504.0;
    let mut largest_error = 0.0f64;
    let halves = reals.stored_f64s().map(|real| {
        let half = Float::from_f64(FloatKind::F16, real.clamp(-LARGEST, LARGEST));
        largest_error = largest_error.max((half.to_f64() - real).abs());
        half
    });
    let stored = Dense::from_floats(reals.ty().with_element(Type::float(FloatKind::F16)), halves);
    Rounded { stored, largest_error }
}

#[cfg(test)]
mod tests {
    use super::super::scales;
    use super::*;

    #[test]
    fn a_weight_is_off_by_at_most_half_a_step() {
        for seed in 1..50 {
            let reals = (0..24).map(|index| libm::sin(f64::from(seed * 31 + index * index)) * f64::from(seed));
            let weight = Dense::from_f64s(Type::tensor(&[2, 3, 4], Type::f32()), reals);
            for axis in [None, Some(0), Some(1), Some(2)] {
                let ty = scales::for_weight(&weight, axis).unwrap();
                let step = ty.grids.iter().map(|grid| grid.scale).fold(0.0, f64::max);
                let error = quantize(&weight, &ty, Arithmetic::Double).unwrap().largest_error;
                assert!(error > 0.0 && error <= step / 2.0, "seed {seed}, axis {axis:?}: {error} against {step}");
            }
        }
    }

    #[test]
    fn f16_saturates() {
        let rounded = to_f16(&Dense::from_f64s(Type::tensor(&[2], Type::f32()), [70000.0, -0.5]));
        assert_eq!(rounded.stored.to_f64s(), Some(vec![65504.0, -0.5]));
        assert_eq!(rounded.largest_error, 4496.0);
    }
}
