//! Pointers, loads and stores.

use crate::interpreter::code::Slot;
use crate::interpreter::layout::{Layout, Parts, lane_bits};
use crate::interpreter::memory::{Origin, displaced, is_same_allocation};
use crate::interpreter::ops::Table;
use crate::interpreter::ops::combining::Combiner;
use crate::interpreter::ops::vector::memory::Lookup;
use crate::interpreter::scalar::lane;
use crate::interpreter::site::static_shape;
use crate::interpreter::{Datum, Element, Machine, OrMalformed, Outcome, Site, Tensor, cannot_run, trap};
use crate::ir::Type;
use std::borrow::Borrow;

pub static OPS: Table = &[
    ("llvm.alloca", |site| {
        let size = Layout::of(site.attr("elem_type")?.as_type().or_malformed()?)?.size;
        site.kernel1(move |machine, operands| {
            let count = operands.first().or_malformed()?.bits()?;
            Ok(Datum::Bits(machine.allocate(count.saturating_mul(size), Origin::Stack)?))
        })
    }),
    ("llvm.getelementptr", element_pointer),
    ("llvm.load", |site| {
        let (layout, address, to) = (accessed(site.result_type(0)?)?, site.operand_slot(0)?, site.result()?);
        site.step(move |machine| {
            machine.pay_for(&layout)?;
            let value = layout.load(&machine.memory, machine.get(address).bits()?)?;
            machine.set(to, value);
            Ok(())
        })
    }),
    ("llvm.store", |site| {
        let (layout, value, address) = (accessed(site.operand_type(0)?)?, site.operand_slot(0)?, site.operand_slot(1)?);
        site.step(move |machine| {
            machine.pay_for(&layout)?;
            let (address, value) = (machine.get(address).bits()?, machine.fetch(value.into()));
            layout.store(&mut machine.memory, address, &value)
        })
    }),
    ("llvm.atomicrmw", atomic_update),
    ("llvm.cmpxchg", compare_exchange),
    ("llvm.intr.memcpy llvm.intr.memcpy.inline", |site| bulk(site, copy_apart)),
    ("llvm.intr.memmove", |site| bulk(site, copy)),
    ("llvm.intr.memset llvm.intr.memset.inline", |site| bulk(site, fill)),
    ("llvm.intr.stacksave", |site| site.kernel1(|machine, _| Ok(Datum::Bits(machine.memory.allocas() as u64)))),
    ("llvm.intr.stackrestore", |site| {
        site.kernel(|machine, operands| {
            machine.memory.pop_allocas(operands.first().or_malformed()?.bits()? as usize);
            Ok(Vec::new())
        })
    }),
    ("llvm.intr.masked.load", |site| masked_load(site, Lookup::InPlace)),
    ("llvm.intr.masked.expandload", |site| masked_load(site, Lookup::Packed)),
    ("llvm.intr.masked.gather", |site| masked_load(site, Lookup::Indexed)),
    ("llvm.intr.masked.store", |site| masked_store(site, Lookup::InPlace)),
    ("llvm.intr.masked.compressstore", |site| masked_store(site, Lookup::Packed)),
    ("llvm.intr.masked.scatter", |site| masked_store(site, Lookup::Indexed)),
];

fn accessed(ty: Type) -> Outcome<Layout> {
    let layout = Layout::of(ty)?;
    match layout.parts {
        Parts::Vector(element, _) if u64::from(element.width()) != lane_bits(element) => {
            Err(cannot_run(format_args!("accesses a {ty}, whose lanes straddle bytes")))
        }
        _ => Ok(layout),
    }
}

/// A pointer may leave its allocation, `inbounds` or not, and traps only if it is used there.
fn element_pointer(site: &mut Site) -> Outcome<()> {
    let pointee = Layout::of(site.attr("elem_type")?.as_type().or_malformed()?)?;
    let (mut constant, mut terms, mut layout) = (0i64, Vec::new(), pointee);
    for (depth, index) in site.ints("rawConstantIndices")?.into_iter().enumerate() {
        layout = match &layout.parts {
            _ if depth == 0 => layout,
            Parts::Array(item, _) => Layout::clone(item),
            Parts::Vector(element, _) => Layout::of_lanes(*element, &[]),
            Parts::Struct(fields) => {
                let (offset, field) = fields.get(index as usize).or_malformed()?.clone();
                (constant, layout) = (constant.wrapping_add(offset as i64), field);
                continue;
            }
            Parts::Scalar(..) | Parts::Wide(_) => return false.or_malformed(),
        };
        if index == i64::from(i32::MIN) {
            let operand = 1 + terms.len();
            let (slot, element) = (site.operand_slot(operand)?, Element::of(site.operand_type(operand)?)?);
            terms.push(Term { slot, element, factor: layout.size as i64 });
        } else {
            constant = constant.wrapping_add(index.wrapping_mul(layout.size as i64));
        }
    }
    let (base, to) = (site.operand_slot(0)?, site.result()?);
    if site.result_type(0)?.is_vector() {
        return site.kernel1(move |machine, operands| {
            machine.map_lanes(Element::I64, &operands, |index| {
                let indices = terms.iter().zip(&operands[1..]).map(|(term, operand)| (term, lane(operand, index)));
                Ok(moved(&lane(&operands[0], index), constant, indices))
            })
        });
    }
    site.step(move |machine| {
        let result = moved(machine.get(base), constant, terms.iter().map(|term| (term, machine.get(term.slot))));
        machine.set(to, result);
        Ok(())
    })
}

/// An index that is an operand, and the bytes that it counts.
struct Term {
    slot: Slot,
    element: Element,
    factor: i64,
}

#[inline]
fn moved<'a>(base: &Datum, constant: i64, indices: impl Iterator<Item = (&'a Term, impl Borrow<Datum>)>) -> Datum {
    let mut distance = constant;
    for (term, index) in indices {
        let &Datum::Bits(index) = index.borrow() else { return Datum::Poison };
        distance = distance.wrapping_add(term.element.signed(index).wrapping_mul(term.factor));
    }
    let &Datum::Bits(base) = base else { return Datum::Poison };
    displaced(base, distance).map_or(Datum::Poison, Datum::Bits)
}

fn atomic_update(site: &mut Site) -> Outcome<()> {
    let (ty, kind) = (site.result_type(0)?, site.ir.case_name(site.op, "bin_op").or_malformed()?);
    (!ty.is_vector()).or_malformed()?;
    let (layout, combiner) = (Layout::of(ty)?, Combiner::of_llvm_kind(kind, Element::of(ty)?)?);
    site.kernel1(move |machine, operands| {
        let [address, value] = &operands[..] else { return None.or_malformed() };
        let old = layout.load(&machine.memory, address.bits()?)?;
        let new = if kind == "xchg" { value.clone() } else { combiner.apply(&old, value)? };
        layout.store(&mut machine.memory, address.bits()?, &new).map(|()| old)
    })
}

fn compare_exchange(site: &mut Site) -> Outcome<()> {
    let layout = Layout::of(site.operand_type(1)?)?;
    site.kernel1(move |machine, operands| {
        let [address, expected, new] = &operands[..] else { return None.or_malformed() };
        machine.pay_for(&layout)?;
        let old = layout.load(&machine.memory, address.bits()?)?;
        let is_equal = old.bits()? == expected.bits()?;
        if is_equal {
            layout.store(&mut machine.memory, address.bits()?, new)?;
        }
        Ok(Datum::tuple(vec![old, Datum::Bits(is_equal.into())]))
    })
}

type Bulk = fn(&mut Machine, u64, &Datum, u64) -> Outcome<()>;

/// The operands are the target, the source or a byte, and the length. The C functions also return the target.
pub fn bulk(site: &mut Site, run: Bulk) -> Outcome<()> {
    let (stated, results) = (site.ir.int_attr(site.op, "len"), site.ir.result_count(site.op));
    site.kernel(move |machine, operands| {
        let [target, source, rest @ ..] = &operands[..] else { return None.or_malformed() };
        let length = rest.first().map_or(stated.map(|length| length as u64).or_malformed(), Datum::bits)?;
        run(machine, target.bits()?, source, length)?;
        machine.charge(length / 16)?;
        Ok(vec![target.clone(); results])
    })
}

pub fn copy(machine: &mut Machine, target: u64, source: &Datum, length: u64) -> Outcome<()> {
    machine.memory.copy(target, source.bits()?, length)
}

pub fn copy_apart(machine: &mut Machine, target: u64, source: &Datum, length: u64) -> Outcome<()> {
    let from = source.bits()?;
    if is_same_allocation(target, from) && (1..length).contains(&target.abs_diff(from)) {
        return Err(trap(format_args!("copies {length} bytes between ranges that overlap")));
    }
    copy(machine, target, source, length)
}

pub fn fill(machine: &mut Machine, target: u64, byte: &Datum, length: u64) -> Outcome<()> {
    machine.memory.fill(target, length, byte)
}

/// Each lane that the mask switches on, with its address.
fn lane_addresses(
    lookup: Lookup,
    pointers: &Datum,
    mask: &Datum,
    lanes: usize,
    size: u64,
) -> Outcome<Vec<(usize, u64)>> {
    (mask.lanes()?.len() == lanes && pointers.lanes().map_or(true, |pointers| pointers.len() == lanes))
        .or_malformed()?;
    let mut found = Vec::new();
    for index in 0..lanes {
        if lane(mask, index).bits()? != 0 {
            let before = match lookup {
                Lookup::InPlace => index,
                Lookup::Packed => found.len(),
                Lookup::Indexed => 0,
            };
            found.push((index, lane(pointers, index).bits()?.wrapping_add(before as u64 * size)));
        }
    }
    Ok(found)
}

fn lane_layout(vector: Type) -> Outcome<Layout> {
    let element = Element::of(vector)?;
    if element.width() as usize != 8 * element.bytes() {
        return Err(cannot_run(format_args!("masks a {vector}, whose lanes are not whole bytes")));
    }
    Ok(Layout::of_lanes(element, &[]))
}

fn masked_load(site: &mut Site, lookup: Lookup) -> Outcome<()> {
    let ty = site.result_type(0)?;
    let (element, shape, layout) = (Element::of(ty)?, static_shape(ty)?, lane_layout(ty)?);
    site.kernel1(move |machine, operands| {
        let [pointers, mask, rest @ ..] = &operands[..] else { return None.or_malformed() };
        machine.reserve(element, &shape)?;
        let mut vector =
            rest.first().map_or_else(|| Ok(Tensor::poison(element, &shape)), |passed| passed.lanes().cloned())?;
        for (index, address) in lane_addresses(lookup, pointers, mask, vector.len(), layout.size)? {
            vector.set(index, &layout.load(&machine.memory, address)?);
        }
        Ok(vector.into())
    })
}

fn masked_store(site: &mut Site, lookup: Lookup) -> Outcome<()> {
    let layout = lane_layout(site.operand_type(0)?)?;
    site.kernel(move |machine, operands| {
        let [vector, pointers, mask] = &operands[..] else { return None.or_malformed() };
        let vector = vector.lanes()?;
        machine.charge(vector.len() as u64)?;
        for (index, address) in lane_addresses(lookup, pointers, mask, vector.len(), layout.size)? {
            layout.store(&mut machine.memory, address, &vector.get(index))?;
        }
        Ok(Vec::new())
    })
}
