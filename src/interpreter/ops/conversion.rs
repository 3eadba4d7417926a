//! The ops that stand between two levels of a lowering: bufferization's, and `unrealized_conversion_cast`.

use super::llvm::constants::{distribute, function_pointer};
use super::{Table, tensor};
use crate::dialects::llvm::types::{is_array, is_pointer, is_struct};
use crate::interpreter::layout::Layout;
use crate::interpreter::memory::Origin;
use crate::interpreter::memref::{elements_of, same_shape};
use crate::interpreter::shaped::shape_of;
use crate::interpreter::site::static_shape;
use crate::interpreter::strided::count;
use crate::interpreter::{Datum, Element, Machine, MemRef, OrMalformed, Outcome, Site, Strided, Tensor, cannot_run};
use crate::ir::Type;

pub static OPS: Table = &[
    ("builtin.unrealized_conversion_cast", |site| {
        let (ir, op) = (site.ir, site.op);
        if ir.operand_count(op) != ir.result_count(op) {
            return Err(cannot_run("has not as many results as operands"));
        }
        let types: Vec<_> = ir.operand_types(op).zip(ir.result_types(op)).collect();
        if let [(from, to)] = types[..]
            && is_same_scalar(from, to)
        {
            let (source, result) = (site.sources_from(0), site.results());
            return site.assign(&source, result);
        }
        site.kernel(move |machine, operands| {
            operands.into_iter().zip(&types).map(|(value, &(from, to))| convert(machine, value, from, to)).collect()
        })
    }),
    ("bufferization.to_buffer bufferization.clone", |site| {
        let ty = site.result_type(0)?;
        site.kernel1(move |machine, operands| new_buffer(machine, operands.first().or_malformed()?, ty))
    }),
    ("bufferization.to_tensor", |site| {
        site.kernel1(|machine, operands| Ok(machine.contents(operands.first().or_malformed()?)?.into()))
    }),
    ("bufferization.alloc_tensor", |site| match site.group("copy")?.next() {
        Some(copy) => site.kernel1(move |_, mut operands| tensor::take(&mut operands, copy)),
        None => tensor::empty(site),
    }),
    ("bufferization.dealloc_tensor", |_| Ok(())),
    ("bufferization.materialize_in_destination", |site| {
        site.kernel(|machine, operands| {
            let [source, destination] = &operands[..] else { return None.or_malformed() };
            same_shape(shape_of(source)?, shape_of(destination)?)?;
            machine.overwrite(destination, source.lanes()?.clone())
        })
    }),
    ("bufferization.dealloc", dealloc),
];

fn new_buffer(machine: &mut Machine, source: &Datum, ty: Type) -> Outcome<Datum> {
    let memref = machine.allocate_memref(ty, shape_of(source)?, Origin::Heap)?;
    let contents = machine.contents(source)?;
    machine.write_memref(&memref, &contents)?;
    Ok(memref.into())
}

/// Frees each allocation whose condition holds, unless it is retained; then its ownership is a result instead.
fn dealloc(site: &mut Site) -> Outcome<()> {
    let (memrefs, conditions, retained) = (site.group("memrefs")?, site.group("conditions")?, site.group("retained")?);
    site.kernel(move |machine, operands| {
        let mut owned = Vec::new();
        for (memref, condition) in memrefs.clone().zip(conditions.clone()) {
            if operands[condition].bits()? != 0 {
                owned.push(operands[memref].memref()?.allocated);
            }
        }
        owned.sort_unstable();
        owned.dedup();
        let kept =
            retained.clone().map(|index| Ok(operands[index].memref()?.allocated)).collect::<Outcome<Vec<_>>>()?;
        owned.iter().filter(|address| !kept.contains(address)).try_for_each(|&address| machine.memory.free(address))?;
        Ok(kept.iter().map(|address| Datum::Bits(owned.contains(address).into())).collect())
    })
}

/// Whether both are the same bits in the same form. A narrow float is lowered to an integer.
fn is_same_scalar(from: Type, to: Type) -> bool {
    let width =
        |ty: Type| Element::of(ty).ok().filter(|element| !ty.is_shaped() && element.parts() == 1).map(Element::width);
    let is_pair = |a: Type, b: Type| a.is_complex() && is_struct(b);
    let is_reformatted = from.is_float() && to.is_float();
    from == to
        || width(from).is_some() && width(from) == width(to) && !is_reformatted
        || is_pair(from, to)
        || is_pair(to, from)
}

/// A value as the standard lowerings represent it under another type.
fn convert(machine: &mut Machine, value: Datum, from: Type, to: Type) -> Outcome<Datum> {
    let unknown = || cannot_run(format_args!("casts {from} to {to}, and no standard lowering does"));
    match &value {
        _ if is_same_scalar(from, to) => Ok(value),
        Datum::Poison => Ok(value),
        Datum::MemRef(memref) if is_struct(to) && from.rank().is_none() => unranked_descriptor(machine, memref),
        Datum::MemRef(memref) if is_struct(to) => Ok(memref.descriptor()),
        Datum::MemRef(memref) if is_pointer(to) => Ok(Datum::Bits(memref.aligned)),
        Datum::MemRef(memref) if to.is_memref() && elements_of(to)?.0.is_like(memref.element) => Ok(value),
        Datum::MemRef(_) if to.is_tensor() => Ok(machine.contents(&value)?.into()),
        Datum::Tensor(_) if to.is_memref() => new_buffer(machine, &value, to),
        Datum::Tensor(tensor) if to.is_tensor() && Element::of(to)?.is_like(tensor.element()) => Ok(value),
        Datum::Tuple(_) | Datum::Bits(_) if to.is_memref() && (is_struct(from) || is_pointer(from)) => {
            let (element, lanes) = elements_of(to)?;
            let memref = match value {
                Datum::Bits(aligned) => {
                    let view = Strided::dense(&static_shape(to)?);
                    MemRef { allocated: aligned, aligned, view, element, lanes: Vec::new() }
                }
                _ if to.rank().is_none() => load_descriptor(machine, value.fields()?, element)?,
                _ => MemRef::from_descriptor(&value, element)?,
            };
            Ok(MemRef { lanes, ..memref }.into())
        }
        Datum::Tensor(_) | Datum::Tuple(_) if [from, to].iter().all(|&ty| ty.is_vector() || is_array(ty)) => {
            let (layout, mut scalars) = (Layout::of(to)?, Vec::new());
            machine.pay_for(&layout)?;
            flatten(&value, &mut scalars);
            let mut scalars = scalars.into_iter();
            distribute(&layout, &mut scalars).filter(|_| scalars.len() == 0).ok_or_else(unknown)
        }
        Datum::Function(function) if is_pointer(to) => function_pointer(machine, *function),
        Datum::Bits(address) if to.as_function().is_some() => {
            Ok(Datum::Function(machine.memory.function_at(*address)?))
        }
        Datum::Tensor(tensor) if count(tensor.shape()) == 1 && is_same_scalar(from.element_or_self(), to) => {
            Ok(tensor.get(0))
        }
        Datum::Bits(_) if to.element_count() == Some(1) && is_same_scalar(from, to.element_or_self()) => {
            Ok(Tensor::splat(Element::of(to)?, &static_shape(to)?, &value).into())
        }
        _ => Err(unknown()),
    }
}

fn flatten(value: &Datum, scalars: &mut Vec<Datum>) {
    match value {
        Datum::Tensor(vector) => scalars.extend((0..vector.len()).map(|lane| vector.get(lane))),
        Datum::Tuple(items) => items.iter().for_each(|item| flatten(item, scalars)),
        scalar => scalars.push(scalar.clone()),
    }
}

/// An unranked memref is its rank and the address of a ranked descriptor.
fn unranked_descriptor(machine: &mut Machine, memref: &MemRef) -> Outcome<Datum> {
    let mut words = Vec::new();
    flatten(&memref.descriptor(), &mut words);
    let address = machine.allocate(8 * words.len() as u64, Origin::Heap)?;
    (0..).zip(&words).try_for_each(|(index, word)| machine.memory.store(address + 8 * index, 8, word))?;
    Ok(Datum::tuple(vec![Datum::Bits(memref.view.sizes.len() as u64), Datum::Bits(address)]))
}

/// The memref behind a rank and the address of a descriptor.
pub fn load_descriptor(machine: &Machine, fields: &[Datum], element: Element) -> Outcome<MemRef> {
    let [rank, address] = fields else { return None.or_malformed() };
    let (rank, address) = (rank.bits()?.min(1 << 32), address.bits()?);
    let words = |first: u64, count: u64| -> Outcome<Vec<Datum>> {
        (first..first + count).map(|index| machine.memory.load(address.wrapping_add(8 * index), 8)).collect()
    };
    let mut fields = words(0, 3)?;
    fields.extend([Datum::tuple(words(3, rank)?), Datum::tuple(words(3 + rank, rank)?)]);
    MemRef::from_descriptor(&Datum::tuple(fields), element)
}
