//! Constants, comparisons, casts and divisions.

use super::keywords::{Keywords, keyword};
use super::types::{address_space, as_array, fields, is_array, is_float, is_pointer, is_struct};
use super::views::{Bitcast, Cast, Compare, Constant, FloatCompare, IntCompare, SignExtend, ZeroExtend};
use crate::dialects::arith::speculation;
use crate::ir::*;
use crate::syntax::{CustomSyntax, OpParser, OpPrinter, OpState, PResult};

pub const INT_COMPARE_SYNTAX: CustomSyntax =
    CustomSyntax { op: IntCompare::NAME, parse: parse_compare, print: print_compare };
pub const FLOAT_COMPARE_SYNTAX: CustomSyntax = CustomSyntax { op: FloatCompare::NAME, ..INT_COMPARE_SYNTAX };

const fn division(name: &'static str, risk: &'static Speculation) -> OpDef {
    OpDef { name, interfaces: Interfaces { speculation: Some(risk), ..Interfaces::NONE }, ..OpDef::DEFAULT }
}

pub static OPS: &[OpDef] = &[
    OpDef { name: Constant::NAME, verify: Some(verify_constant), ..OpDef::DEFAULT },
    OpDef { name: ZeroExtend::NAME, verify: Some(verify_extension), ..OpDef::DEFAULT },
    OpDef { name: SignExtend::NAME, verify: Some(verify_extension), ..OpDef::DEFAULT },
    OpDef { name: Bitcast::NAME, verify: Some(verify_bitcast), ..OpDef::DEFAULT },
    division("llvm.udiv", &speculation::UNSIGNED),
    division("llvm.sdiv", &speculation::SIGNED),
    division("llvm.urem", &speculation::OVERLOOKED_UNSIGNED),
    division("llvm.srem", &speculation::OVERLOOKED_SIGNED),
];

fn parse_compare(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let (at, word) = (parser.at(), parser.string()?);
    let word = String::from_utf8_lossy(&word);
    let predicate = Keywords::of(state.name.def(), Compare::ATTR.predicate).and_then(|keywords| keywords.attr(&word));
    let predicate =
        predicate.ok_or_else(|| parser.error_at(at, format!("'{word}' is not a predicate of this comparison")))?;
    state.set_attr(Compare::ATTR.predicate, predicate);
    let lhs = parser.operand()?;
    parser.expect(",")?;
    let rhs = parser.operand()?;
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let ty = parser.ty()?;
    state.results.push(ty.with_element(Type::i1()));
    parser.add_operands_of(state, &[lhs, rhs], ty)
}

fn print_compare(printer: &mut OpPrinter, op: Op) {
    let (ir, compare) = (printer.ir, Compare::wrap(op));
    printer.out.extend([" \"", keyword(ir, op, Compare::ATTR.predicate), "\" "]);
    printer.values([compare.lhs(ir), compare.rhs(ir)]);
    printer.attr_dict(op, &[Compare::ATTR.predicate]);
    printer.write(" : ");
    printer.types_of([compare.lhs(ir)]);
}

/// How many scalars nested arrays and vectors hold, if that is known.
fn scalar_count(mut ty: Type) -> Option<u64> {
    let mut count = 1u64;
    while let Some((element, length)) = as_array(ty) {
        (ty, count) = (element, count.checked_mul(length as u64)?);
    }
    match ty.kind() {
        TypeKind::Vector { scalable, .. } if !scalable.contains(&true) => count.checked_mul(ty.element_count()?),
        TypeKind::Int { .. } | TypeKind::Float(_) => Some(count),
        _ => None,
    }
}

fn verify_constant(ir: &Ir, op: Op) -> PassResult {
    let constant = Constant::wrap(op);
    let (Some(value), ty) = (constant.value(ir), ir.ty(constant.result(ir))) else { return Ok(()) };
    match value.kind() {
        AttrKind::Int(..) => ir.require(op, ty.is_int(), "expected integer type"),
        // Floats that LLVM lacks are held as integers.
        AttrKind::Float(own, _) => {
            let fits =
                *own == ty || (ty.is_int() && ty.bit_width() == own.bit_width()) || (is_float(ty) && !ty.is_float());
            ir.require(op, fits, format_args!("a value of type '{own}' cannot be a constant of type '{ty}'"))
        }
        AttrKind::String(text) => {
            let fits = as_array(ty) == Some((Type::int(8), text.len() as i64));
            ir.require(
                op,
                fits,
                format_args!("expected array type of {} i8 elements for the string constant", text.len()),
            )
        }
        AttrKind::Array(items) => {
            ir.require(op, is_array(ty) || is_struct(ty), "expected array or struct type")?;
            let count = fields(ty).map(|fields| fields.len() as i64).or(as_array(ty).map(|array| array.1));
            ir.require(
                op,
                count.is_none_or(|count| count == items.len() as i64),
                format_args!("expected one value for each member of '{ty}'"),
            )
        }
        AttrKind::Dense(dense) => {
            let fits = scalar_count(ty).is_none_or(|count| Some(count) == dense.ty().element_count());
            ir.require(op, ty.is_vector() || ty.dialect_name().is_some(), "expected vector or array type")?;
            ir.require(op, fits, "type and attribute have a different number of elements")
        }
        _ => Ok(()),
    }
}

fn cast_types(ir: &Ir, op: Op) -> (Type, Type) {
    (ir.ty(Cast::wrap(op).input(ir)), ir.ty(Cast::wrap(op).result(ir)))
}

fn verify_extension(ir: &Ir, op: Op) -> PassResult {
    let (from, to) = cast_types(ir, op);
    ir.require(op, from.shape() == to.shape(), "input and output must be scalars, or vectors of one shape")?;
    let is_wider = to.element_or_self().int_width() > from.element_or_self().int_width();
    ir.require(
        op,
        is_wider,
        "integer width of the output type is smaller or equal to the integer width of the input type",
    )
}

fn verify_bitcast(ir: &Ir, op: Op) -> PassResult {
    let (from, to) = cast_types(ir, op);
    let (source, target) = (from.element_or_self(), to.element_or_self());
    ir.require(op, is_pointer(source) == is_pointer(target), "can only cast pointers from and to pointers")?;
    ir.require(
        op,
        !is_pointer(source) || from.is_vector() == to.is_vector(),
        "cannot cast between a pointer and a vector of pointers",
    )?;
    let is_same_space = address_space(source).zip(address_space(target)).is_none_or(|(from, to)| from == to);
    ir.require(op, is_same_space, "cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead")
}
