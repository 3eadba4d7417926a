//! Moving vectors from and to memrefs and tensors.

use super::Mask;
use crate::interpreter::layout::Layout;
use crate::interpreter::memref::elements_of;
use crate::interpreter::ops::Table;
use crate::interpreter::ops::affine::map;
use crate::interpreter::ops::tensor::{element, take};
use crate::interpreter::shaped::{Container, indices};
use crate::interpreter::site::static_shape;
use crate::interpreter::strided::{count, for_each_index};
use crate::interpreter::{Datum, Machine, MemRef, OrMalformed, Outcome, Site, Strided, Tensor, cannot_run};
use std::ops::Range;

pub static OPS: Table = &[
    ("vector.load", |site| {
        let shape = site.result_shape(0)?;
        site.kernel1(move |machine, operands| {
            let (memref, index) = operands.split_first().or_malformed()?;
            load_vector(machine, memref.memref()?, &indices(index)?, &shape)
        })
    }),
    ("vector.store", |site| {
        site.kernel(|machine, operands| {
            let ([value, memref], index) = operands.split_first_chunk().or_malformed()?;
            store_vector(machine, memref.memref()?, &indices(index)?, value.lanes()?).map(|()| Vec::new())
        })
    }),
    ("vector.maskedload", |site| by_lane(site, Lookup::InPlace, true)),
    ("vector.maskedstore", |site| by_lane(site, Lookup::InPlace, false)),
    ("vector.expandload", |site| by_lane(site, Lookup::Packed, true)),
    ("vector.compressstore", |site| by_lane(site, Lookup::Packed, false)),
    ("vector.gather", |site| by_lane(site, Lookup::Indexed, true)),
    ("vector.scatter", |site| by_lane(site, Lookup::Indexed, false)),
    ("vector.transfer_read", transfer_read),
    ("vector.transfer_write", transfer_write),
    ("vector.type_cast", |site| {
        let ty = site.result_type(0)?;
        let ((element, lanes), view) = (elements_of(ty)?, Strided::dense(&static_shape(ty)?));
        let unpadded = (count(&lanes) as u64).saturating_mul(element.bytes() as u64);
        if elements_of(site.operand_type(0)?)?.1.is_empty()
            && lanes.len() > 1
            && Layout::of_lanes(element, &lanes).size != unpadded
        {
            return Err(cannot_run("casts to vectors that are padded in memory"));
        }
        site.kernel1(move |_, operands| {
            let source = operands.first().or_malformed()?.memref()?;
            let aligned = source.address(source.view.offset, &source.layout())?;
            Ok(MemRef { allocated: source.allocated, aligned, view: view.clone(), element, lanes: lanes.clone() }
                .into())
        })
    }),
];

/// The lanes of a vector that starts at an index. They may run over the end of a row, but not of the allocation.
fn lanes_at(view: &Strided, index: &[i64], shape: &[usize]) -> Outcome<Strided> {
    (index.len() == view.sizes.len()).or_malformed()?;
    let offset = index
        .iter()
        .zip(&view.strides)
        .fold(view.offset, |sum, (at, stride)| sum.wrapping_add(at.wrapping_mul(*stride)));
    let strides = match view.strides.len().checked_sub(shape.len()) {
        Some(outer) => view.strides[outer..].to_vec(),
        None => Strided::dense(shape).strides,
    };
    Ok(Strided { offset, sizes: shape.to_vec(), strides })
}

pub fn load_vector(machine: &mut Machine, memref: &MemRef, index: &[i64], shape: &[usize]) -> Outcome<Datum> {
    machine.reserve(memref.element, shape)?;
    let view = lanes_at(&memref.view, index, if memref.lanes.is_empty() { shape } else { &[] })?;
    Ok(machine.read_memref(&memref.with_view(view))?.into())
}

pub fn store_vector(machine: &mut Machine, memref: &MemRef, index: &[i64], vector: &Tensor) -> Outcome<()> {
    machine.charge(vector.len() as u64)?;
    let view = lanes_at(&memref.view, index, if memref.lanes.is_empty() { vector.shape() } else { &[] })?;
    machine.write_memref(&memref.with_view(view), vector)
}

/// Where a lane that is switched on lies, from the op's start.
#[derive(Clone, Copy, PartialEq)]
pub enum Lookup {
    InPlace,
    /// After the lanes before it that are switched on.
    Packed,
    Indexed,
}

/// The operands are the base, its index, for `Indexed` a vector of distances, the mask, and the vector.
fn by_lane(site: &mut Site, lookup: Lookup, is_load: bool) -> Outcome<()> {
    let (mask, index) = (Mask::of(site), site.group(if lookup == Lookup::Indexed { "offsets" } else { "indices" })?);
    site.kernel(move |machine, mut operands| {
        let base = take(&mut operands, 0)?;
        let mut base = if is_load { Container::new(base)? } else { machine.destination(base)? };
        let (mut vector, whole) = (operands.last().or_malformed()?.lanes()?.clone(), base.view());
        let (lanes, distances) =
            (mask.read(machine, &operands, vector.len())?, operands.get(index.end).or_malformed()?.lanes()?);
        (distances.len() == vector.len()).or_malformed()?;
        machine.reserve(vector.element(), vector.shape())?;
        let (view, mut used) = (lanes_at(&whole, &indices(&operands[index.clone()])?, vector.shape())?, 0);
        let step = whole.strides.last().copied().unwrap_or(1);
        for (lane, in_place) in view.positions().enumerate() {
            if !lanes.has(lane)? {
                continue;
            }
            let position = match lookup {
                Lookup::InPlace => in_place as isize as i64,
                Lookup::Packed => view.offset.wrapping_add(step.wrapping_mul(used)),
                Lookup::Indexed => view.offset.wrapping_add(distances.element().signed(distances.get(lane).bits()?)),
            };
            if let Container::Tensor(tensor) = &base {
                Strided::dense(&[tensor.len()]).position(&[position])?;
            }
            if is_load {
                vector.set(lane, &base.read(machine, position)?)
            } else {
                base.write(machine, position, &vector.get(lane))?
            }
            used += 1;
        }
        Ok(if is_load { vec![vector.into()] } else { base.into_result().into_iter().collect() })
    })
}

struct Transfer {
    shape: Vec<usize>,
    /// For each dimension of the vector, that of the base; `None` if it is a broadcast.
    axes: Vec<Option<usize>>,
    /// For each dimension of the vector, whether the op promises to stay inside the base.
    in_bounds: Vec<bool>,
    index: Range<usize>,
    mask: Mask,
}

impl Transfer {
    fn of(site: &mut Site, shape: Vec<usize>) -> Outcome<Self> {
        if site.operand_type(site.group("base")?.start)?.element_or_self().is_vector() {
            return Err(cannot_run("transfers elements that are vectors themselves"));
        }
        let axes: Vec<_> = map(site, "permutation_map")?.results.iter().map(|result| result.as_dim()).collect();
        let promises = site.attr("in_bounds")?.as_array().unwrap_or_default();
        let in_bounds =
            (0..axes.len()).map(|axis| promises.get(axis).and_then(|it| it.as_bool()) == Some(true)).collect();
        let index = site.group("indices")?;
        (axes.len() == shape.len() && axes.iter().flatten().all(|&axis| axis < index.len())).or_malformed()?;
        Ok(Self { shape, axes, in_bounds, index, mask: Mask::of(site) })
    }

    /// The position in the base of each lane; `None` if it is masked or, where that is allowed, outside.
    fn positions(&self, machine: &Machine, base: &Strided, operands: &[Datum]) -> Outcome<Vec<Option<i64>>> {
        // The mask has the base's order of dimensions, and none for a broadcast.
        let mut order: Vec<usize> = (0..self.axes.len()).filter(|&dim| self.axes[dim].is_some()).collect();
        order.sort_by_key(|&dim| self.axes[dim]);
        let lanes = self.mask.read(machine, operands, order.iter().map(|&dim| self.shape[dim]).product())?;
        let (start, mut positions) = (indices(&operands[self.index.clone()])?, Vec::new());
        (start.len() == base.sizes.len()).or_malformed()?;
        let mut index = start.clone();
        for_each_index(&self.shape, |lane| {
            let mut takes_part = lanes.has(order.iter().fold(0, |flat, &dim| flat * self.shape[dim] + lane[dim]))?;
            for (dim, axis) in self.axes.iter().enumerate().filter_map(|(dim, axis)| Some((dim, (*axis)?))) {
                index[axis] = start[axis].wrapping_add(lane[dim] as i64);
                takes_part &= self.in_bounds[dim] || index[axis] < base.sizes[axis] as i64;
            }
            positions.push(if takes_part { Some(base.position(&index)?) } else { None });
            Ok(())
        })?;
        Ok(positions)
    }
}

fn transfer_read(site: &mut Site) -> Outcome<()> {
    let (element, padding) = (element(site)?, site.group("padding")?.next().or_malformed()?);
    let transfer = Transfer::of(site, site.result_shape(0)?)?;
    site.kernel1(move |machine, mut operands| {
        let (base, mut vector) = (Container::new(take(&mut operands, 0)?)?, machine.zeros(element, &transfer.shape)?);
        machine.make_room(16 * vector.len() as u64)?;
        for (lane, position) in transfer.positions(machine, &base.view(), &operands)?.into_iter().enumerate() {
            vector.set(lane, &position.map_or_else(|| Ok(operands[padding].clone()), |at| base.read(machine, at))?);
        }
        Ok(vector.into())
    })
}

fn transfer_write(site: &mut Site) -> Outcome<()> {
    let transfer = Transfer::of(site, static_shape(site.operand_type(0)?)?)?;
    site.kernel(move |machine, mut operands| {
        let (mut base, vector) = (machine.destination(take(&mut operands, 1)?)?, operands[0].lanes()?);
        (vector.shape() == transfer.shape).or_malformed()?;
        machine.charge(vector.len() as u64)?;
        machine.make_room(16 * vector.len() as u64)?;
        for (lane, position) in transfer.positions(machine, &base.view(), &operands)?.into_iter().enumerate() {
            position.map_or(Ok(()), |position| base.write(machine, position, &vector.get(lane)))?;
        }
        Ok(base.into_result().into_iter().collect())
    })
}
