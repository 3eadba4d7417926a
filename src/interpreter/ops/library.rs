//! The functions that a module may declare without defining: C's memory functions, libm, and those of MLIR's runner.
//! None of them reaches the host.

use super::llvm::memory::{bulk, copy, copy_apart, fill};
use super::math::find_libm;
use super::memref::copy_strided;
use super::printing::{self, load_unranked};
use super::{Table, entries};
use crate::interpreter::memory::Origin;
use crate::interpreter::memref::same_shape;
use crate::interpreter::{Datum, Element, Machine, OrMalformed, Outcome, Site, cannot_run, trap};
use crate::ir::FloatKind;

static FUNCTIONS: Table = &[
    ("malloc _mlir_memref_to_llvm_alloc", |site| {
        allocator(site, |machine, [size]| machine.allocate(size, Origin::Heap))
    }),
    ("aligned_alloc _mlir_memref_to_llvm_aligned_alloc", |site| {
        allocator(site, |machine, [_, size]| machine.allocate(size, Origin::Heap))
    }),
    ("calloc", |site| {
        allocator(site, |machine, [count, size]| {
            let address = machine.allocate(count.saturating_mul(size), Origin::Heap)?;
            machine.memory.fill(address, count * size, &Datum::Bits(0)).map(|()| address)
        })
    }),
    ("realloc", |site| allocator(site, reallocate)),
    ("free _mlir_memref_to_llvm_free", |site| {
        site.kernel(|machine, operands| match operands.first().or_malformed()?.bits()? {
            0 => Ok(Vec::new()),
            address => machine.memory.free(address).map(|()| Vec::new()),
        })
    }),
    ("memcpy", |site| bulk(site, copy_apart)),
    ("memmove", |site| bulk(site, copy)),
    ("memset", |site| bulk(site, fill)),
    ("memrefCopy", memref_copy),
    ("abort", |_| Err(trap("calls abort"))),
    ("puts", |site| printing::string(site, "\n")),
    ("printString", |site| printing::string(site, "")),
    ("printI64", |site| printing::value(site, Element::I64)),
    ("printU64", |site| printing::value(site, printing::UNSIGNED)),
    ("printF16", |site| printing::value(site, Element::Float(FloatKind::F16))),
    ("printBF16", |site| printing::value(site, Element::Float(FloatKind::BF16))),
    ("printF32", |site| printing::value(site, Element::F32)),
    ("printF64", |site| printing::value(site, Element::F64)),
    ("printOpen", |site| printing::text(site, "( ")),
    ("printClose", |site| printing::text(site, " )")),
    ("printComma", |site| printing::text(site, ", ")),
    ("printNewline", |site| printing::text(site, "\n")),
    ("printMemrefI32", |site| printing::memref(site, Element::I32)),
    ("printMemrefI64 printMemrefInd", |site| printing::memref(site, Element::I64)),
    ("printMemrefF32", |site| printing::memref(site, Element::F32)),
    ("printMemrefF64", |site| printing::memref(site, Element::F64)),
];

pub fn library_call(site: &mut Site, name: &str) -> Outcome<()> {
    let plain = name.strip_prefix("_mlir_ciface_").unwrap_or(name);
    let prepare =
        entries(FUNCTIONS).find(|entry| entry.0 == plain).map(|entry| entry.1).or_else(|| find_libm(site, name));
    prepare.ok_or_else(|| cannot_run(format_args!("calls @{name}, which has no body")))?(site)
}

fn allocator<const N: usize>(site: &mut Site, run: fn(&mut Machine, [u64; N]) -> Outcome<u64>) -> Outcome<()> {
    site.kernel1(move |machine, operands| {
        let numbers: Vec<u64> = operands.iter().map(Datum::bits).collect::<Outcome<_>>()?;
        run(machine, numbers.try_into().ok().or_malformed()?).map(Datum::Bits)
    })
}

fn reallocate(machine: &mut Machine, [old, size]: [u64; 2]) -> Outcome<u64> {
    let new = machine.allocate(size, Origin::Heap)?;
    if old != 0 {
        let kept = machine.memory.size_from(old)?.min(size);
        machine.memory.copy(new, old, kept)?;
        machine.memory.free(old)?;
    }
    Ok(new)
}

/// The operands are the size of an element, and the addresses of two unranked descriptors.
fn memref_copy(site: &mut Site) -> Outcome<()> {
    site.kernel(|machine, operands| {
        let [size, source, target] = &operands[..] else { return None.or_malformed() };
        let (source, target) =
            (load_unranked(machine, source, Element::I64)?, load_unranked(machine, target, Element::I64)?);
        same_shape(&source.view.sizes, &target.view.sizes)?;
        machine.charge((source.view.len() as u64).saturating_mul(1 + size.bits()? / 16))?;
        copy_strided(machine, &source, &target, size.bits()?).map(|()| Vec::new())
    })
}
