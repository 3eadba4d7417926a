//! Parallel loops. Their rounds run one after another, in row-major order.

use super::affine::{apply, map};
use super::combining::Combiner;
use super::{Table, tensor};
use crate::interpreter::code::{Body, Instr, Source};
use crate::interpreter::shaped::indices;
use crate::interpreter::strided::for_each_index;
use crate::interpreter::{Datum, Element, Machine, OrMalformed, Outcome, Site, trap};

pub static OPS: Table = &[
    ("scf.parallel", scf_parallel),
    ("scf.forall", forall),
    ("affine.parallel", affine_parallel),
    ("tensor.parallel_insert_slice", |site| {
        // The destination is an argument of the loop's body, which is replaced where it stands.
        let (slice, mut sources) = (site.slice()?, site.sources_from(0));
        let destination = sources.get_mut(1).or_malformed()?;
        destination.is_last = true;
        let to = destination.slot;
        site.step(move |machine| {
            let operands = sources.iter().map(|&source| machine.fetch(source)).collect();
            let result = tensor::insert_slice(machine, &slice, operands)?;
            machine.set(to, result);
            Ok(())
        })
    }),
];

fn for_each_round(
    machine: &mut Machine,
    [lower, upper, steps]: [&[i64]; 3],
    mut round: impl FnMut(&mut Machine, Vec<Datum>) -> Outcome<()>,
) -> Outcome<()> {
    (lower.len() == upper.len() && lower.len() == steps.len()).or_malformed()?;
    let trips = |axis: usize| match steps[axis] {
        step @ ..=0 => Err(trap(format_args!("has a step of {step}"))),
        step => {
            let span = upper[axis].max(lower[axis]).abs_diff(lower[axis]);
            Ok(usize::try_from(span.div_ceil(step as u64)).unwrap_or(usize::MAX))
        }
    };
    for_each_index(&(0..steps.len()).map(trips).collect::<Outcome<Vec<_>>>()?, |index| {
        let counter = |axis: usize| lower[axis].wrapping_add(steps[axis].wrapping_mul(index[axis] as i64));
        round(machine, (0..index.len()).map(|axis| Datum::Bits(counter(axis) as u64)).collect())
    })
}

fn scf_parallel(site: &mut Site) -> Outcome<()> {
    let groups = [site.group("lowerBound")?, site.group("upperBound")?, site.group("step")?];
    let (inits, body, lp) = (site.group("initVals")?, site.body(0)?, site.op);
    site.op = site.ir.body(lp).and_then(|block| site.ir.last_op(block)).or_malformed()?;
    let reducers: Outcome<Vec<Body>> = (0..inits.len()).map(|index| site.body(index)).collect();
    site.op = lp;
    let reducers = reducers?;
    site.kernel(move |machine, operands| {
        let [lower, upper, steps] = groups.clone().map(|group| indices(&operands[group]));
        let mut totals = operands[inits.clone()].to_vec();
        for_each_round(machine, [&lower?, &upper?, &steps?], |machine, counters| {
            for ((value, total), &reducer) in
                machine.run_body(body, counters)?.into_iter().zip(&mut totals).zip(&reducers)
            {
                *total = machine.run_body(reducer, vec![std::mem::take(total), value])?.pop().or_malformed()?;
            }
            Ok(())
        })?;
        Ok(totals)
    })
}

fn forall(site: &mut Site) -> Outcome<()> {
    let lists = [
        site.mixed("staticLowerBound", "dynamicLowerBound")?,
        site.mixed("staticUpperBound", "dynamicUpperBound")?,
        site.mixed("staticStep", "dynamicStep")?,
    ];
    let (ir, outputs, region) = (site.ir, site.group("outputs")?, site.region(0)?);
    let shared = ir.body(site.op).and_then(|block| ir.arguments(block).get(lists[0].stated.len()..)).or_malformed()?;
    site.pin(shared);
    let body = site.body_with(region, &mut |site| {
        let (terminator, block) = (site.op, ir.body(site.op).or_malformed()?);
        for op in ir.ops(block) {
            site.op = op;
            site.inner_op(block)?;
        }
        site.op = terminator;
        let results = shared.iter().map(|&value| Source { slot: site.slot(value), is_last: true }).collect();
        site.emit(Instr::Return(results));
        Ok(())
    })?;
    site.kernel(move |machine, mut operands| {
        let [lower, upper, steps] = lists.each_ref().map(|list| list.resolve(&operands));
        let mut shared = operands.split_off(outputs.start);
        for_each_round(machine, [&lower?, &upper?, &steps?], |machine, mut arguments| {
            arguments.append(&mut shared);
            shared = machine.run_body(body, arguments)?;
            Ok(())
        })?;
        Ok(shared)
    })
}

/// One bound for each group of a map's results.
fn bounds(results: &[i64], groups: &[usize], pick: fn(i64, i64) -> i64) -> Outcome<Vec<i64>> {
    let mut results = results.iter().copied();
    groups.iter().map(|&count| results.by_ref().take(count).reduce(pick).or_malformed()).collect()
}

fn affine_parallel(site: &mut Site) -> Outcome<()> {
    let (lower_map, upper_map) = (map(site, "lowerBoundsMap")?, map(site, "upperBoundsMap")?);
    let (lower_groups, upper_groups) = (site.naturals("lowerBoundsGroups")?, site.naturals("upperBoundsGroups")?);
    let reductions = site.ints("reductions")?.into_iter().zip(site.ir.result_types(site.op));
    let reductions = reductions.map(|(kind, ty)| Combiner::of_arith_kind(kind, Element::of(ty)?));
    let (reductions, steps, body) = (reductions.collect::<Outcome<Vec<_>>>()?, site.ints("steps")?, site.body(0)?);
    site.kernel(move |machine, operands| {
        let inputs = indices(&operands)?;
        let (lower, upper) = inputs.split_at_checked(lower_map.input_count()).or_malformed()?;
        let lower = bounds(&apply(lower_map, lower)?, &lower_groups, i64::max)?;
        let upper = bounds(&apply(upper_map, upper)?, &upper_groups, i64::min)?;
        let mut totals: Vec<Datum> = reductions.iter().map(|reduction| reduction.1.clone()).collect();
        for_each_round(machine, [&lower, &upper, &steps], |machine, counters| {
            for ((value, total), (combiner, _)) in
                machine.run_body(body, counters)?.iter().zip(&mut totals).zip(&reductions)
            {
                *total = combiner.apply(total, value)?;
            }
            Ok(())
        })?;
        Ok(totals)
    })
}
