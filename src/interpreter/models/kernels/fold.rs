//! Reductions and sorting: what combines or orders elements by a function or by a region.

use super::elementwise::{Binary, canonical, read, write};
use super::movement::{along, element_at};
use super::{other_axes, product, require, require_same};
use crate::interpreter::{Body, Buffer, Datum, Element, Machine, Outcome, Strided, Tensor, trap};

/// Takes what has been gathered so far and then the next elements, one of each for each tensor.
#[derive(Clone, Copy)]
pub enum Combiner {
    Function(&'static Binary),
    /// Keeps the later element.
    Replace,
    Region(Body),
}

/// Runs a region whose arguments and results are tensors.
pub fn run_on(machine: &mut Machine, body: Body, arguments: impl Iterator<Item = Tensor>) -> Outcome<Vec<Tensor>> {
    let results = machine.run_body(body, arguments.map(Datum::from).collect())?;
    results.iter().map(|result| result.tensor().cloned()).collect()
}

/// Runs a region that answers yes or no.
pub fn decide(machine: &mut Machine, body: Body, arguments: impl Iterator<Item = Tensor>) -> Outcome<bool> {
    match &run_on(machine, body, arguments)?[..] {
        [answer] if answer.len() == 1 => Ok(answer.bits(0) != 0),
        _ => Err(trap("needs its region to return one truth value")),
    }
}

/// Writes a region's results at one position of the tensors.
pub fn store(targets: &mut [Tensor], position: usize, results: &[Tensor]) -> Outcome<()> {
    let fits = |(target, result): (&Tensor, &Tensor)| result.len() == 1 && result.element() == target.element();
    let is_fit = targets.len() == results.len() && targets.iter().zip(results).all(fits);
    require(is_fit, "needs its region to return one element for each result")?;
    targets.iter_mut().zip(results).for_each(|(target, result)| target.copy_element(position, result, 0));
    Ok(())
}

impl Combiner {
    /// Combines the sources' elements at `from` into the targets' at `to`. Both have the same element types.
    pub fn combine(
        self,
        machine: &mut Machine,
        targets: &mut [Tensor],
        to: usize,
        sources: &[Tensor],
        from: usize,
    ) -> Outcome<()> {
        match self {
            Self::Function(function) => {
                let combined = function.apply(sources[0].element(), read(&targets[0], to), read(&sources[0], from))?;
                write(&mut targets[0], to, combined);
            }
            Self::Replace => targets[0].copy_element(to, &sources[0], from),
            Self::Region(body) => {
                let (gathered, next) =
                    (targets.iter().map(|it| element_at(it, to)), sources.iter().map(|it| element_at(it, from)));
                let results = run_on(machine, body, gathered.chain(next))?;
                store(targets, to, &results)?;
            }
        }
        Ok(())
    }

    /// For each position of `outer`, combines the initial values with the elements of `window` there, in order.
    pub fn fold(
        self,
        machine: &mut Machine,
        inputs: &[Tensor],
        initial: &[Tensor],
        outer: &Strided,
        window: &Strided,
    ) -> Outcome<Vec<Tensor>> {
        let fits = |(input, first): (&Tensor, &Tensor)| first.len() == 1 && first.element() == input.element();
        let is_fit = !inputs.is_empty() && inputs.len() == initial.len() && inputs.iter().zip(initial).all(fits);
        require(is_fit, "needs one initial value for each input")?;
        inputs.iter().try_for_each(|input| require_same(input.shape(), inputs[0].shape()))?;
        let count = machine.reserve(inputs[0].element(), &outer.sizes)?;
        let mut offsets = Vec::new();
        if count > 0 {
            machine.charge((count as u64).saturating_mul(product(&window.sizes) as u64))?;
            machine.reserve(Element::I64, &window.sizes)?;
            offsets.extend(window.positions());
        }
        if let (Self::Function(Binary { float: Some(function), .. }), Element::F32, Some(values)) =
            (self, inputs[0].element(), inputs[0].as_f32())
        {
            let first = initial[0].f64_at(0) as f32;
            let step = |gathered: f32, next: f32| function(gathered.into(), next.into()) as f32;
            let fold = |base: usize| canonical(offsets.iter().map(|offset| values[base + offset]).fold(first, step));
            return Ok(vec![Tensor::new(
                Element::F32,
                &outer.sizes,
                Buffer::F32(outer.positions().map(fold).collect()),
            )]);
        }
        let mut results =
            initial.iter().map(|it| machine.zeros(it.element(), &outer.sizes)).collect::<Outcome<Vec<_>>>()?;
        for (position, base) in outer.positions().enumerate() {
            store(&mut results, position, initial)?;
            offsets
                .iter()
                .try_for_each(|offset| self.combine(machine, &mut results, position, inputs, base + offset))?;
        }
        Ok(results)
    }

    pub fn reduce(
        self,
        machine: &mut Machine,
        inputs: &[Tensor],
        initial: &[Tensor],
        axes: &[usize],
    ) -> Outcome<Vec<Tensor>> {
        let whole = Strided::dense(inputs.first().map_or(&[][..], Tensor::shape));
        let kept = other_axes(axes, whole.sizes.len());
        let reduced = other_axes(&kept, whole.sizes.len());
        self.fold(machine, inputs, initial, &along(&whole, &kept), &along(&whole, &reduced))
    }
}

/// Reduces one tensor by a function.
pub fn reduce(
    machine: &mut Machine,
    tensor: &Tensor,
    function: &'static Binary,
    first: Tensor,
    axes: &[usize],
) -> Outcome<Tensor> {
    Ok(Combiner::Function(function).reduce(machine, std::slice::from_ref(tensor), &[first], axes)?.remove(0))
}

type IsBefore<'a> = &'a mut dyn FnMut(&mut Machine, usize, usize) -> Outcome<bool>;

/// For each flat position, the one whose element comes there once each line along the axis is sorted.
///
/// A stable merge sort. The library's may panic if the order is not a strict one, and cannot stop half-way.
pub fn sorted_positions(
    machine: &mut Machine,
    shape: &[usize],
    axis: usize,
    is_before: IsBefore,
) -> Outcome<Vec<usize>> {
    let mut sorted = vec![0; machine.reserve(Element::I64, shape)?];
    if sorted.is_empty() {
        return Ok(sorted);
    }
    let whole = Strided::dense(shape);
    let (length, stride) = (shape[axis], whole.strides[axis] as usize);
    for base in along(&whole, &other_axes(&[axis], shape.len())).positions() {
        let mut line: Vec<usize> = (0..length).map(|index| base + index * stride).collect();
        let mut width = 1;
        while width < length {
            machine.charge(length as u64)?;
            let mut merged = Vec::with_capacity(length);
            for pair in line.chunks(2 * width) {
                let (mut left, mut right) = pair.split_at(width.min(pair.len()));
                while let ([first, ..], [second, ..]) = (left, right) {
                    let side = if is_before(machine, *second, *first)? { &mut right } else { &mut left };
                    merged.push(side[0]);
                    *side = &side[1..];
                }
                merged.extend(left.iter().chain(right));
            }
            (line, width) = (merged, 2 * width);
        }
        line.into_iter().enumerate().for_each(|(index, from)| sorted[base + index * stride] = from);
    }
    Ok(sorted)
}

/// The `count` largest along the last axis, and their indices. Of equal elements the earlier comes first.
pub fn top(machine: &mut Machine, tensor: &Tensor, count: i64, is_total: bool) -> Outcome<Vec<Tensor>> {
    let (mut shape, count) = (tensor.shape().to_vec(), super::size(count)?);
    let last = super::axis(-1, shape.len())?;
    let length = std::mem::replace(&mut shape[last], count);
    require(count <= length, format_args!("asks for {count} of {length} elements"))?;
    let order = |first, second| {
        super::elementwise::order(tensor.element(), read(tensor, first), read(tensor, second), is_total)
    };
    let mut is_larger = |_: &mut Machine, first, second| Ok(order(first, second).is_some_and(|order| order.is_gt()));
    let sorted = sorted_positions(machine, tensor.shape(), last, &mut is_larger)?;
    let kept = || sorted.chunks(length.max(1)).flat_map(|line| &line[..count]).copied();
    let indices = Tensor::from_bits(Element::I32, &shape, kept().map(|position| (position % length) as u64));
    Ok(vec![tensor.select(&shape, kept()), indices])
}
