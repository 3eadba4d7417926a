//! The memref dialect: allocating, reading and writing. Its views are in `views`.

use super::Table;
use super::affine::Access;
use super::combining::Combiner;
use crate::interpreter::memory::Origin;
use crate::interpreter::memref::{same_shape, size};
use crate::interpreter::site::static_shape;
use crate::interpreter::{Datum, Element, Machine, MemRef, OrMalformed, Outcome, Site, Strided, cannot_run};
use crate::ir::{Op, Type};

pub static OPS: Table = &[
    ("memref.alloc", |site| allocate(site, Origin::Heap)),
    ("memref.alloca", |site| allocate(site, Origin::Stack)),
    ("memref.realloc", reallocate),
    ("memref.dealloc", |site| {
        let memref = site.operand_slot(0)?;
        site.step(move |machine| {
            let address = machine.get(memref).memref()?.allocated;
            machine.memory.free(address)
        })
    }),
    ("memref.load", |site| Access::new(site, 0, None)?.load(site)),
    ("memref.store", |site| Access::new(site, 1, None)?.store(site)),
    ("memref.copy", |site| {
        site.kernel(|machine, operands| {
            let [source, target] = &operands[..] else { return None.or_malformed() };
            copy(machine, source.memref()?, target.memref()?).map(|()| Vec::new())
        })
    }),
    ("memref.get_global", |site| {
        let (global, ty) = (site.callee(site.attr("name")?)?, site.result_type(0)?);
        site.kernel1(move |machine, _| get_global(machine, global, ty))
    }),
    ("memref.atomic_rmw", |site| {
        let (kind, value) = (site.case("kind").or_malformed()?, site.operand_slot(0)?);
        let (combiner, _) = Combiner::of_arith_kind(kind, Element::of(site.result_type(0)?)?)?;
        update(site, 1, move |machine, old| match (old, machine.get(value)) {
            // Only `assign` can mend poison.
            (Datum::Poison, new) if kind == 3 => Ok(new.clone()),
            (old, new) => combiner.apply(&old, new),
        })
    }),
    ("memref.generic_atomic_rmw", |site| {
        let body = site.body(0)?;
        update(site, 0, move |machine, old| machine.run_body(body, vec![old])?.pop().or_malformed())
    }),
    ("memref.prefetch affine.prefetch", |_| Ok(())),
];

fn allocate(site: &mut Site, origin: Origin) -> Outcome<()> {
    if !site.group("symbolOperands")?.is_empty() {
        return Err(cannot_run("has symbols for its layout"));
    }
    let (ty, shape) = (site.result_type(0)?, site.mixed_shape(0)?);
    site.kernel1(move |machine, operands| Ok(machine.allocate_memref(ty, &shape.sizes(&operands)?, origin)?.into()))
}

fn reallocate(site: &mut Site) -> Outcome<()> {
    let (ty, shape) = (site.result_type(0)?, site.mixed_shape(1)?);
    site.kernel1(move |machine, operands| {
        let old = operands.first().or_malformed()?.memref()?;
        let new = machine.allocate_memref(ty, &shape.sizes(&operands)?, Origin::Heap)?;
        let kept = Strided::dense(&[old.view.len().min(new.view.len())]);
        copy(machine, &old.with_view(kept.clone()), &new.with_view(kept))?;
        machine.memory.free(old.allocated)?;
        Ok(new.into())
    })
}

pub fn copy(machine: &mut Machine, source: &MemRef, target: &MemRef) -> Outcome<()> {
    let (layout, sizes) = (source.layout(), &source.view.sizes);
    same_shape(sizes, &target.view.sizes)?;
    machine.charge(source.view.len() as u64)?;
    copy_strided(machine, source, target, layout.size)
}

/// For memrefs of one shape. Whole rows are copied at once where both are contiguous.
pub fn copy_strided(machine: &mut Machine, source: &MemRef, target: &MemRef, element_bytes: u64) -> Outcome<()> {
    let (mut from, mut to, mut run) = (source.view.clone(), target.view.clone(), 1i64);
    while let Some(&size) = from.sizes.last()
        && (size == 1 || [&from, &to].iter().all(|view| view.strides[from.sizes.len() - 1] == run))
    {
        run = run.saturating_mul(size as i64);
        from.sizes.pop();
        to.sizes.pop();
    }
    if run == 0 {
        return Ok(());
    }
    for (from, to) in from.positions().zip(to.positions()) {
        let from = source.address_by(from as isize as i64, element_bytes)?;
        let to = target.address_by(to as isize as i64, element_bytes)?;
        machine.memory.copy(to, from, (size(run)? as u64).saturating_mul(element_bytes))?;
    }
    Ok(())
}

fn get_global(machine: &mut Machine, global: Op, ty: Type) -> Outcome<Datum> {
    if let Some(known) = machine.globals.get(&global) {
        return Ok(known.clone());
    }
    let (ir, name) = (machine.ir, machine.ir.symbol_name(global).unwrap_or_default());
    let value = ir.attr(global, "initial_value");
    let value = value.ok_or_else(|| cannot_run(format_args!("needs @{name}, which is defined elsewhere")))?;
    let memref = machine.allocate_memref(ty, &static_shape(ty)?, Origin::Global)?;
    if !value.is_unit() {
        let contents = machine.constant(value)?;
        machine.write_memref(&memref, &contents)?;
    }
    if ir.has_attr(global, "constant") {
        machine.memory.protect(memref.allocated);
    }
    Ok(machine.globals.entry(global).or_insert(memref.into()).clone())
}

/// Replaces an element, and gives the old one.
fn update(
    site: &mut Site,
    memref: usize,
    new: impl Fn(&mut Machine, Datum) -> Outcome<Datum> + 'static,
) -> Outcome<()> {
    let (access, to) = (Access::new(site, memref, None)?, site.result()?);
    site.step(move |machine| {
        let address = access.address(machine)?;
        let old = access.layout.load(&machine.memory, address)?;
        let new = new(machine, old.clone())?;
        machine.set(to, old);
        access.layout.store(&mut machine.memory, address, &new)
    })
}
