//! Ops that give another view of a memref, and those that ask for or change the shape of a memref or a tensor.

use super::Table;
use super::affine::map;
use crate::interpreter::memory::displaced;
use crate::interpreter::memref::{elements_of, size, stated_layout};
use crate::interpreter::shaped::shape_of;
use crate::interpreter::strided::{count, show_shape};
use crate::interpreter::{Datum, MemRef, OrMalformed, Outcome, Site, Strided, trap};
use crate::ir::DYNAMIC;

pub static OPS: Table = &[
    ("memref.cast", cast),
    ("memref.memory_space_cast memref.assume_alignment memref.distinct_objects tensor.cast", |site| site.forward()),
    ("memref.subview", |site| {
        let slice = site.slice()?;
        let kept = slice.kept_axes(site.result_type(0)?)?;
        view(site, move |whole, operands| Ok(slice.of(whole, operands)?.with_axes(&kept)))
    }),
    ("memref.reinterpret_cast", |site| {
        let slice = site.slice()?;
        (slice.sizes.stated.len() == slice.strides.stated.len()).or_malformed()?;
        view(site, move |_, operands| {
            let offset = *slice.offsets.resolve(operands)?.first().or_malformed()?;
            Ok(Strided { offset, sizes: slice.sizes.sizes(operands)?, strides: slice.strides.resolve(operands)? })
        })
    }),
    ("memref.transpose", |site| {
        let order: Option<Vec<_>> = map(site, "permutation")?.results.iter().map(|result| result.as_dim()).collect();
        let order = order.or_malformed()?;
        view(site, move |whole, _| whole.permuted(&order))
    }),
    ("memref.view", byte_view),
    ("memref.collapse_shape tensor.collapse_shape", |site| {
        let groups = site.reassociation()?;
        view(site, move |whole, _| collapse(whole, &groups))
    }),
    ("memref.expand_shape tensor.expand_shape", |site| {
        let (groups, shape) = (site.reassociation()?, site.mixed("static_output_shape", "output_shape")?);
        view(site, move |whole, operands| expand(whole, &groups, &shape.sizes(operands)?))
    }),
    ("memref.reshape tensor.reshape", |site| {
        site.kernel1(|machine, operands| {
            let [source, shape] = &operands[..] else { return None.or_malformed() };
            let shape = machine.contents(shape)?;
            let sizes = (0..shape.len()).map(|axis| size(shape.element().to_i64(shape.get(axis).bits()?)));
            let sizes = sizes.collect::<Outcome<Vec<_>>>()?;
            same_count(shape_of(source)?, &sizes)?;
            with_view(source, Strided { offset: view_of(source)?.offset, ..Strided::dense(&sizes) })
        })
    }),
    ("memref.dim tensor.dim", |site| {
        site.kernel1(|_, operands| {
            let [source, axis] = &operands[..] else { return None.or_malformed() };
            let (shape, axis) = (shape_of(source)?, axis.bits()? as i64);
            let size = usize::try_from(axis).ok().and_then(|axis| shape.get(axis));
            let beyond = || trap(format_args!("asks for dimension {axis} of a shape of {}", show_shape(shape)));
            Ok(Datum::Bits(*size.ok_or_else(beyond)? as u64))
        })
    }),
    ("memref.rank tensor.rank", |site| {
        site.kernel1(|_, operands| Ok(Datum::Bits(shape_of(operands.first().or_malformed()?)?.len() as u64)))
    }),
    ("memref.extract_aligned_pointer_as_index", |site| {
        site.kernel1(|_, operands| Ok(Datum::Bits(operands.first().or_malformed()?.memref()?.aligned)))
    }),
    ("memref.extract_strided_metadata", |site| {
        site.kernel(|_, operands| {
            let memref = operands.first().or_malformed()?.memref()?;
            let Strided { offset, sizes, strides } = &memref.view;
            let numbers =
                [*offset].into_iter().chain(sizes.iter().map(|&size| size as i64)).chain(strides.iter().copied());
            let base = memref.with_view(Strided::dense(&[])).into();
            Ok([base].into_iter().chain(numbers.map(|number| Datum::Bits(number as u64))).collect())
        })
    }),
];

fn view_of(datum: &Datum) -> Outcome<Strided> {
    if let Datum::MemRef(memref) = datum { Ok(memref.view.clone()) } else { Ok(Strided::dense(shape_of(datum)?)) }
}

/// A tensor takes only the shape, which must have as many elements.
fn with_view(datum: &Datum, view: Strided) -> Outcome<Datum> {
    if let Datum::MemRef(memref) = datum {
        return Ok(memref.with_view(view).into());
    }
    same_count(shape_of(datum)?, &view.sizes)?;
    Ok(datum.lanes()?.reshaped(&view.sizes).into())
}

/// Compiles an op that gives its first operand under another view.
fn view(site: &mut Site, make: impl Fn(&Strided, &[Datum]) -> Outcome<Strided> + 'static) -> Outcome<()> {
    site.kernel1(move |_, operands| {
        let source = operands.first().or_malformed()?;
        with_view(source, make(&view_of(source)?, &operands)?)
    })
}

pub fn same_count(from: &[usize], to: &[usize]) -> Outcome<()> {
    if count(from) == count(to) {
        return Ok(());
    }
    Err(trap(format_args!("cannot make a shape of {} from one of {}", show_shape(to), show_shape(from))))
}

/// The stride of a dimension of size 1 is never used, and so is not held against the type.
fn cast(site: &mut Site) -> Outcome<()> {
    let ty = site.result_type(0)?;
    let stated = stated_layout(ty)?;
    view(site, move |view, _| {
        let (offset, strides) = stated.clone().unwrap_or_else(|| (0, Strided::dense(&view.sizes).strides));
        let agrees = |stated: i64, actual: i64| stated == DYNAMIC || stated == actual;
        let mut axes = view.sizes.iter().zip(strides.iter().zip(&view.strides));
        let fits =
            agrees(offset, view.offset) && axes.all(|(&size, (&stated, &actual))| size == 1 || agrees(stated, actual));
        if fits || ty.rank().is_none() || view.len() == 0 {
            return Ok(view.clone());
        }
        Err(trap(format_args!("casts a memref with offset {} and strides {:?} to {ty}", view.offset, view.strides)))
    })
}

fn byte_view(site: &mut Site) -> Outcome<()> {
    let (shape, (element, lanes)) = (site.mixed_shape(2)?, elements_of(site.result_type(0)?)?);
    site.kernel1(move |_, operands| {
        let [source, shift, ..] = &operands[..] else { return None.or_malformed() };
        let (source, shift) = (source.memref()?, shift.bits()? as i64);
        let aligned =
            displaced(source.aligned, shift).ok_or_else(|| trap(format_args!("is out of bounds: byte {shift}")))?;
        let view = Strided::dense(&shape.sizes(&operands)?);
        Ok(MemRef { allocated: source.allocated, aligned, view, element, lanes: lanes.clone() }.into())
    })
}

fn collapse(whole: &Strided, groups: &[usize]) -> Outcome<Strided> {
    let (mut joined, mut start) = (Strided { offset: whole.offset, ..Strided::dense(&[]) }, 0);
    for &length in groups {
        let sizes = whole.sizes.get(start..start + length).or_malformed()?;
        let mut axes = (start..start + length).rev().filter(|&axis| whole.sizes[axis] != 1).peekable();
        let stride = axes.peek().map_or(1, |&axis| whole.strides[axis]);
        let next_stride = |wanted: i64, axis: usize| {
            (whole.strides[axis] == wanted).then(|| wanted.wrapping_mul(whole.sizes[axis] as i64))
        };
        if axes.try_fold(stride, next_stride).is_none() && whole.len() > 0 {
            return Err(trap(format_args!(
                "joins dimensions that are not contiguous: the strides are {:?}",
                whole.strides
            )));
        }
        joined.sizes.push(count(sizes));
        joined.strides.push(stride);
        start += length;
    }
    Ok(joined)
}

fn expand(whole: &Strided, groups: &[usize], shape: &[usize]) -> Outcome<Strided> {
    (groups.len() == whole.sizes.len()).or_malformed()?;
    let (mut split, mut start) = (Strided { offset: whole.offset, ..Strided::dense(shape) }, 0);
    for (axis, &length) in groups.iter().enumerate() {
        let sizes = shape.get(start..start + length).or_malformed()?;
        same_count(&whole.sizes[axis..=axis], sizes)?;
        for (stride, inner) in split.strides[start..].iter_mut().zip(Strided::dense(sizes).strides) {
            *stride = inner.wrapping_mul(whole.strides[axis]);
        }
        start += length;
    }
    Ok(split)
}
