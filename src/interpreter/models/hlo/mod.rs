//! StableHLO's ops on whole tensors, as its specification defines them.

pub mod algebra;
pub mod reductions;
pub mod shapes;

use super::job::Job;
use super::kernels::movement::Padding;
use super::kernels::windows::Span;
use crate::interpreter::{OrMalformed, Outcome};

/// From the window's sizes, its `[low, high]` paddings, and the names of its strides and its two dilations.
fn spans(job: &Job, sizes: &[i64], padding: &[i64], [strides, of_base, of_window]: [&str; 3]) -> Outcome<Vec<Span>> {
    let list = |name| job.list_or(name, sizes.len(), 1);
    let (strides, of_base, of_window) = (list(strides)?, list(of_base)?, list(of_window)?);
    (padding.len() == 2 * sizes.len()).or_malformed()?;
    let span = |axis: usize| {
        let padding =
            Padding { low: padding[2 * axis], high: padding[2 * axis + 1], interior: of_base[axis].saturating_sub(1) };
        Span { size: sizes[axis], stride: strides[axis], dilation: of_window[axis], padding }
    };
    Ok((0..sizes.len()).map(span).collect())
}
