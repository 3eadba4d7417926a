//! Sliding windows, and convolution as a product of matrices.

use super::elementwise::number;
use super::movement::{Padding, along, copy, extract, narrow, pad, reshape};
use super::products::multiply;
use super::{MAX_SETTING, product, require};
use crate::interpreter::{Element, Machine, Outcome, Strided, Tensor};

/// How a window moves along one axis.
#[derive(Clone, Copy)]
pub struct Span {
    pub size: i64,
    pub stride: i64,
    pub dilation: i64,
    pub padding: Padding,
}

impl Span {
    /// For an axis that the window does not reach along.
    pub const POINT: Self = Self { size: 1, stride: 1, dilation: 1, padding: Padding { low: 0, high: 0, interior: 0 } };

    fn check(self) -> Outcome<()> {
        let is_sane =
            [self.size.saturating_add(1), self.stride, self.dilation].iter().all(|it| (1..=MAX_SETTING).contains(it));
        require(is_sane, "has an impossible window")
    }

    /// From the window's first element to its last.
    fn reach(self) -> i64 {
        if self.size == 0 { 0 } else { (self.size - 1) * self.dilation + 1 }
    }

    /// TensorFlow's `SAME`: a window for each stride, with any odd padding at the end.
    pub fn padded_to_cover(self, length: usize) -> Outcome<Self> {
        self.check()?;
        let windows = (length as i64 + self.stride - 1) / self.stride;
        let total = ((windows - 1) * self.stride + self.reach() - length as i64).max(0);
        Ok(Self { padding: Padding { low: total / 2, high: total - total / 2, interior: 0 }, ..self })
    }
}

pub struct Windows {
    pub padded: Tensor,
    /// Where each window starts.
    pub starts: Strided,
    /// A window's elements, from its start.
    pub window: Strided,
}

pub fn slide(machine: &mut Machine, tensor: &Tensor, fill: &Tensor, spans: &[Span]) -> Outcome<Windows> {
    spans.iter().try_for_each(|span| span.check())?;
    let padded = pad(machine, tensor, fill, &spans.iter().map(|span| span.padding).collect::<Vec<_>>())?;
    let (mut starts, mut window) = (Strided::dense(padded.shape()), Strided::dense(padded.shape()));
    for (axis, span) in spans.iter().enumerate() {
        let length = padded.shape()[axis] as i64;
        starts.sizes[axis] =
            if length == 0 || length < span.reach() { 0 } else { (length - span.reach()) / span.stride + 1 } as usize;
        starts.strides[axis] = starts.strides[axis].saturating_mul(span.stride.min(length));
        window.sizes[axis] = span.size as usize;
        window.strides[axis] = window.strides[axis].saturating_mul(span.dilation.min(length));
    }
    Ok(Windows { padded, starts, window })
}

pub struct Convolution {
    /// One for each spatial axis. Their sizes are the kernel's.
    pub spans: Vec<Span>,
    pub feature_groups: usize,
    pub batch_groups: usize,
    pub result: Element,
}

impl Convolution {
    /// The input and the result are `[batch, space…, feature]`, and the kernel is `[space…, input, output]`.
    ///
    /// For each group, every window is copied out as a row of a matrix, and that is multiplied with the kernel.
    pub fn run(&self, machine: &mut Machine, input: &Tensor, kernel: &Tensor) -> Outcome<Tensor> {
        let (rank, last) = (self.spans.len() + 2, self.spans.len() + 1);
        require(
            input.shape().len() == rank && kernel.shape().len() == rank,
            format_args!("needs operands of rank {rank}"),
        )?;
        let (batch, features, outputs) = (input.shape()[0], kernel.shape()[last - 1], kernel.shape()[last]);
        let groups = self.feature_groups.max(self.batch_groups);
        let fits = self.feature_groups.min(self.batch_groups) == 1
            && features.checked_mul(self.feature_groups) == Some(input.shape()[last])
            && outputs.is_multiple_of(groups)
            && batch.is_multiple_of(self.batch_groups);
        require(fits, format_args!("cannot convolve the shape {:?} with {:?}", input.shape(), kernel.shape()))?;

        let spatial = self.spans.iter().zip(kernel.shape()).map(|(&span, &size)| Span { size: size as i64, ..span });
        let spans: Vec<Span> = [Span::POINT].into_iter().chain(spatial).chain([Span::POINT]).collect();
        let Windows { padded, mut starts, window } = slide(machine, input, &number(input.element(), 0.0), &spans)?;
        let (batch_stride, group_outputs) = (starts.strides[0], outputs / groups);
        starts.sizes[0] = batch / self.batch_groups;
        let (starts, window) = (along(&starts, &Vec::from_iter(0..last)), along(&window, &Vec::from_iter(1..last)));
        let mut patches = Strided {
            offset: 0,
            sizes: [&starts.sizes[..], &window.sizes, &[features]].concat(),
            strides: [&starts.strides[..], &window.strides, &[1]].concat(),
        };
        let (rows, terms) = (product(&starts.sizes), product(&kernel.shape()[..last]));
        let mut result = machine.zeros(self.result, &[&starts.sizes[..], &[outputs]].concat())?;
        for group in 0..if result.len() == 0 { 0 } else { groups } {
            let step = if self.batch_groups > 1 { starts.sizes[0] as i64 * batch_stride } else { features as i64 };
            patches.offset = group as i64 * step;
            let [mut weights, mut place] = [terms, rows].map(|count| Strided::dense(&[count, outputs]));
            for view in [&mut weights, &mut place] {
                narrow(view, 1, (group * group_outputs) as i64, group_outputs, 1)?;
            }
            let lhs = reshape(&extract(machine, &padded, &patches)?, &[1, rows, terms])?;
            let rhs = reshape(&extract(machine, kernel, &weights)?, &[1, terms, group_outputs])?;
            let sums = multiply(machine, &lhs, &rhs, self.result)?;
            copy(&mut result, &place, &sums, &Strided::dense(&place.sizes))?;
        }
        Ok(result)
    }
}
