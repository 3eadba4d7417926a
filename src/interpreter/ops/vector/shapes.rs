//! Ops that move the lanes of vectors, in the vector and LLVM dialects.

use crate::interpreter::ops::Table;
use crate::interpreter::ops::tensor::{element, gather, scatter, take};
use crate::interpreter::ops::views::same_count;
use crate::interpreter::site::static_shape;
use crate::interpreter::strided::count;
use crate::interpreter::{Datum, Element, Machine, OrMalformed, Outcome, Site, Strided, Tensor};

pub static OPS: Table = &[
    ("vector.broadcast", broadcast),
    ("vector.shape_cast", |site| {
        let shape = site.result_shape(0)?;
        unary(site, move |_, source| same_count(source.shape(), &shape).map(|()| source.reshaped(&shape).into()))
    }),
    ("vector.transpose", |site| {
        let order = site.naturals("permutation")?;
        unary(site, move |machine, source| gather(machine, source, &Strided::dense(source.shape()).permuted(&order)?))
    }),
    ("vector.bitcast llvm.bitcast", bitcast),
    ("vector.step llvm.intr.stepvector", |site| {
        let (element, shape) = (element(site)?, site.result_shape(0)?);
        site.kernel1(move |machine, _| {
            machine.reserve(element, &shape)?;
            Ok(Tensor::from_bits(element, &shape, (0..).map(|lane| element.wrap(lane))).into())
        })
    }),
    ("vector.to_elements", |site| {
        site.kernel(|_, operands| {
            let source = operands.first().or_malformed()?.lanes()?;
            Ok((0..source.len()).map(|lane| source.get(lane)).collect())
        })
    }),
    ("vector.extract", |site| {
        let position = site.mixed("static_position", "dynamic_position")?;
        extract(site, move |operands| position.resolve(operands).ok())
    }),
    ("llvm.extractelement", |site| extract(site, |operands| Some(vec![operands.get(1)?.bits().ok()? as i64]))),
    ("vector.insert", |site| {
        let position = site.mixed("static_position", "dynamic_position")?;
        insert(site, [0, 1], move |operands| position.resolve(operands).ok())
    }),
    ("llvm.insertelement", |site| insert(site, [1, 0], |operands| Some(vec![operands.get(2)?.bits().ok()? as i64]))),
    ("vector.extract_strided_slice", |site| {
        let (offsets, shape) = (site.ints("offsets")?, site.result_shape(0)?);
        unary(site, move |machine, source| gather(machine, source, &block(source, &offsets, &shape)?))
    }),
    ("vector.insert_strided_slice", |site| {
        let offsets = site.ints("offsets")?;
        site.kernel1(move |machine, mut operands| {
            let (mut target, source) = (machine.writable(take(&mut operands, 1)?)?, operands[0].lanes()?);
            let mut sizes = vec![1; target.shape().len().saturating_sub(source.shape().len())];
            sizes.extend(source.shape());
            let view = block(&target, &offsets, &sizes)?;
            scatter(machine, source, &mut target, &view).map(|()| target.into())
        })
    }),
    ("vector.shuffle llvm.shufflevector", |site| {
        let (rows, shape) = (site.ints("mask")?, site.result_shape(0)?);
        let width = count(shape.get(1..).or_malformed()?);
        (shape[0] == rows.len()).or_malformed()?;
        mix(site, move |lane, _| {
            usize::try_from(rows[lane / width]).ok()?.checked_mul(width)?.checked_add(lane % width)
        })
    }),
    ("vector.interleave llvm.intr.vector.interleave2", |site| {
        mix(site, |lane, first| Some(lane / 2 + lane % 2 * first))
    }),
    ("vector.deinterleave", |site| {
        let shape = site.result_shape(0)?;
        site.kernel(move |machine, operands| {
            let source = operands.first().or_malformed()?.lanes()?;
            (machine.reserve(source.element(), &shape)? * 2 == source.len()).or_malformed()?;
            Ok([0, 1].map(|first| source.select(&shape, (first..source.len()).step_by(2)).into()).into())
        })
    }),
];

fn unary(site: &mut Site, run: impl Fn(&mut Machine, &Tensor) -> Outcome<Datum> + 'static) -> Outcome<()> {
    site.kernel1(move |machine, operands| run(machine, operands.first().or_malformed()?.lanes()?))
}

fn broadcast(site: &mut Site) -> Outcome<()> {
    let (element, shape) = (element(site)?, site.result_shape(0)?);
    site.kernel1(move |machine, operands| {
        let source = as_lanes(operands.first().or_malformed()?, element);
        let (added, own) =
            (shape.len().checked_sub(source.shape().len()).or_malformed()?, Strided::dense(source.shape()));
        let mut strides = vec![0; shape.len()];
        for (axis, &size) in own.sizes.iter().enumerate().filter(|&(_, &size)| size != 1) {
            (size == shape[added + axis]).or_malformed()?;
            strides[added + axis] = own.strides[axis];
        }
        gather(machine, &source, &Strided { offset: 0, sizes: shape.clone(), strides })
    })
}

/// A scalar becomes a vector of rank 0.
pub fn as_lanes(datum: &Datum, element: Element) -> Tensor {
    if let Datum::Tensor(tensor) = datum { Tensor::clone(tensor) } else { Tensor::splat(element, &[], datum) }
}

/// The lanes side by side, the first in the lowest bits, cut anew.
fn bitcast(site: &mut Site) -> Outcome<()> {
    let (from, ty) = (Element::of(site.operand_type(0)?)?, site.result_type(0)?);
    if !ty.is_vector() && !site.operand_type(0)?.is_vector() {
        return site.scalar(|f, a, _, _| Ok(f.wrap(a)));
    }
    let (to, shape) = (Element::of(ty)?, if ty.is_vector() { static_shape(ty)? } else { Vec::new() });
    let [old, new] = [from, to].map(|element| element.width() as usize);
    site.kernel1(move |machine, operands| {
        let (source, mut result) = (as_lanes(operands.first().or_malformed()?, from), machine.zeros(to, &shape)?);
        (source.len() * old == result.len() * new).or_malformed()?;
        for lane in 0..result.len() {
            let start = lane * new;
            let bits = (start / old..(start + new).div_ceil(old)).try_fold(0, |bits, piece| {
                let Datum::Bits(value) = source.get(piece) else { return None };
                Some(
                    bits | if piece * old < start {
                        value >> (start - piece * old)
                    } else {
                        value << (piece * old - start)
                    },
                )
            });
            result.set(lane, &bits.map_or(Datum::Poison, |bits| Datum::Bits(to.wrap(bits as i64))));
        }
        Ok(if ty.is_vector() { result.into() } else { result.get(0) })
    })
}

/// The lanes under a leading position; `None` outside the vector.
fn under(vector: &Tensor, position: &[i64]) -> Option<Strided> {
    let (whole, depth) = (Strided::dense(vector.shape()), position.len());
    let outer = Strided { sizes: whole.sizes.get(..depth)?.to_vec(), ..whole.clone() };
    Some(Strided { offset: outer.position(position).ok()?, ..Strided::dense(&whole.sizes[depth..]) })
}

/// A position that is poison or outside gives poison.
fn extract(site: &mut Site, position: impl Fn(&[Datum]) -> Option<Vec<i64>> + 'static) -> Outcome<()> {
    let ty = site.result_type(0)?;
    let shape = if ty.is_vector() { Some(static_shape(ty)?) } else { None };
    site.kernel1(move |machine, operands| {
        let source = operands.first().or_malformed()?.lanes()?;
        match (position(&operands).and_then(|position| under(source, &position)), &shape) {
            (Some(view), Some(_)) => gather(machine, source, &view),
            (Some(view), None) => (view.len() == 1).then(|| source.get(view.offset as usize)).or_malformed(),
            (None, Some(shape)) => {
                machine.reserve(source.element(), shape).map(|_| Tensor::poison(source.element(), shape).into())
            }
            (None, None) => Ok(Datum::Poison),
        }
    })
}

fn insert(
    site: &mut Site,
    [value, target]: [usize; 2],
    position: impl Fn(&[Datum]) -> Option<Vec<i64>> + 'static,
) -> Outcome<()> {
    site.operand(1)?;
    site.kernel1(move |machine, mut operands| {
        let mut target = machine.writable(take(&mut operands, target)?)?;
        let Some(view) = position(&operands).and_then(|position| under(&target, &position)) else {
            machine.reserve(target.element(), target.shape())?;
            return Ok(Tensor::poison(target.element(), target.shape()).into());
        };
        scatter(machine, &as_lanes(&operands[value], target.element()), &mut target, &view).map(|()| target.into())
    })
}

/// A block of lanes. Offsets that are not given are zero.
fn block(vector: &Tensor, offsets: &[i64], sizes: &[usize]) -> Outcome<Strided> {
    let mut offsets = offsets.to_vec();
    offsets.resize(sizes.len(), 0);
    Strided::dense(vector.shape()).slice(&offsets, sizes, &vec![1; sizes.len()])
}

/// Takes each lane from two vectors laid end to end. `origin` also gets the length of the first; `None` is poison.
fn mix(site: &mut Site, origin: impl Fn(usize, usize) -> Option<usize> + 'static) -> Outcome<()> {
    let shape = site.result_shape(0)?;
    site.kernel1(move |machine, operands| {
        let [first, second] = &operands[..] else { return None.or_malformed() };
        let (first, second) = (first.lanes()?, second.lanes()?);
        let mut result = machine.zeros(first.element(), &shape)?;
        for lane in 0..result.len() {
            match origin(lane, first.len()) {
                Some(from) if from < first.len() => result.copy_element(lane, first, from),
                Some(from) if from - first.len() < second.len() => {
                    result.copy_element(lane, second, from - first.len())
                }
                _ => result.set(lane, &Datum::Poison),
            }
        }
        Ok(result.into())
    })
}
