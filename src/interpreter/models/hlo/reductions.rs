//! The ops whose regions work on single elements.

use super::spans;
use crate::dialects::quant::is_quantized;
use crate::dialects::stablehlo::dimensions::fields;
use crate::dialects::stablehlo::numbers::SCATTER;
use crate::dialects::stablehlo::subject::Subject;
use crate::interpreter::models::job::Job;
use crate::interpreter::models::job::Kernel::{Binary, RealMany, Regions};
use crate::interpreter::models::kernels::convert::convert;
use crate::interpreter::models::kernels::fold::{Combiner, decide, run_on, sorted_positions, store, top};
use crate::interpreter::models::kernels::indexing::Indexing;
use crate::interpreter::models::kernels::movement::{broadcast, concatenate, element_at, extract, narrow, reshape};
use crate::interpreter::models::kernels::windows::{Span, Windows, slide};
use crate::interpreter::models::kernels::{axis, other_axes, pick, require, require_same};
use crate::interpreter::models::{Table, kernel_of};
use crate::interpreter::{Element, OrMalformed, Outcome, Strided, Tensor, cannot_run};
use crate::ir::{Block, Value};

pub static OPS: Table = &[
    ("stablehlo.reduce", Regions(reduce)),
    ("stablehlo.reduce_window", Regions(reduce_window)),
    ("stablehlo.select_and_scatter", Regions(select_and_scatter)),
    ("stablehlo.scatter", Regions(scatter)),
    ("stablehlo.map", Regions(map)),
    ("stablehlo.sort", Regions(sort)),
    ("chlo.scan", Regions(scan)),
    ("chlo.top_k", RealMany(|job| top(job.machine, &job.operand(0)?, job.int("k")?, true))),
];

fn block(job: &Job, region: usize) -> Outcome<Block> {
    let Subject { ir, op } = job.it;
    ir.regions(op).get(region).and_then(|&region| ir.entry_block(region)).or_malformed()
}

/// A region that is one known function of its two arguments is not run op by op.
fn combiner(job: &Job, region: usize) -> Outcome<Combiner> {
    let (ir, block) = (job.it.ir, block(job, region)?);
    let shortcut = || {
        let (&[gathered, next], end) = (ir.arguments(block), ir.last_op(block)?) else { return None };
        let [returned] = <[Value; 1]>::try_from(ir.operands(end).collect::<Vec<_>>()).ok()?;
        let first = ir.first_op(block)?;
        let is_sole = ir.next_op(first) == Some(end) && ir.defining_op(returned) == Some(first);
        match kernel_of(ir, first) {
            _ if first == end && returned == next => Some(Combiner::Replace),
            Some(Binary(function))
                if is_sole && ir.operands(first).eq([gathered, next]) && !is_quantized(ir.ty(next)) =>
            {
                Some(Combiner::Function(function))
            }
            _ => None,
        }
    };
    Ok(shortcut().unwrap_or(Combiner::Region(job.body(region)?)))
}

/// The operands of these numbers, each in the element type of the region's argument, which may be wider.
fn promoted(job: &mut Job, region: usize, operands: std::ops::Range<usize>) -> Outcome<Vec<Tensor>> {
    let (ir, block) = (job.it.ir, block(job, region)?);
    (ir.arguments(block).len() == 2 * operands.len() && !operands.is_empty()).or_malformed()?;
    let promote = |(index, &argument): (usize, &Value)| {
        let (from, to) = (job.it.operand(index).element_or_self(), ir.ty(argument).element_or_self());
        if from != to && (is_quantized(from) || is_quantized(to)) {
            return Err(cannot_run("changes a quantized type on the way into its region"));
        }
        convert(job.machine, &job.operand(index)?, Element::of(to)?)
    };
    operands.zip(ir.arguments(block)).map(promote).collect()
}

fn inputs_and_initial(job: &mut Job) -> Outcome<(Vec<Tensor>, Vec<Tensor>)> {
    let count = job.it.ir.result_count(job.it.op);
    Ok((promoted(job, 0, 0..count)?, promoted(job, 0, count..2 * count)?))
}

fn reduce(job: &mut Job) -> Outcome<Vec<Tensor>> {
    let (inputs, initial) = inputs_and_initial(job)?;
    let axes = job.axes("dimensions", &inputs[0])?;
    combiner(job, 0)?.reduce(job.machine, &inputs, &initial, &axes)
}

fn window_spans(job: &Job) -> Outcome<Vec<Span>> {
    let sizes = job.list("window_dimensions")?;
    let padding = job.list_or("padding", 2 * sizes.len(), 0)?;
    spans(job, &sizes, &padding, ["window_strides", "base_dilations", "window_dilations"])
}

fn reduce_window(job: &mut Job) -> Outcome<Vec<Tensor>> {
    let ((inputs, initial), spans) = (inputs_and_initial(job)?, window_spans(job)?);
    let slid = inputs.iter().zip(&initial).map(|(input, fill)| slide(job.machine, input, fill, &spans));
    let slid = slid.collect::<Outcome<Vec<Windows>>>()?;
    let padded: Vec<Tensor> = slid.iter().map(|windows| windows.padded.clone()).collect();
    combiner(job, 0)?.fold(job.machine, &padded, &initial, &slid[0].starts, &slid[0].window)
}

/// The windows slide over the operand's positions, so that padding, which is -1, is never selected.
fn select_and_scatter(job: &mut Job) -> Outcome<Vec<Tensor>> {
    let (tensor, select, combiner, spans) = (job.operand(0)?, job.body(0)?, combiner(job, 1)?, window_spans(job)?);
    let (source, initial) = (promoted(job, 1, 1..2)?, promoted(job, 1, 2..3)?);
    let machine = &mut *job.machine;
    machine.reserve(Element::I64, tensor.shape())?;
    let positions = Tensor::from_bits(Element::I64, tensor.shape(), 0..);
    let Windows { padded, starts, window } =
        slide(machine, &positions, &Tensor::scalar(Element::I64, u64::MAX), &spans)?;
    require_same(&starts.sizes, source[0].shape())?;
    machine.charge((starts.len() as u64).saturating_mul(window.len() as u64))?;
    let mut results = vec![broadcast(machine, &initial[0], tensor.shape(), &[])?];
    for (from, start) in starts.positions().enumerate() {
        let mut inside = window.positions().filter_map(|offset| usize::try_from(padded.i64_at(start + offset)).ok());
        let Some(mut chosen) = inside.next() else { continue };
        for next in inside {
            if !decide(machine, select, [chosen, next].into_iter().map(|at| element_at(&tensor, at)))? {
                chosen = next;
            }
        }
        combiner.combine(machine, &mut results, chosen, &source, from)?;
    }
    Ok(results)
}

fn scatter(job: &mut Job) -> Outcome<Vec<Tensor>> {
    let count = job.it.ir.result_count(job.it.op);
    let (mut targets, updates) = (promoted(job, 0, 0..count)?, promoted(job, 0, count + 1..2 * count + 1)?);
    let (indices, combiner) = (job.operand(count)?, combiner(job, 0)?);
    let (shape, slices) = (targets[0].shape().to_vec(), updates[0].shape());
    for (index, (target, update)) in targets.iter().zip(&updates).enumerate() {
        require_same(target.shape(), &shape).and(require_same(update.shape(), slices))?;
        job.take(index)?;
    }
    let numbers = fields(&SCATTER, job.attr("scatter_dimension_numbers")?).or_malformed()?;
    job.machine.charge(updates[0].len() as u64 + 16 * indices.len() as u64)?;
    Indexing::new(&numbers, shape.len(), &indices)?.for_each_slice(
        (&shape, slices),
        &indices,
        false,
        &mut |to, from| {
            let mut pairs = to.positions().zip(from.positions());
            pairs.try_for_each(|(to, from)| combiner.combine(job.machine, &mut targets, to, &updates, from))
        },
    )?;
    Ok(targets)
}

/// All the operands, which have one shape, and that shape.
fn alike(job: &Job) -> Outcome<(Vec<Tensor>, Vec<usize>)> {
    let (tensors, shape) = (job.operands_from(0), job.operand(0)?.shape().to_vec());
    tensors.iter().try_for_each(|tensor| require_same(tensor.shape(), &shape)).map(|()| (tensors, shape))
}

fn map(job: &mut Job) -> Outcome<Vec<Tensor>> {
    let ((inputs, shape), body) = (alike(job)?, job.body(0)?);
    let mut results = vec![job.machine.zeros(job.result, &shape)?];
    for position in 0..inputs[0].len() {
        store(
            &mut results,
            position,
            &run_on(job.machine, body, inputs.iter().map(|input| element_at(input, position)))?,
        )?;
    }
    Ok(results)
}

fn sort(job: &mut Job) -> Outcome<Vec<Tensor>> {
    let ((inputs, shape), body) = (alike(job)?, job.body(0)?);
    let axis = axis(job.int_or("dimension", -1)?, shape.len())?;
    let sorted = sorted_positions(job.machine, &shape, axis, &mut |machine, first, second| {
        decide(machine, body, inputs.iter().flat_map(|input| [element_at(input, first), element_at(input, second)]))
    })?;
    let arranged = |input: &Tensor| {
        job.machine.reserve(input.element(), &shape).map(|_| input.select(&shape, sorted.iter().copied()))
    };
    inputs.iter().map(arranged).collect()
}

/// The region takes a slice of each input and then the state, and gives a slice of each output and then the state.
fn scan(job: &mut Job) -> Outcome<Vec<Tensor>> {
    let Subject { ir, op } = job.it;
    let (mut inputs, body, dimension) = (job.operands_from(0), job.body(0)?, job.int("dimension")?);
    let mut state = inputs.split_off(ir.operand_range_at(op, 0).len().min(inputs.len()));
    let first = inputs.first().or_malformed()?;
    let along = axis(dimension, first.shape().len())?;
    let (length, is_reverse) = (first.shape()[along], job.it.flag("is_reverse"));
    (length > 0).or_malformed()?;
    let mut outputs = vec![Vec::new(); ir.result_count(op).saturating_sub(state.len())];
    for step in (0..length).map(|step| if is_reverse { length - 1 - step } else { step }) {
        let mut arguments = Vec::new();
        for input in &inputs {
            let mut view = Strided::dense(input.shape());
            narrow(&mut view, axis(along as i64, input.shape().len())?, step as i64, 1, 1)?;
            let kept = pick(input.shape(), &other_axes(&[along], view.sizes.len()));
            arguments.push(reshape(&extract(job.machine, input, &view)?, &kept)?);
        }
        let mut results = run_on(job.machine, body, arguments.into_iter().chain(state))?;
        state = results.split_off(outputs.len().min(results.len()));
        for (slices, slice) in outputs.iter_mut().zip(results) {
            require(along <= slice.shape().len(), "has an output of too low a rank")?;
            slices.push(reshape(&slice, &[&slice.shape()[..along], &[1], &slice.shape()[along..]].concat())?);
        }
    }
    if is_reverse {
        outputs.iter_mut().for_each(|slices| slices.reverse());
    }
    outputs
        .iter()
        .map(|slices| concatenate(job.machine, slices, along as i64))
        .chain(state.into_iter().map(Ok))
        .collect()
}
