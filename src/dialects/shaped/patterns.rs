//! The patterns that make dynamic sizes static, for buffers and tensors alike.

use super::IndexList;
use crate::dialects::arith;
use crate::dialects::memref;
use crate::dialects::tensor;
use crate::ir::{Attr, Evidence, Ir, OPERAND_SEGMENT_SIZES, Op, Reason, Type, Value, Why};
use crate::rewrite::{At, NewOp, Outcome, Rewriter};

static STATIC_SIZE: Reason =
    Reason::new("static-size", "{1} is a constant, so {0} can say so in its type and attributes");

/// Names the first of the op's operands that is a constant.
pub fn because_of_constant(ir: &Ir, op: Op) -> Option<Why> {
    let constant = ir.operands(op).find(|&operand| ir.ty(operand).is_index() && ir.constant(operand).is_some())?;
    Some(STATIC_SIZE.of((op, constant)).seeing(Evidence::DefiningOp(constant)))
}

/// Replaces `op` by `new`, which takes over its regions, and by a cast back to the type that its users expect.
pub fn replace_and_cast_back(rw: &mut Rewriter, why: Why, op: Op, new: NewOp, ty: Type) -> Outcome {
    Some(rw.rewrite(why, |edit| {
        let (new, expected) = (edit.create(At::Before(op), new.results([ty])), edit.ty(edit.result(op, 0)));
        for index in 0..edit.regions(op).len() {
            edit.move_blocks(edit.region(op, index), edit.region(new, index), None);
        }
        let mut result = edit.result(new, 0);
        if ty != expected {
            result = edit.create_value(
                At::Before(op),
                arith::convert(if ty.is_memref() { memref::Cast::NAME } else { tensor::Cast::NAME }, result, expected),
            );
        }
        edit.replace_op(op, &[result]);
    }))
}

/// The shape of the result of an op whose first group of operands is its dynamic sizes.
pub fn result_sizes(ir: &Ir, op: Op) -> IndexList {
    let operands: Vec<Value> = ir.operand_range_at(op, 0).map(|index| ir.operand(op, index)).collect();
    IndexList { entries: ir.ty(ir.result(op, 0)).shape().unwrap_or_default().to_vec(), operands }
}

pub fn make_sizes_static(rw: &mut Rewriter, op: Op) -> Outcome {
    let why = because_of_constant(rw, op)?;
    let old = result_sizes(rw, op);
    let sizes = Some(old.with_constants(rw, 0)).filter(|sizes| *sizes != old)?;
    let others = rw.operands(op).skip(old.operands.len());
    let mut new = NewOp::like(rw, op);
    if rw.has_attr(op, OPERAND_SEGMENT_SIZES) {
        new = new.attr(OPERAND_SEGMENT_SIZES, Attr::i32_array(&[sizes.operands.len() as i32, others.len() as i32]));
    }
    let (new, ty) = (new.operands(sizes.operands).operands(others), rw.ty(rw.result(op, 0)).with_shape(&sizes.entries));
    replace_and_cast_back(rw, why, op, new, ty)
}
