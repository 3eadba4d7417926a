//! `llvm.func` and `llvm.return`.

use super::keywords::{keyword, parse_clause, parse_keyword, print_clause, print_keyword};
use super::types::{FunctionType, is_compatible};
use super::views::{Func, Return};
use crate::dialects::func::signature_syntax::{parse_body, parse_signature, print_body, print_signature};
use crate::dialects::func::{self, ARGUMENT_ATTRS, RESULT_ATTRS};
use crate::ir::*;
use crate::syntax::{CustomSyntax, OpParser, OpPrinter, OpState, PResult};

pub const SYNTAX: CustomSyntax = CustomSyntax { op: Func::NAME, parse, print };

pub static OPS: &[OpDef] = &[
    OpDef {
        name: Func::NAME,
        verify: Some(verify),
        interfaces: Interfaces {
            callable: Some(&Callable {
                signature: |ir, op| type_of(ir, op).map(|it| (it.inputs, it.result.into_iter().collect())),
            }),
            ..Interfaces::NONE
        },
        ..OpDef::DEFAULT
    },
    OpDef { name: Return::NAME, verify: Some(verify_return), ..OpDef::DEFAULT },
];

const KEYWORDS: [&str; 4] = [Func::ATTR.linkage, Func::ATTR.visibility, Func::ATTR.unnamed_addr, Func::ATTR.convention];
const VSCALE_RANGE: &str = "llvm.vscale_range";

pub fn type_of(ir: &Ir, function: Op) -> Option<FunctionType> {
    FunctionType::of(Func::cast(ir, function)?.function_type(ir)?)
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    KEYWORDS.iter().for_each(|name| parse_keyword(parser, state, name));
    state.set_attr(SYMBOL_NAME, parser.symbol_name()?);
    let (at, signature) = (parser.at(), parse_signature(parser, state, true)?);
    if signature.results.len() > 1 {
        return Err(parser.error_at(at, "expected zero or one function result"));
    }
    let (result, is_variadic) = (signature.results.first().copied(), signature.is_variadic);
    let ty = FunctionType { inputs: signature.inputs, result, is_variadic };
    state.set_attr(FUNCTION_TYPE, Attr::of_type(ty.to_type()));
    if parser.eat("vscale_range") {
        parser.expect("(")?;
        let bounds = parser.list_until(")", |parser| parser.attr_with_type(Type::i32()))?;
        if bounds.len() != 2 {
            return Err(parser.error_at(parser.previous_end(), "expected the least and the greatest vscale"));
        }
        state.set_attr(Func::ATTR.vscale_range, Attr::dialect(VSCALE_RANGE, &bounds, ""));
    }
    parse_clause(parser, state, "comdat", Func::ATTR.comdat)?;
    parser.attr_dict_with_keyword(state)?;
    parse_body(parser, state, &signature.arguments)
}

fn print(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    KEYWORDS.iter().for_each(|name| print_keyword(printer, op, name));
    printer.write(" ");
    printer.symbol_name(ir.symbol_name(op).unwrap_or_default());
    if let Some(ty) = type_of(ir, op) {
        print_signature(printer, op, (&ty.inputs, ty.result.as_slice()), ty.is_variadic);
    }
    if let Some(bounds) = Func::wrap(op).vscale_range(ir).and_then(|range| range.as_dialect(VSCALE_RANGE)) {
        printer.write(" vscale_range(");
        printer.list(bounds, |printer, &bound| printer.attr_without_type(bound));
        printer.write(")");
    }
    print_clause(printer, op, "comdat", Func::ATTR.comdat);
    let others = [SYMBOL_NAME, FUNCTION_TYPE, ARGUMENT_ATTRS, RESULT_ATTRS, Func::ATTR.vscale_range, Func::ATTR.comdat];
    printer.attr_dict_with_keyword(op, &[&KEYWORDS[..], &others].concat());
    print_body(printer, op);
}

fn verify(ir: &Ir, op: Op) -> PassResult {
    let function = Func::wrap(op);
    let ty = type_of(ir, op).ok_or_else(|| ir.op_error(op, "requires a well-formed LLVM function type"))?;
    if let Some(foreign) = ty.inputs.iter().chain(&ty.result).find(|&&part| !is_compatible(part)) {
        return Err(ir.op_error(op, format_args!("expects LLVM types in its signature, but has '{foreign}'")));
    }
    func::verify::signature(ir, op, &ty.inputs, ty.result.as_slice(), 0)?;
    let linkage = keyword(ir, op, Func::ATTR.linkage);
    ir.require(op, linkage != "common", "functions cannot have 'common' linkage")?;
    if ir.body(op).is_none() {
        let is_external = matches!(linkage, "external" | "extern_weak");
        return ir.require(op, is_external, "external functions must have 'external' or 'extern_weak' linkage");
    }
    if function.no_inline(ir).is_some() {
        ir.require(op, function.always_inline(ir).is_none(), "no_inline and always_inline attributes are incompatible")
    } else {
        ir.require(op, function.optimize_none(ir).is_none(), "with optimize_none must also be no_inline")
    }
}

fn verify_return(ir: &Ir, op: Op) -> PassResult {
    let Some(function) = Func::parent_of(ir, op).and_then(|function| type_of(ir, function.op())) else { return Ok(()) };
    match (Return::wrap(op).value(ir).map(|value| ir.ty(value)), function.result) {
        (Some(_), None) => Err(ir.op_error(op, "expected no operands")),
        (None, Some(_)) => Err(ir.op_error(op, "expected 1 operand")),
        (given, wanted) => ir.require(op, given == wanted, "mismatching result types"),
    }
}
