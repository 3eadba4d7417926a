//! The vector dialect. Scalable vectors cannot be run, since their length is the hardware's.

pub mod memory;
pub mod reductions;
pub mod shapes;

use super::scf::alternatives;
use super::{Table, printing};
use crate::interpreter::code::Slot;
use crate::interpreter::scalar::lane;
use crate::interpreter::shaped::indices;
use crate::interpreter::strided::for_each_index;
use crate::interpreter::{Datum, Element, Machine, OrMalformed, Outcome, Site, Strided, Tensor, cannot_run};

pub static OPS: Table = &[
    ("vector.constant_mask", |site| {
        let (shape, bounds) = (site.result_shape(0)?, site.ints("mask_dim_sizes")?);
        site.kernel1(move |machine, _| box_mask(machine, &shape, &bounds))
    }),
    ("vector.create_mask", |site| {
        let shape = site.result_shape(0)?;
        site.kernel1(move |machine, operands| box_mask(machine, &shape, &indices(&operands)?))
    }),
    ("vector.mask", masked),
    ("vector.print", printing::vector_print),
];

/// True below a bound in each dimension. A vector of rank 0 has one bound too.
fn box_mask(machine: &mut Machine, shape: &[usize], bounds: &[i64]) -> Outcome<Datum> {
    let (mut mask, view) = (machine.zeros(Element::BOOL, shape)?, Strided::dense(shape));
    for_each_index(shape, |index| {
        let is_set = bounds.iter().enumerate().all(|(axis, &bound)| (*index.get(axis).unwrap_or(&0) as i64) < bound);
        mask.set_bits(view.at(index) as usize, is_set.into());
        Ok(())
    })?;
    Ok(mask.into())
}

const MASK: &str = "vector.mask";

/// The ops that look for a `vector.mask` around them.
const MASKABLE: [&str; 5] =
    ["vector.transfer_read", "vector.transfer_write", "vector.reduction", "vector.multi_reduction", "vector.contract"];

fn masked(site: &mut Site) -> Outcome<()> {
    let ir = site.ir;
    if let Some(op) = ir.children(site.op).find(|&op| ir.next_op(op).is_some() && !MASKABLE.contains(&ir.name(op))) {
        return Err(cannot_run(format_args!("masks {}", ir.name(op))));
    }
    alternatives(site, &[], 0..1)?;
    let Some(passed) = site.group("passthru")?.next() else { return Ok(()) };
    let (mask, passed, to) = (site.operand_slot(0)?, site.operand_slot(passed)?, site.result()?);
    site.step(move |machine| {
        let values = [mask, passed, to].map(|slot| machine.get(slot).clone());
        let pick = |index: usize| Ok(lane(&values[if lane(&values[0], index).bits()? != 0 { 2 } else { 1 }], index));
        let result = machine.map_lanes(values[2].lanes()?.element(), &values, pick)?;
        machine.set(to, result);
        Ok(())
    })
}

/// An op's own mask, or that of the `vector.mask` around it.
#[derive(Clone, Copy)]
enum Mask {
    None,
    Operand(usize),
    Around(Slot),
}

impl Mask {
    fn of(site: &mut Site) -> Self {
        let ir = site.ir;
        let around = ir.parent_op(site.op).filter(|&parent| ir.is(parent, MASK)).and_then(|op| ir.operands(op).next());
        match (site.group("mask").ok().and_then(|mut group| group.next()), around) {
            (Some(index), _) => Self::Operand(index),
            (None, Some(mask)) => Self::Around(site.slot(mask)),
            (None, None) => Self::None,
        }
    }

    /// The mask must have this many lanes.
    fn read(self, machine: &Machine, operands: &[Datum], lanes: usize) -> Outcome<Lanes> {
        let mask = match self {
            Self::None => return Ok(Lanes(None)),
            Self::Operand(index) => operands[index].lanes()?,
            Self::Around(slot) => machine.get(slot).lanes()?,
        };
        (mask.len() == lanes).then(|| Lanes(Some(mask.clone()))).or_malformed()
    }
}

/// Which lanes take part.
struct Lanes(Option<Tensor>);

impl Lanes {
    fn has(&self, lane: usize) -> Outcome<bool> {
        self.0.as_ref().map_or(Ok(true), |mask| Ok(mask.get(lane).bits()? != 0))
    }
}
