//! Ops that work element by element.

use crate::dialects::quant::is_quantized;
use crate::dialects::stablehlo::subject::{Subject, real_element, types_fit};
use crate::ir::{Attr, PassResult};

pub fn same_shapes(op: Subject) -> PassResult {
    let mut shapes = op.ir.operand_types(op.op).map(|ty| ty.shape().unwrap_or_default());
    shapes.try_for_each(|shape| op.require_shape("its operands", shape, op.shape(0)).and(op.require_results(shape)))
}

pub fn same_types(op: Subject) -> PassResult {
    let first = op.operand(0);
    match op.ir.operand_types(op.op).chain(op.ir.result_types(op.op)).find(|&ty| !types_fit(ty, first)) {
        Some(other) => op.require(
            false,
            format_args!("requires compatible types for all operands and results, but has '{first}' and '{other}'"),
        ),
        None => Ok(()),
    }
}

/// It may mix quantized types that other ops may not.
pub fn add(op: Subject) -> PassResult {
    let is_all_quantized =
        [op.operand(0), op.operand(1), op.result(0)].iter().all(|ty| is_quantized(ty.element_or_self()));
    if is_all_quantized { same_shapes(op) } else { same_types(op) }
}

/// `abs`, `real` and `imag`.
pub fn to_real(op: Subject) -> PassResult {
    same_shapes(op)?;
    op.require_element("its result", op.result(0), real_element(op.operand(0)))
}

pub fn complex(op: Subject) -> PassResult {
    same_shapes(op)?;
    (0..2).try_for_each(|index| op.require_element("its operands", op.operand(index), real_element(op.result(0))))
}

pub fn compare(op: Subject) -> PassResult {
    same_shapes(op)?;
    op.require_element("both operands", op.operand(1), op.operand(0))
}

fn scalar_or_like(op: Subject, what: &str, index: usize, model: usize) -> PassResult {
    if op.shape(index).is_empty() { Ok(()) } else { op.require_shape(what, op.shape(index), op.shape(model)) }
}

pub fn clamp(op: Subject) -> PassResult {
    for bound in [0, 2] {
        scalar_or_like(op, "a bound that is no scalar", bound, 1)?;
        op.require_element("its bounds", op.operand(bound), op.operand(1))?;
    }
    op.require_types("its result", &[op.result(0)], &[op.operand(1)])
}

pub fn select(op: Subject) -> PassResult {
    scalar_or_like(op, "a predicate that is no scalar", 0, 1)?;
    op.require_types("both choices", &[op.operand(1), op.operand(2)], &[op.result(0); 2])
}

/// A quantized constant holds its stored integers.
pub fn constant(op: Subject) -> PassResult {
    let Some(value) = op.attr("value").and_then(Attr::ty) else { return Ok(()) };
    op.require_results(value.shape().unwrap_or_default())?;
    if is_quantized(op.result(0).element_or_self()) {
        Ok(())
    } else {
        op.require_element("its result", op.result(0), value)
    }
}

/// Each element is cut into narrower ones along a new last axis, or made of those along the last.
pub fn bitcast_convert(op: Subject) -> PassResult {
    let (input, output) = (op.operand(0).element_or_self(), op.result(0).element_or_self());
    op.require(input.is_complex() == output.is_complex(), "cannot convert between real and complex types")?;
    let (Some(from @ 1..), Some(to @ 1..)) = (real_element(input).bit_width(), real_element(output).bit_width()) else {
        return Ok(());
    };
    match from.cmp(&to) {
        std::cmp::Ordering::Equal => op.require_results(op.shape(0)),
        std::cmp::Ordering::Greater => op.require_results(&[op.shape(0), &[(from / to).into()]].concat()),
        std::cmp::Ordering::Less => {
            op.require_shape("its operand", op.shape(0), &[op.result_shape(), &[(to / from).into()]].concat())
        }
    }
}
