//! The linalg dialect. Every structured op, named or generic, is a loop nest given by its indexing maps, around a body.

mod contraction;
mod nest;
mod relayout;

use super::Table;
use crate::dialects::linalg::indexing_maps;
use crate::dialects::linalg::views::{Index, Structured};
use crate::interpreter::code::{Body, Slot};
use crate::interpreter::scalar::{Format, Scalar, floats};
use crate::interpreter::shaped::Container;
use crate::interpreter::{Datum, Machine, OrMalformed, Outcome, Site, Strided};
use crate::ir::{AffineMap, Type, View};
pub use nest::Nest;

pub static OPS: Table = &[
    // The op around it sets its result.
    ("linalg.index", |site| {
        site.ir.parent_op(site.op).and_then(|op| Structured::cast(site.ir, op)).map(drop).or_malformed()
    }),
    ("linalg.softmax", softmax),
    ("linalg.pack", relayout::pack),
    ("linalg.unpack", relayout::unpack),
];

struct Loops {
    maps: Vec<AffineMap>,
    inputs: usize,
    /// For each operand, whether it is its own element.
    are_scalars: Vec<bool>,
    /// For each argument of the body, whether it is used.
    are_read: Vec<bool>,
    /// The results of `linalg.index`, with their loops.
    counters: Vec<(Slot, usize)>,
    body: Body,
    /// The argument that the body yields, if it does nothing else.
    copied: Option<usize>,
}

pub fn structured(site: &mut Site) -> Outcome<()> {
    let (ir, op) = (site.ir, site.op);
    let (maps, block) = (indexing_maps(ir, op).or_malformed()?, ir.body(op).or_malformed()?);
    (maps.len() == ir.operand_count(op) && ir.arguments(block).len() == maps.len()).or_malformed()?;
    let mut counters = Vec::new();
    for index in ir.ops(block).filter_map(|op| Index::cast(ir, op)) {
        let dim = index
            .dim(ir)
            .map(|dim| dim as usize)
            .filter(|&dim| maps.first().is_some_and(|map| dim < map.dims as usize));
        counters.push((site.slot(ir.results(index.op()).next().or_malformed()?), dim.or_malformed()?));
    }
    let inputs = Structured(op).inputs(ir).len();
    let yielded: Vec<_> = ir
        .first_op(block)
        .filter(|&first| ir.next_op(first).is_none())
        .into_iter()
        .flat_map(|op| ir.operands(op))
        .collect();
    let is_plain = !site.is_observed() && maps.len() == inputs + 1;
    let is_contraction = is_plain && contraction::is_multiply_add(ir, block);
    let loops = Loops {
        maps,
        inputs,
        are_scalars: ir.operand_types(op).map(|ty: Type| !ty.is_tensor() && !ty.is_memref()).collect(),
        are_read: ir.arguments(block).iter().map(|&argument| site.is_observed() || ir.is_used(argument)).collect(),
        counters,
        copied: ir.arguments(block).iter().position(|&argument| is_plain && yielded == [argument]),
        body: site.body(0)?,
    };
    site.kernel(move |machine, operands| {
        if is_contraction && let Some(results) = contraction::run(machine, &loops.maps, &operands)? {
            return Ok(results);
        }
        loops.run(machine, operands)
    })
}

impl Loops {
    fn run(&self, machine: &mut Machine, operands: Vec<Datum>) -> Outcome<Vec<Datum>> {
        let container = |(index, operand): (usize, Datum)| match self.are_scalars[index] {
            true => Ok(Container::Scalar(operand)),
            false if index < self.inputs => Container::new(operand),
            false => machine.destination(operand),
        };
        let mut containers = operands.into_iter().enumerate().map(container).collect::<Outcome<Vec<_>>>()?;
        let nest = Nest::new(&self.maps, containers.iter().map(Container::view).collect())?;
        let mut values = Vec::new();
        nest.for_each_point(|point, positions| {
            if let Some(copied) = self.copied {
                machine.charge(1)?;
                let value = containers[copied].read(machine, positions[copied])?;
                return containers[self.inputs].write(machine, positions[self.inputs], &value);
            }
            values.clear();
            for (index, container) in containers.iter().enumerate() {
                values.push(if self.are_read[index] {
                    container.read(machine, positions[index])?
                } else {
                    Datum::Bits(0)
                });
            }
            for &(slot, dim) in &self.counters {
                machine.set(slot, Datum::Bits(point[dim] as u64));
            }
            machine.run_body_in_place(self.body, &mut values)?;
            (values.len() + self.inputs == containers.len()).or_malformed()?;
            for (index, value) in (self.inputs..).zip(&values) {
                containers[index].write(machine, positions[index], value)?;
            }
            Ok(())
        })?;
        Ok(containers.drain(self.inputs..).filter_map(Container::into_result).collect())
    }
}

/// Each step is rounded to the element type, as in the op's decomposition.
fn softmax(site: &mut Site) -> Outcome<()> {
    let axis = site.attr("dimension")?.as_i64().or_malformed()? as usize;
    site.kernel(move |machine, operands| {
        let [input, output] = &operands[..] else { return None.or_malformed() };
        let mut tensor = machine.contents(input)?;
        machine.reserve(tensor.element(), tensor.shape())?;
        let (format, mut rows) = (Format::new(tensor.element(), tensor.element()), Strided::dense(tensor.shape()));
        let length = std::mem::replace(rows.sizes.get_mut(axis).or_malformed()?, 1);
        let apply = |function: Scalar, a: &Datum, b: &Datum| format.apply(function, a, b, b);
        for start in rows.positions() {
            let row = (0..length).map(|at| start + at * rows.strides[axis] as usize);
            let least = Datum::Bits(format.to.round(f64::NEG_INFINITY));
            let most = row.clone().try_fold(least, |most, at| apply(floats::max_number, &most, &tensor.get(at)))?;
            let mut sum = Datum::Bits(0);
            for at in row.clone() {
                let shifted = apply(floats::sub, &tensor.get(at), &most)?;
                let power = apply(|f, a, _, _| floats::unary(f, a, libm::exp), &shifted, &shifted)?;
                sum = apply(floats::add, &sum, &power)?;
                tensor.set(at, &power);
            }
            for at in row {
                tensor.set(at, &apply(floats::div, &tensor.get(at), &sum)?);
            }
        }
        machine.overwrite(output, tensor)
    })
}
