//! `chlo.scan(%inputs) inits (%inits) dimension=0 {…} : type`

use crate::dialects::stablehlo::subject::{Subject, without};
use crate::ir::{Attr, Ir, OPERAND_SEGMENT_SIZES, Op, PassResult, RESULT_SEGMENT_SIZES, Type, Value};
use crate::syntax::{OpParser, OpPrinter, OpState, PResult, RegionStyle};

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let inputs = parser.operands_between("(", ")")?;
    parser.expect("inits")?;
    let inits = parser.operands_between("(", ")")?;
    ["dimension", "="].into_iter().try_for_each(|token| parser.expect(token))?;
    state.set_attr("dimension", Attr::i64(parser.integer()?));
    parser.attr_dict_with_keyword(state)?;
    state.regions.push(parser.region(&[])?);
    parser.expect(":")?;
    let (at, (operand_types, results)) = (parser.at(), parser.function_type()?);
    let outputs = results.len().checked_sub(inits.len());
    let outputs = outputs.ok_or_else(|| parser.error_at(at, "expected a result for each initial value"))?;
    state.results.extend_from_slice(results);
    state.set_segment_sizes([inputs.len(), inits.len()]);
    state.set_attr(RESULT_SEGMENT_SIZES, Attr::i32_array(&[outputs as i32, inits.len() as i32]));
    parser.add_operands(state, &[&inputs[..], &inits].concat(), operand_types)
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    printer.write("(");
    printer.values(ir.operands_at(op, 0));
    printer.write(") inits (");
    printer.values(ir.operands_at(op, 1));
    printer.write(&format!(") dimension={} ", ir.int_attr(op, "dimension").unwrap_or(0)));
    printer.attr_dict_with_keyword(op, &["dimension", OPERAND_SEGMENT_SIZES, RESULT_SEGMENT_SIZES]);
    printer.write(" ");
    printer.region(ir.region(op, 0), RegionStyle::FULL);
    printer.write(" : ");
    printer.op_type(op);
}

pub fn name(ir: &Ir, value: Value) -> Option<String> {
    let block = ir.argument_owner(value)?;
    let is_input = ir.value_index(value) < ir.operands_at(ir.block_op(block)?, 0).len();
    Some(if is_input { "input" } else { "carry" }.into())
}

/// The region sees one slice of each input and output, and the carried values whole.
pub fn verify(op: Subject) -> PassResult {
    let sliced = |types: Vec<Type>, count: usize| {
        let slice = |(index, ty): (usize, Type)| {
            let shape = ty.shape().unwrap_or_default();
            if index >= count {
                Ok(ty)
            } else {
                Ok(ty.with_shape(&without(shape, &[&[op.axis("dimension", shape.len())? as i64]])))
            }
        };
        types.into_iter().enumerate().map(slice).collect::<PassResult<Vec<Type>>>()
    };
    let (arguments, returned) = op.region_signature(0)?;
    op.require_types(
        "the arguments of its region",
        &arguments,
        &sliced(op.operands(), op.ir.operands_at(op.op, 0).len())?,
    )?;
    op.require_types("the results of its region", &returned, &sliced(op.results(), op.ir.results_at(op.op, 0).len())?)
}
