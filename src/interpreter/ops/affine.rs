//! The affine dialect, but for `affine.parallel`.

use super::Table;
use super::scf::{conditional, counted_loop};
use super::vector::memory::{load_vector, store_vector};
use crate::interpreter::code::Slot;
use crate::interpreter::layout::Layout;
use crate::interpreter::shaped::indices;
use crate::interpreter::{Datum, Element, Machine, OrMalformed, Outcome, Site, trap};
use crate::ir::{AffineExpr, AffineKind, AffineMap, AffineOp, AttrKind};
use smallvec::SmallVec;
use std::ops::Range;

pub static OPS: Table = &[
    ("affine.apply affine.min", |site| extreme_result(site, i64::min)),
    ("affine.max", |site| extreme_result(site, i64::max)),
    ("affine.for", for_loop),
    ("affine.if", if_else),
    ("affine.load", load),
    ("affine.store", store),
    ("affine.vector_load", |site| {
        let (map, shape) = (map(site, "map")?, site.result_shape(0)?);
        site.kernel1(move |machine, operands| {
            let (memref, inputs) = operands.split_first().or_malformed()?;
            load_vector(machine, memref.memref()?, &apply(map, &indices(inputs)?)?, &shape)
        })
    }),
    ("affine.vector_store", |site| {
        let map = map(site, "map")?;
        site.kernel(move |machine, operands| {
            let ([value, memref], inputs) = operands.split_first_chunk().or_malformed()?;
            store_vector(machine, memref.memref()?, &apply(map, &indices(inputs)?)?, value.lanes()?)
                .map(|()| Vec::new())
        })
    }),
    ("affine.delinearize_index", delinearize),
    ("affine.linearize_index", linearize),
];

/// The inputs are the dimensions and then the symbols.
pub fn evaluate(expr: AffineExpr, dims: u32, inputs: &[i64]) -> Outcome<i64> {
    let (op, lhs, rhs) = match expr.kind() {
        AffineKind::Dim(index) => return inputs.get(index as usize).copied().or_malformed(),
        AffineKind::Symbol(index) => return inputs.get(dims as usize + index as usize).copied().or_malformed(),
        AffineKind::Constant(value) => return Ok(value),
        AffineKind::Binary(op, lhs, rhs) => (op, evaluate(lhs, dims, inputs)?, evaluate(rhs, dims, inputs)?),
    };
    match op {
        AffineOp::Add => Ok(lhs.wrapping_add(rhs)),
        AffineOp::Mul => Ok(lhs.wrapping_mul(rhs)),
        AffineOp::Mod => Ok(lhs.rem_euclid(divisor(lhs, rhs)?)),
        AffineOp::FloorDiv => Ok(lhs.div_euclid(divisor(lhs, rhs)?)),
        AffineOp::CeilDiv => Ok(lhs.div_euclid(divisor(lhs, rhs)?) + i64::from(lhs % rhs != 0)),
    }
}

fn divisor(dividend: i64, divisor: i64) -> Outcome<i64> {
    if divisor > 0 {
        Ok(divisor)
    } else {
        Err(trap(format_args!("divides {dividend} by {divisor}, which is not positive")))
    }
}

pub fn apply(map: &AffineMap, inputs: &[i64]) -> Outcome<SmallVec<[i64; 8]>> {
    let mut results = SmallVec::new();
    for &result in &map.results {
        results.push(evaluate(result, map.dims, inputs)?);
    }
    Ok(results)
}

pub fn map(site: &Site, name: &str) -> Outcome<&'static AffineMap> {
    site.attr(name)?.as_affine_map().or_malformed()
}

fn extreme_result(site: &mut Site, pick: fn(i64, i64) -> i64) -> Outcome<()> {
    let to = site.result()?;
    extreme(site, "map", 0..site.ir.operand_count(site.op), pick, to)
}

/// Sets a slot to the least or the greatest result of a map.
fn extreme(site: &mut Site, name: &str, operands: Range<usize>, pick: fn(i64, i64) -> i64, to: Slot) -> Outcome<()> {
    let (map, inputs) = (map(site, name)?, site.operand_slots(operands)?);
    site.step(move |machine| {
        let result = match machine.indices(&inputs) {
            Ok(inputs) => Datum::Bits(apply(map, &inputs)?.into_iter().reduce(pick).or_malformed()? as u64),
            Err(_) => Datum::Poison,
        };
        machine.set(to, result);
        Ok(())
    })
}

fn for_loop(site: &mut Site) -> Outcome<()> {
    let (lower, upper) = (site.temporary(), site.temporary());
    extreme(site, "lowerBoundMap", site.group("lowerBoundOperands")?, i64::max, lower)?;
    extreme(site, "upperBoundMap", site.group("upperBoundOperands")?, i64::min, upper)?;
    let step = site.slot_with(site.attr("step")?.as_i64().filter(|&step| step > 0).or_malformed()? as u64);
    let inits = site.sources(site.group("inits")?);
    counted_loop(site, [lower, upper, step], &inits, Element::I64, false)
}

fn if_else(site: &mut Site) -> Outcome<()> {
    let AttrKind::IntegerSet(set) = site.attr("condition")?.kind() else { return false.or_malformed() };
    let (inputs, condition) = (site.operand_slots(0..site.ir.operand_count(site.op))?, site.temporary());
    site.step(move |machine| {
        let (inputs, mut holds) = (machine.indices(&inputs)?, true);
        for &(expr, is_equality) in &set.constraints {
            let value = evaluate(expr, set.dims, &inputs)?;
            holds &= if is_equality { value == 0 } else { value >= 0 };
        }
        machine.set(condition, Datum::Bits(holds.into()));
        Ok(())
    })?;
    conditional(site, condition)
}

/// An element of a memref, by subscripts that may pass through a map.
pub struct Access {
    memref: Slot,
    inputs: Vec<Slot>,
    map: Option<&'static AffineMap>,
    pub layout: Layout,
}

impl Access {
    /// The memref is the operand with this number, and the subscripts follow it.
    pub fn new(site: &mut Site, memref: usize, map: Option<&'static AffineMap>) -> Outcome<Self> {
        Ok(Self {
            layout: Layout::of(site.operand_type(memref)?.element().or_malformed()?)?,
            inputs: site.operand_slots(memref + 1..site.ir.operand_count(site.op))?,
            memref: site.operand_slot(memref)?,
            map: map.filter(|map| !map.is_identity() || map.symbols > 0),
        })
    }

    #[inline]
    pub fn address(&self, machine: &Machine) -> Outcome<u64> {
        let (memref, mut index) = (machine.get(self.memref).memref()?, machine.indices(&self.inputs)?);
        if let Some(map) = self.map {
            index = apply(map, &index)?;
        }
        memref.address(memref.view.position(&index)?, &self.layout)
    }

    pub fn load(self, site: &mut Site) -> Outcome<()> {
        let to = site.result()?;
        site.step(move |machine| {
            machine.pay_for(&self.layout)?;
            let value = self.layout.load(&machine.memory, self.address(machine)?)?;
            machine.set(to, value);
            Ok(())
        })
    }

    /// The value is the first operand.
    pub fn store(self, site: &mut Site) -> Outcome<()> {
        let value = site.operand_slot(0)?;
        site.step(move |machine| {
            machine.pay_for(&self.layout)?;
            let (address, value) = (self.address(machine)?, machine.fetch(value.into()));
            self.layout.store(&mut machine.memory, address, &value)
        })
    }
}

fn load(site: &mut Site) -> Outcome<()> {
    Access::new(site, 0, Some(map(site, "map")?))?.load(site)
}

fn store(site: &mut Site) -> Outcome<()> {
    Access::new(site, 1, Some(map(site, "map")?))?.store(site)
}

/// A basis may begin with a bound for the outermost index, which plays no part in the result.
fn inner_basis(basis: &[i64], indices: usize) -> Outcome<&[i64]> {
    basis.get((basis.len() + 1).checked_sub(indices).or_malformed()?..).or_malformed()
}

fn delinearize(site: &mut Site) -> Outcome<()> {
    let (basis, count) = (site.mixed("static_basis", "dynamic_basis")?, site.ir.result_count(site.op));
    site.kernel(move |_, operands| {
        let (mut rest, mut results) = (operands.first().or_malformed()?.bits()? as i64, Vec::new());
        for &size in inner_basis(&basis.resolve(&operands)?, count)?.iter().rev() {
            results.push(rest.rem_euclid(divisor(rest, size)?));
            rest = rest.div_euclid(size);
        }
        Ok(results.into_iter().chain([rest]).rev().map(|index| Datum::Bits(index as u64)).collect())
    })
}

fn linearize(site: &mut Site) -> Outcome<()> {
    let (basis, group) = (site.mixed("static_basis", "dynamic_basis")?, site.group("multi_index")?);
    site.kernel1(move |_, operands| {
        let (index, basis) = (indices(&operands[group.clone()])?, basis.resolve(&operands)?);
        let (&first, rest) = index.split_first().or_malformed()?;
        let digits = rest.iter().zip(inner_basis(&basis, index.len())?);
        Ok(Datum::Bits(digits.fold(first, |sum, (&digit, &size)| sum.wrapping_mul(size).wrapping_add(digit)) as u64))
    })
}
