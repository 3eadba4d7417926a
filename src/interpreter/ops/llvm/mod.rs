//! The LLVM dialect's own ops. Those that mean the same as an op of arith, math, cf or vector stand beside that.

pub mod constants;
pub mod intrinsics;
pub mod memory;

use super::Table;
use crate::interpreter::layout::Layout;
use crate::interpreter::{Datum, OrMalformed, Outcome, Site, Tensor};
use std::rc::Rc;

pub static OPS: Table = &[
    ("llvm.extractvalue", |site| {
        let (container, path, to) = (site.operand_slot(0)?, site.naturals("position")?, site.result()?);
        site.step(move |machine| {
            let field =
                path.iter().try_fold(machine.get(container), |outer, &index| outer.fields()?.get(index).or_malformed());
            let field = field?.clone();
            machine.set(to, field);
            Ok(())
        })
    }),
    ("llvm.insertvalue", insert_value),
    // Any value would do for poison; this one is zero.
    ("llvm.freeze", |site| {
        let layout = Layout::of(site.result_type(0)?)?;
        site.kernel1(move |machine, operands| {
            machine.pay_for(&layout)?;
            Ok(frozen(operands.first().or_malformed()?, &layout.filled(false)))
        })
    }),
];

fn insert_value(site: &mut Site) -> Outcome<()> {
    let (path, to) = (site.naturals("position")?, site.result()?);
    let [container, value] = site.sources_from(0)[..] else { return false.or_malformed() };
    site.step(move |machine| {
        let (mut container, value) = (machine.fetch(container), machine.fetch(value));
        let mut field = &mut container;
        for &index in &path {
            let Datum::Tuple(fields) = field else { return field.fields().map(drop) };
            if Rc::strong_count(fields) > 1 {
                machine.charge(fields.len() as u64 / 8)?;
            }
            field = Rc::make_mut(fields).get_mut(index).or_malformed()?;
        }
        *field = value;
        machine.set(to, container);
        Ok(())
    })
}

fn frozen(value: &Datum, zero: &Datum) -> Datum {
    match (value, zero) {
        (Datum::Poison, _) => zero.clone(),
        (Datum::Tuple(fields), Datum::Tuple(zeros)) => {
            Datum::tuple(fields.iter().zip(zeros.iter()).map(|(field, zero)| frozen(field, zero)).collect())
        }
        (Datum::Tensor(vector), _) => {
            let lanes = (0..vector.len()).map(|lane| if vector.is_poison(lane) { 0 } else { vector.bits(lane) });
            Tensor::from_bits(vector.element(), vector.shape(), lanes).into()
        }
        _ => value.clone(),
    }
}
