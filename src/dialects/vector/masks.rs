//! Masks, and `vector.mask`, which shows the one op inside it on its own line, without results or terminator.

use super::views::{ConstantMask, Mask, Yield};
use super::{checked, dims, result_type, sizes};
use crate::ir::*;
use crate::syntax::{OpParser, OpPrinter, OpState, PResult, RegionStyle};

pub static OPS: &[OpDef] = &[
    checked(Mask::NAME, verify, "Runs the op inside it only for the elements that a mask picks."),
    checked(ConstantMask::NAME, verify_constant, "Makes a mask that is true up to a constant size in each dimension."),
    checked("vector.create_mask", verify_created, "Makes a mask that is true up to a given size in each dimension."),
    OpDef::DEFAULT.named(Yield::NAME, "Ends a region, and hands these values to the op around it."),
];

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let mask = parser.operand()?;
    let passthru = if parser.eat(",") { Some(parser.operand()?) } else { None };
    let region = parser.region(&[])?;
    let block = parser.ensure_block(region);
    let last = parser.ir.last_op(block);
    if !last.is_some_and(|last| Yield::is(&parser.ir, last)) {
        let mut terminator = parser.implicit_op(Yield::NAME);
        terminator.operands.extend(last.into_iter().flat_map(|masked| parser.ir.results(masked)));
        parser.append(block, &terminator);
    }
    state.regions.push(region);
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let mask_type = parser.ty()?;
    state.results.extend(parser.arrow_types()?);
    parser.add_operands_of(state, &[mask], mask_type)?;
    match (passthru, state.results.first()) {
        (None, _) => Ok(()),
        (Some(passthru), Some(&ty)) => parser.add_operands_of(state, &[passthru], ty),
        (Some(_), None) => Err(parser.invalid_op(state, "expects a result if passthru operand is provided")),
    }
}

/// The masked op, or else the terminator; `None` if there is more to the body than that op tells.
fn shown_op(ir: &Ir, op: Op) -> Option<Op> {
    let body = ir.body(op)?;
    let (first, last) = (ir.first_op(body)?, ir.last_op(body)?);
    let is_handed_on = ir.next_op(first) == Some(last) && ir.operands(last).eq(ir.results(first));
    (first == last || is_handed_on).then_some(first)
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    let (ir, mask) = (printer.ir, Mask::wrap(op));
    printer.write(" ");
    printer.values(ir.operands(op));
    printer.write(" ");
    match shown_op(ir, op).filter(|&inner| ir.regions(inner).is_empty() && ir.inferred_syntax(inner).is_none()) {
        Some(inner) => {
            printer.write("{ ");
            printer.op_after_results(inner);
            printer.write(" }");
        }
        None => printer.region(mask.mask_region(ir), RegionStyle::FULL),
    }
    printer.attr_dict(op, &[]);
    printer.write(" : ");
    printer.types_of([mask.mask(ir)]);
    if ir.result_count(op) > 0 {
        printer.write(" -> ");
        printer.types(ir.result_types(op));
    }
}

fn verify(ir: &Ir, op: Op) -> PassResult {
    let message = "expects only one operation to mask, whose results are yielded";
    let inner = shown_op(ir, op).ok_or_else(|| ir.op_error(op, message))?;
    // The results of unknown syntax are inferred from their names, and here they have none.
    let Some(def) = ir.def(inner) else { return Ok(()) };
    let is_maskable = Yield::is(ir, inner) || def.declares("MaskableOpInterface");
    ir.require(op, is_maskable, "expects a MaskableOpInterface within the mask region")?;
    let yielded = ir.next_op(inner).unwrap_or(inner);
    let message = "expects its result types to match the yielded values";
    ir.require(op, ir.operand_types(yielded).eq(ir.result_types(op)), message)?;
    let fits = Mask::wrap(op).passthru(ir).is_none_or(|passthru| ir.ty(passthru) == result_type(ir, op));
    ir.require(op, fits, "expects passthru type to match result type")
}

/// A vector of rank 0 takes one size too.
fn verify_size_count(ir: &Ir, op: Op, given: usize) -> PassResult {
    let wanted = sizes(result_type(ir, op)).len().max(1);
    ir.require(op, given == wanted, format_args!("must specify {wanted} sizes, one for each result vector dimension"))
}

fn verify_created(ir: &Ir, op: Op) -> PassResult {
    verify_size_count(ir, op, ir.operand_count(op))
}

fn verify_constant(ir: &Ir, op: Op) -> PassResult {
    let given = ConstantMask::wrap(op).mask_dim_sizes(ir).unwrap_or_default();
    verify_size_count(ir, op, given.len())?;
    for (&size, dim) in given.iter().zip(dims(result_type(ir, op)).into_iter().chain([super::UNIT])) {
        ir.require(
            op,
            (0..=dim.size).contains(&size),
            "array attr of size out of bounds of vector result dimension size",
        )?;
        let message = "only supports 'none set' or 'all set' scalable dimensions";
        ir.require(op, !dim.is_scalable || size == 0 || size == dim.size, message)?;
    }
    let message = "expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim";
    ir.require(op, !given.contains(&0) || given.iter().all(|&size| size == 0), message)
}
