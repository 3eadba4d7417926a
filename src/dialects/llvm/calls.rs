//! Calls, of functions and of intrinsics, and the landing pads that `llvm.invoke` unwinds to.

use super::branches::{parse_target, print_target, verify_weights};
use super::bundles::{self, add_bundles, parse_bundles, print_bundles, verify_bundles};
use super::globals::verify_named;
use super::keywords::*;
use super::types::{FunctionType, is_array, is_pointer};
use super::views::{Alias, Call, CallIntrinsic, CallOrInvoke, Func, IFunc, Invoke, LandingPad};
use crate::dialects::func::signature_syntax::{parse_signature, print_signature};
use crate::dialects::func::{self, ARGUMENT_ATTRS, RESULT_ATTRS};
use crate::ir::*;
use crate::syntax::{CustomSyntax, OpParser, OpPrinter, OpState, Operands, PResult};

pub const CALL_SYNTAX: CustomSyntax = CustomSyntax { op: Call::NAME, parse: parse_call, print: print_call };
pub const INVOKE_SYNTAX: CustomSyntax = CustomSyntax { op: Invoke::NAME, parse: parse_invoke, print: print_invoke };
pub const INTRINSIC_SYNTAX: CustomSyntax =
    CustomSyntax { op: CallIntrinsic::NAME, parse: parse_intrinsic, print: print_intrinsic };
pub const PAD_SYNTAX: CustomSyntax = CustomSyntax { op: LandingPad::NAME, parse: parse_pad, print: print_pad };

const CALL: OpDef = OpDef {
    name: Call::NAME,
    verify: Some(verify_call),
    verify_symbol_uses: Some(verify_callee),
    interfaces: Interfaces {
        call: Some(&crate::ir::Call { callee: CallOrInvoke::ATTR.callee, arguments: "callee_operands" }),
        ..Interfaces::NONE
    },
    ..OpDef::DEFAULT
};

pub static OPS: &[OpDef] = &[
    CALL,
    OpDef {
        name: Invoke::NAME,
        verify: Some(verify_invoke),
        // MLIR does not look up its callee.
        verify_symbol_uses: None,
        interfaces: Interfaces {
            branch: Some(&Branch::passing(&["normalDestOperands", "unwindDestOperands"])),
            ..CALL.interfaces
        },
        ..CALL
    },
    OpDef { name: CallIntrinsic::NAME, verify: Some(verify_intrinsic), ..OpDef::DEFAULT },
    OpDef { name: "llvm.intr.assume", verify: Some(verify_bundles), ..OpDef::DEFAULT },
    OpDef { name: LandingPad::NAME, verify: Some(verify_pad), ..OpDef::DEFAULT },
];

const SPELLED_ATTRS: &[&str] = &[
    CallOrInvoke::ATTR.callee,
    CallOrInvoke::ATTR.var_callee_type,
    CallOrInvoke::ATTR.convention,
    Call::ATTR.tail_kind,
    CallIntrinsic::ATTR.name,
    bundles::SIZES,
    bundles::TAGS,
    OPERAND_SEGMENT_SIZES,
    ARGUMENT_ATTRS,
    RESULT_ATTRS,
];

/// `@name(arguments)` or `%pointer(arguments)`. Tells whether the first operand is such a pointer.
fn parse_callee<'a>(parser: &mut OpParser<'a>, state: &mut OpState) -> PResult<(Operands<'a>, bool)> {
    let (mut operands, is_indirect) = (Operands::new(), parser.peek() == b'%');
    match parser.peek() {
        b'%' => operands.push(parser.operand()?),
        b'@' => state.set_attr(CallOrInvoke::ATTR.callee, parser.attr()?),
        _ => return Err(parser.expected("a function's name or a pointer")),
    }
    operands.extend(parser.operands_between("(", ")")?);
    Ok((operands, is_indirect))
}

/// `{attributes} : pointer, (inputs) -> result`, which gives the op its first operands.
fn parse_ending<'a>(
    parser: &mut OpParser<'a>,
    state: &mut OpState,
    operands: &Operands<'a>,
    is_indirect: bool,
) -> PResult<()> {
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let mut types = Vec::new();
    if is_indirect {
        types.push(parser.ty()?);
        parser.expect(",")?;
    }
    let signature = parse_signature(parser, state, false)?;
    types.extend(signature.inputs);
    state.results.extend(signature.results);
    parser.add_operands(state, operands, &types)
}

fn parse_call(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    if !parser.peek_word().is_empty() {
        parse_keyword(parser, state, CallOrInvoke::ATTR.convention);
        parse_keyword(parser, state, Call::ATTR.tail_kind);
    }
    let (operands, is_indirect) = parse_callee(parser, state)?;
    parse_clause(parser, state, "vararg", CallOrInvoke::ATTR.var_callee_type)?;
    let bundles = parse_bundles(parser)?;
    parse_ending(parser, state, &operands, is_indirect)?;
    state.set_segment_sizes([operands.len(), bundles.operands.len()]);
    add_bundles(parser, state, &bundles)
}

fn parse_invoke(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    parse_keyword(parser, state, CallOrInvoke::ATTR.convention);
    let (operands, is_indirect) = parse_callee(parser, state)?;
    parser.expect("to")?;
    let normal = parse_target(parser)?;
    parser.expect("unwind")?;
    let unwind = parse_target(parser)?;
    parse_clause(parser, state, "vararg", CallOrInvoke::ATTR.var_callee_type)?;
    let bundles = parse_bundles(parser)?;
    parse_ending(parser, state, &operands, is_indirect)?;
    for target in [&normal, &unwind] {
        state.successors.extend_from_slice(&target.successors);
        parser.add_operands(state, &target.operands, &target.types)?;
    }
    state.set_segment_sizes([operands.len(), normal.operands.len(), unwind.operands.len(), bundles.operands.len()]);
    add_bundles(parser, state, &bundles)
}

fn parse_intrinsic(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    state.set_attr(CallIntrinsic::ATTR.name, Attr::bytes(&parser.string()?));
    let operands = parser.operands_between("(", ")")?;
    let bundles = parse_bundles(parser)?;
    parse_ending(parser, state, &operands, false)?;
    state.set_segment_sizes([operands.len(), bundles.operands.len()]);
    add_bundles(parser, state, &bundles)
}

/// The pointer that is called, if the call is indirect, and the arguments.
fn pointer_and_arguments(ir: &Ir, op: Op) -> (Option<Value>, Vec<Value>) {
    let call = CallOrInvoke::wrap(op);
    let mut operands = call.callee_operands(ir);
    (if call.callee(ir).is_some() { None } else { operands.next() }, operands.collect())
}

fn print_callee(printer: &mut OpPrinter, callee: Option<Attr>, pointer: Option<Value>, arguments: &[Value]) {
    printer.write(" ");
    callee.into_iter().for_each(|callee| printer.attr(callee));
    printer.values(pointer);
    printer.write("(");
    printer.values(arguments.iter().copied());
    printer.write(")");
}

fn print_ending(printer: &mut OpPrinter, op: Op, pointer: Option<Value>, arguments: &[Value]) {
    let ir = printer.ir;
    print_clause(printer, op, "vararg", CallOrInvoke::ATTR.var_callee_type);
    print_bundles(printer, op);
    printer.attr_dict(op, SPELLED_ATTRS);
    printer.write(" : ");
    if pointer.is_some() {
        printer.types_of(pointer);
        printer.write(", ");
    }
    let inputs: Vec<Type> = arguments.iter().map(|&argument| ir.ty(argument)).collect();
    let result = ir.result_types(op).next();
    print_signature(printer, op, (&inputs, result.as_slice()), false);
    printer.write(if result.is_none() { " -> ()" } else { "" });
}

fn print_call(printer: &mut OpPrinter, op: Op) {
    let (pointer, arguments) = pointer_and_arguments(printer.ir, op);
    print_keyword(printer, op, CallOrInvoke::ATTR.convention);
    print_keyword(printer, op, Call::ATTR.tail_kind);
    print_callee(printer, CallOrInvoke::wrap(op).callee(printer.ir), pointer, &arguments);
    print_ending(printer, op, pointer, &arguments);
}

fn print_invoke(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    let (pointer, arguments) = pointer_and_arguments(ir, op);
    print_keyword(printer, op, CallOrInvoke::ATTR.convention);
    print_callee(printer, CallOrInvoke::wrap(op).callee(ir), pointer, &arguments);
    let targets = ir.successors(op).zip(ir.forwarded_ranges(op).unwrap_or_default());
    for (word, (block, passed)) in [" to ", " unwind "].into_iter().zip(targets) {
        printer.write(word);
        print_target(printer, block, &passed.map(|index| ir.operand(op, index)).collect::<Vec<_>>());
    }
    print_ending(printer, op, pointer, &arguments);
}

fn print_intrinsic(printer: &mut OpPrinter, op: Op) {
    let arguments: Vec<Value> = CallIntrinsic::wrap(op).arguments(printer.ir).collect();
    print_callee(printer, printer.ir.attr(op, CallIntrinsic::ATTR.name), None, &arguments);
    print_ending(printer, op, None, &arguments);
}

fn parse_pad(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    parse_flag(parser, state, "cleanup", LandingPad::ATTR.cleanup);
    while parser.eat("(") {
        if !parser.eat("catch") && !parser.eat("filter") {
            return Err(parser.expected("'catch' or 'filter'"));
        }
        let operand = parser.operand()?;
        parser.expect(":")?;
        let ty = parser.ty()?;
        parser.add_operands_of(state, &[operand], ty)?;
        parser.expect(")")?;
    }
    parser.attr_dict(state)?;
    parser.expect(":")?;
    state.results.push(parser.ty()?);
    Ok(())
}

fn print_pad(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    print_flag(printer, op, "cleanup", LandingPad::ATTR.cleanup);
    for clause in ir.operands(op) {
        printer.write(if is_array(ir.ty(clause)) { " (filter " } else { " (catch " });
        printer.value(clause);
        printer.write(" : ");
        printer.types_of([clause]);
        printer.write(")");
    }
    printer.attr_dict(op, &[LandingPad::ATTR.cleanup]);
    printer.write(" : ");
    printer.types(ir.result_types(op));
}

fn verify_call(ir: &Ir, op: Op) -> PassResult {
    let call = CallOrInvoke::wrap(op);
    if call.callee(ir).is_none() {
        let pointer = call.callee_operands(ir).next().map(|pointer| ir.ty(pointer));
        ir.require(op, pointer.is_some(), "must have either a `callee` attribute or at least an operand")?;
        ir.require(op, pointer.is_some_and(is_pointer), "indirect call expects a pointer as callee")?;
    }
    if let Some(ty) = call.var_callee_type(ir).and_then(FunctionType::of) {
        ir.require(op, ty.is_variadic, "expected var_callee_type to be a variadic function type")?;
        verify_types(ir, op, &ty)?;
    }
    verify_bundles(ir, op)
}

fn verify_types(ir: &Ir, op: Op, callee: &FunctionType) -> PassResult {
    let arguments = pointer_and_arguments(ir, op).1;
    let fixed = arguments.iter().take(if callee.is_variadic { callee.inputs.len() } else { usize::MAX });
    func::verify::call_types(ir, op, fixed.map(|&argument| ir.ty(argument)), &callee.inputs, callee.result.as_slice())
}

/// The type that a call gives its callee.
pub fn callee_type(ir: &Ir, op: Op) -> Option<Type> {
    let call = CallOrInvoke::cast(ir, op)?;
    let inputs = pointer_and_arguments(ir, op).1.into_iter().map(|argument| ir.ty(argument)).collect();
    let fixed = FunctionType { inputs, result: ir.result_types(op).next(), is_variadic: false };
    Some(call.var_callee_type(ir).unwrap_or_else(|| fixed.to_type()))
}

fn verify_callee(ir: &Ir, op: Op, symbols: &mut SymbolTables) -> PassResult {
    let call = CallOrInvoke::wrap(op);
    let callee = verify_named(ir, op, symbols, call.callee(ir), &[Func::NAME, IFunc::NAME, Alias::NAME])?;
    let Some(ty) = callee.and_then(|callee| super::function::type_of(ir, callee)) else { return Ok(()) };
    let is_told = !ty.is_variadic || call.var_callee_type(ir).is_some();
    ir.require(op, is_told, "missing var_callee_type attribute for vararg call")?;
    verify_types(ir, op, &ty)
}

fn verify_invoke(ir: &Ir, op: Op) -> PassResult {
    let first = Invoke::wrap(op).unwind(ir).and_then(|block| ir.first_op(block));
    let lands = first.is_some_and(|first| ir.written_name(first) == LandingPad::NAME);
    ir.require(op, lands, "first operation in unwind destination should be a llvm.landingpad operation")?;
    verify_weights(ir, op)?;
    verify_call(ir, op)
}

fn verify_intrinsic(ir: &Ir, op: Op) -> PassResult {
    let name = CallIntrinsic::wrap(op).name(ir).unwrap_or_default();
    ir.require(op, name.starts_with("llvm."), "intrinsic name must start with 'llvm.'")?;
    verify_bundles(ir, op)
}

fn verify_pad(ir: &Ir, op: Op) -> PassResult {
    let has_personality = Func::enclosing(ir, op).is_none_or(|function| function.personality(ir).is_some());
    ir.require(op, has_personality, "needs to be in a function with a personality")?;
    let has_purpose = ir.operand_count(op) > 0 || LandingPad::wrap(op).cleanup(ir).is_some();
    ir.require(op, has_purpose, "expects at least one clause or cleanup attribute")
}
