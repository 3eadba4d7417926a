//! Chooses scales and zero points, to the last bit as TensorFlow's quantizers do.

use crate::dialects::quant::{Granularity, Grid, Storage, Uniform, is_legal_scale};
use crate::ir::{Dense, Type, limits};

/// Weights leave out -128, so that zero is the middle of their range.
const WEIGHT_STORAGE: Storage = Storage { min: -127, ..Storage::full(true, 8) };
/// A narrower range is widened to this, so that its scale stays usable.
const NARROWEST_RANGE: f64 = 1e-6;

/// The grid that spreads `min..=max` over the storage, moved so that zero lies on it.
pub fn grid_for_range(min: f64, max: f64, storage: Storage) -> Grid {
    if (max - min).abs() < f64::EPSILON {
        return Grid { scale: 1.0, zero_point: storage.min };
    }
    let (low, high) = (storage.min as f64, storage.max as f64);
    let scale = (max - min) / (high - low);
    // Either end gives the zero point; the one with smaller terms loses less to rounding.
    let is_low_exacter = low.abs() + (min / scale).abs() < high.abs() + (max / scale).abs();
    let zero_point = if is_low_exacter { low - min / scale } else { high - max / scale };
    Grid { scale, zero_point: libm::round(zero_point.clamp(low, high)) as i64 }
}

/// Tells the channel of each element of a tensor from its flat index.
#[derive(Clone, Copy)]
pub struct Channels {
    pub count: usize,
    run: usize,
}

impl Channels {
    /// `None` if the tensor lacks the axis, or has no channels or too many.
    pub fn of(ty: Type, granularity: &Granularity) -> Option<Self> {
        match *granularity {
            Granularity::Tensor => Some(Self { count: 1, run: 1 }),
            Granularity::Axis(axis) => {
                let (&count, inner) = ty.shape()?.get(axis..)?.split_first()?;
                let count = usize::try_from(count).ok().filter(|count| (1..=limits::MAX_CHANNELS).contains(count))?;
                let run = inner.iter().fold(1i64, |run, &size| run.saturating_mul(size));
                Some(Self { count, run: usize::try_from(run).unwrap_or(usize::MAX).max(1) })
            }
            Granularity::Blocks { .. } => None,
        }
    }

    pub fn at(self, index: usize) -> usize {
        index / self.run % self.count
    }
}

/// The symmetric 8-bit type that just holds the weight; or, as the end of a sentence, why there is none.
pub fn for_weight(weight: &Dense, axis: Option<usize>) -> Result<Uniform, &'static str> {
    let granularity = axis.map_or(Granularity::Tensor, Granularity::Axis);
    let channels = Channels::of(weight.ty(), &granularity).ok_or("it has no usable axis of channels")?;
    let mut reaches = vec![0.0f64; channels.count];
    for (index, real) in weight.stored_f64s().enumerate() {
        if !real.is_finite() {
            return Err("it holds an infinity or a NaN");
        }
        let reach = &mut reaches[channels.at(index)];
        *reach = reach.max(real.abs());
    }
    if weight.is_splat() {
        reaches = vec![reaches[0]; channels.count];
    }
    let grid = |reach: f64| grid_for_range(-reach, reach, WEIGHT_STORAGE);
    let grids = reaches.into_iter().map(|reach| grid(reach.max(NARROWEST_RANGE / 2.0))).collect();
    checked(Uniform { storage: WEIGHT_STORAGE, expressed: weight.ty().element_or_self(), granularity, grids })
        .ok_or("its scale does not fit its float type")
}

/// A bias is added to sums of products, so its scale is the product of the factors' scales.
pub fn for_bias(factors: &[Uniform]) -> Option<Uniform> {
    let expressed = factors.first()?.expressed;
    let widest = factors.iter().max_by_key(|factor| factor.grids.len())?;
    let mut grids = vec![Grid { scale: 1.0, zero_point: 0 }; widest.grids.len()];
    for factor in factors {
        let fits = match factor.granularity {
            Granularity::Tensor => true,
            Granularity::Axis(_) => factor.granularity == widest.granularity || widest.grids.len() == 1,
            Granularity::Blocks { .. } => false,
        };
        if !fits || factor.expressed != expressed || ![1, grids.len()].contains(&factor.grids.len()) {
            return None;
        }
        grids.iter_mut().zip(factor.grids.iter().cycle()).for_each(|(grid, other)| grid.scale *= other.scale);
    }
    let granularity = if grids.len() == 1 { Granularity::Tensor } else { Granularity::Axis(0) };
    checked(Uniform { storage: Storage::full(true, 32), expressed, granularity, grids })
}

pub fn checked(uniform: Uniform) -> Option<Uniform> {
    uniform.grids.iter().all(|grid| is_legal_scale(grid.scale, uniform.expressed)).then_some(uniform)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero_lies_on_the_grid() {
        assert_eq!(grid_for_range(-1.0, 1.0, Storage::full(false, 8)), Grid { scale: 2.0 / 255.0, zero_point: 128 });
        assert_eq!(grid_for_range(0.0, 6.0, Storage::full(true, 8)), Grid { scale: 6.0 / 255.0, zero_point: -128 });
        assert_eq!(grid_for_range(2.0, 2.0, Storage::full(true, 8)), Grid { scale: 1.0, zero_point: -128 });
    }

    #[test]
    fn each_channel_gets_its_own_scale() {
        let weight = Dense::from_f64s(Type::tensor(&[2, 2], Type::f32()), [127.0, 0.0, -254.0, 0.0]);
        let scales = |axis| for_weight(&weight, axis).map(|ty| ty.grids.iter().map(|grid| grid.scale).collect());
        assert_eq!(scales(None), Ok(vec![2.0]));
        assert_eq!(scales(Some(0)), Ok(vec![1.0, 2.0]));
        assert_eq!(scales(Some(1)), Ok(vec![2.0, NARROWEST_RANGE / 254.0]));
        assert!(scales(Some(2)).is_err());
    }
}
