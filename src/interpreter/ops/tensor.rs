//! The tensor dialect, but for its changes of shape, which are in `views`.

use super::Table;
use super::views::same_count;
use crate::interpreter::code::Body;
use crate::interpreter::memref::size;
use crate::interpreter::shaped::{Slice, indices};
use crate::interpreter::strided::{count, for_each_index};
use crate::interpreter::{Datum, Element, Machine, OrMalformed, Outcome, Site, Strided, Tensor};

pub static OPS: Table = &[
    ("tensor.empty", empty),
    ("tensor.splat", |site| {
        let (element, shape) = (element(site)?, site.mixed_shape(1)?);
        site.kernel1(move |machine, operands| {
            let shape = shape.sizes(&operands)?;
            machine.reserve(element, &shape)?;
            Ok(Tensor::splat(element, &shape, operands.first().or_malformed()?).into())
        })
    }),
    ("tensor.from_elements vector.from_elements", |site| {
        let (element, shape) = (element(site)?, site.result_shape(0)?);
        (count(&shape) == site.ir.operand_count(site.op)).or_malformed()?;
        site.kernel1(move |machine, operands| {
            let mut tensor = machine.zeros(element, &shape)?;
            operands.iter().enumerate().for_each(|(index, value)| tensor.set(index, value));
            Ok(tensor.into())
        })
    }),
    ("tensor.generate", |site| {
        let (element, shape, body) = (element(site)?, site.mixed_shape(0)?, site.body(0)?);
        site.kernel1(move |machine, operands| {
            let mut tensor = machine.zeros(element, &shape.sizes(&operands)?)?;
            generate(machine, &mut tensor, body, |_| true)?;
            Ok(tensor.into())
        })
    }),
    ("tensor.extract", |site| {
        let (tensor, to) = (site.operand_slot(0)?, site.result()?);
        let index = site.operand_slots(1..site.ir.operand_count(site.op))?;
        site.step(move |machine| {
            let tensor = machine.get(tensor).lanes()?;
            let value = tensor.get(position(tensor.shape(), &machine.indices(&index)?)?);
            machine.set(to, value);
            Ok(())
        })
    }),
    ("tensor.insert", |site| {
        site.kernel1(|machine, mut operands| {
            let mut tensor = machine.writable(take(&mut operands, 1)?)?;
            tensor.set(position(tensor.shape(), &indices(&operands[2..])?)?, &operands[0]);
            Ok(tensor.into())
        })
    }),
    ("tensor.extract_slice", |site| {
        let slice = site.slice()?;
        let kept = slice.kept_axes(site.result_type(0)?)?;
        site.kernel1(move |machine, operands| {
            let source = operands.first().or_malformed()?.lanes()?;
            gather(machine, source, &slice.of(&Strided::dense(source.shape()), &operands)?.with_axes(&kept))
        })
    }),
    ("tensor.insert_slice", |site| {
        let slice = site.slice()?;
        site.kernel1(move |machine, operands| insert_slice(machine, &slice, operands))
    }),
    ("tensor.pad", pad),
    ("tensor.concat", concat),
];

pub fn element(site: &Site) -> Outcome<Element> {
    let ty = site.result_type(0)?.element_or_self();
    if ty.is_shaped() {
        Err(crate::interpreter::cannot_run(format_args!("works on tensors of {ty}")))
    } else {
        Element::of(ty)
    }
}

/// Moves an operand out, so that it can be updated in place.
pub fn take(operands: &mut [Datum], index: usize) -> Outcome<Datum> {
    operands.get_mut(index).map(std::mem::take).or_malformed()
}

pub fn empty(site: &mut Site) -> Outcome<()> {
    let (element, shape) = (element(site)?, site.mixed_shape(0)?);
    site.kernel1(move |machine, operands| {
        let shape = shape.sizes(&operands)?;
        machine.reserve(element, &shape)?;
        Ok(Tensor::poison(element, &shape).into())
    })
}

/// The flat position of an index, which traps outside the shape.
fn position(shape: &[usize], index: &[i64]) -> Outcome<usize> {
    if shape.len() == index.len() && index.iter().zip(shape).all(|(&at, &size)| (at as u64) < size as u64) {
        return Ok(index.iter().zip(shape).fold(0, |position, (&at, &size)| position * size + at as usize));
    }
    Ok(Strided::dense(shape).position(index)? as usize)
}

/// The elements that a view of the tensor sees.
pub fn gather(machine: &mut Machine, source: &Tensor, view: &Strided) -> Outcome<Datum> {
    machine.reserve(source.element(), &view.sizes)?;
    Ok(source.select(&view.sizes, view.positions()).into())
}

/// Writes all of the source to a view of the target.
pub fn scatter(machine: &mut Machine, source: &Tensor, target: &mut Tensor, view: &Strided) -> Outcome<()> {
    same_count(source.shape(), &view.sizes)?;
    machine.charge(source.len() as u64)?;
    view.positions().enumerate().for_each(|(from, to)| target.copy_element(to, source, from));
    Ok(())
}

pub fn insert_slice(machine: &mut Machine, slice: &Slice, mut operands: Vec<Datum>) -> Outcome<Datum> {
    let mut target = machine.writable(take(&mut operands, 1)?)?;
    let view = slice.of(&Strided::dense(target.shape()), &operands)?;
    scatter(machine, operands[0].lanes()?, &mut target, &view)?;
    Ok(target.into())
}

/// Sets the wanted elements to what the body gives for their indices.
fn generate(
    machine: &mut Machine,
    tensor: &mut Tensor,
    body: Body,
    is_wanted: impl Fn(&[usize]) -> bool,
) -> Outcome<()> {
    let (view, mut values) = (Strided::dense(tensor.shape()), Vec::new());
    for_each_index(&view.sizes, |index| {
        if is_wanted(index) {
            values.clear();
            values.extend(index.iter().map(|&at| Datum::Bits(at as u64)));
            machine.run_body_in_place(body, &mut values)?;
            tensor.set(view.at(index) as usize, values.first().or_malformed()?);
        }
        Ok(())
    })
}

fn pad(site: &mut Site) -> Outcome<()> {
    let (low, high, body) = (site.mixed("static_low", "low")?, site.mixed("static_high", "high")?, site.body(0)?);
    site.kernel1(move |machine, operands| {
        let (source, low, high) =
            (operands.first().or_malformed()?.lanes()?, low.sizes(&operands)?, high.sizes(&operands)?);
        let (sizes, rank) = (source.shape(), source.shape().len());
        (low.len() == rank && high.len() == rank).or_malformed()?;
        let shape: Vec<_> =
            (0..rank).map(|axis| sizes[axis].saturating_add(low[axis]).saturating_add(high[axis])).collect();
        let mut padded = machine.zeros(source.element(), &shape)?;
        let whole = Strided::dense(&shape);
        scatter(machine, source, &mut padded, &Strided { offset: whole.at(&low), sizes: sizes.to_vec(), ..whole })?;
        let is_padding = |index: &[usize]| (0..rank).any(|axis| index[axis].wrapping_sub(low[axis]) >= sizes[axis]);
        generate(machine, &mut padded, body, is_padding)?;
        Ok(padded.into())
    })
}

fn concat(site: &mut Site) -> Outcome<()> {
    let axis = size(site.attr("dim")?.as_i64().or_malformed()?)?;
    site.kernel1(move |machine, operands| {
        let parts = operands.iter().map(Datum::lanes).collect::<Outcome<Vec<_>>>()?;
        let mut shape = parts.first().or_malformed()?.shape().to_vec();
        (axis < shape.len() && parts.iter().all(|part| part.shape().len() == shape.len())).or_malformed()?;
        shape[axis] = parts.iter().fold(0, |sum, part| part.shape()[axis].saturating_add(sum));
        let (mut joined, mut view) = (machine.zeros(parts[0].element(), &shape)?, Strided::dense(&shape));
        for part in parts {
            view.sizes[axis] = part.shape()[axis];
            crate::interpreter::memref::same_shape(part.shape(), &view.sizes)?;
            scatter(machine, part, &mut joined, &view)?;
            view.offset += view.strides[axis] * view.sizes[axis] as i64;
        }
        Ok(joined.into())
    })
}
