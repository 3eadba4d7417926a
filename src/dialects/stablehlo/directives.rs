//! The pieces of StableHLO's assembly formats that are C++ upstream.

use super::dot;
use super::subject::real_element;
use super::syntax::bracketed;
use crate::ir::{Attr, Type, TypeKind, Value};
use crate::syntax::{Directive, OpParser, OpPrinter, Operand, PResult, Slot};

type Parse = for<'a> fn(&mut OpParser<'a>, &mut [Slot<Operand<'a>>]) -> PResult<()>;

const fn directive(
    name: &'static str,
    arity: usize,
    parse: Parse,
    print: fn(&mut OpPrinter, &[Slot<Value>]),
) -> Directive {
    Directive { name, arity: Some(arity), parse, print, starts: None }
}

pub static DIRECTIVES: &[Directive] = &[
    Directive { arity: None, ..directive("SameOperandsAndResultType", 0, parse_same_type, print_same_type) },
    directive("VariadicSameOperandsAndResultType", 3, parse_variadic_type, |printer, slots| {
        print_same_type(printer, &slots[1..])
    }),
    directive("ComplexOpType", 3, parse_complex_type, print_complex_type),
    directive("SelectOpType", 4, parse_select_type, print_select_type),
    directive("TupleOpType", 2, parse_tuple_type, |printer, slots| printer.types(slots[1].types.iter().copied())),
    directive("PairwiseOpType", 2, parse_pairwise_types, |printer, slots| {
        printer.types(slots[0].types.iter().copied())
    }),
    directive("VariadicOperandWithAttribute", 1, parse_operands_and_comma, print_operands_and_comma),
    directive("ExponentMantissa", 2, parse_float_format, print_float_format),
    directive("SliceRanges", 3, parse_ranges, print_ranges),
    directive("CustomCallTarget", 1, parse_target, print_target),
    directive("DotDimensionNumbers", 1, dot::parse_dimensions, dot::print_dimensions),
    directive("PrecisionConfig", 1, dot::parse_precision, dot::print_precision),
    directive("PrecisionConfigAndAlgorithm", 2, dot::parse_precision, dot::print_precision),
];

/// The types of the operands, and that of the result, which is in the last slot.
fn signature(slots: &[Slot<Value>]) -> (Vec<Type>, Type) {
    let mut types: Vec<Type> = slots.iter().flat_map(|slot| &slot.types).copied().collect();
    let result = types.pop().unwrap_or_else(Type::none);
    (types, result)
}

/// Reads a function type, or else a short form from which `expand` makes the types of operands and result.
fn parse_signature(
    parser: &mut OpParser,
    operand_count: usize,
    expand: impl FnOnce(&mut OpParser, Type) -> PResult<Vec<Type>>,
) -> PResult<Vec<Type>> {
    let (at, ty) = (parser.at(), parser.ty()?);
    match ty.as_function() {
        None => expand(parser, ty),
        Some((inputs, &[result])) if inputs.len() == operand_count => Ok([inputs, &[result]].concat()),
        Some(_) => Err(parser.error_at(at, format!("expected the types of {operand_count} operands and one result"))),
    }
}

fn parse_one_each(
    parser: &mut OpParser,
    slots: &mut [Slot<Operand>],
    expand: impl FnOnce(&mut OpParser, Type) -> PResult<Vec<Type>>,
) -> PResult<()> {
    let types = parse_signature(parser, slots.len().saturating_sub(1), expand)?;
    slots.iter_mut().zip(types).for_each(|(slot, ty)| slot.types.push(ty));
    Ok(())
}

fn parse_same_type(parser: &mut OpParser, slots: &mut [Slot<Operand>]) -> PResult<()> {
    let count = slots.len();
    parse_one_each(parser, slots, |_, ty| Ok(vec![ty; count]))
}

fn print_same_type(printer: &mut OpPrinter, slots: &[Slot<Value>]) {
    match signature(slots) {
        (inputs, result) if inputs.iter().all(|&input| input == result) => printer.ty(result),
        (inputs, result) => printer.function_type(&inputs, &[result]),
    }
}

fn parse_variadic_type(parser: &mut OpParser, slots: &mut [Slot<Operand>]) -> PResult<()> {
    let count = slots[0].operands.len();
    let mut types = parse_signature(parser, count, |_, ty| Ok(vec![ty; count + 1]))?;
    slots[2].types.extend(types.pop());
    slots[1].types.extend(types);
    Ok(())
}

fn parse_complex_type(parser: &mut OpParser, slots: &mut [Slot<Operand>]) -> PResult<()> {
    parse_one_each(parser, slots, |parser, ty| {
        let part = ty.with_element(real_element(ty));
        if part == ty { Err(parser.expected("a tensor of complex numbers")) } else { Ok(vec![part, part, ty]) }
    })
}

fn print_complex_type(printer: &mut OpPrinter, slots: &[Slot<Value>]) {
    match signature(slots) {
        (inputs, result) if inputs == [result.with_element(real_element(result)); 2] => printer.ty(result),
        (inputs, result) => printer.function_type(&inputs, &[result]),
    }
}

fn parse_select_type(parser: &mut OpParser, slots: &mut [Slot<Operand>]) -> PResult<()> {
    parse_one_each(parser, slots, |parser, predicate| {
        parser.expect(",")?;
        parser.ty().map(|ty| vec![predicate, ty, ty, ty])
    })
}

fn print_select_type(printer: &mut OpPrinter, slots: &[Slot<Value>]) {
    match signature(slots) {
        (inputs, result) if inputs.ends_with(&[result; 2]) => printer.types([inputs[0], result]),
        (inputs, result) => printer.function_type(&inputs, &[result]),
    }
}

fn parse_tuple_type(parser: &mut OpParser, slots: &mut [Slot<Operand>]) -> PResult<()> {
    let (at, ty) = (parser.at(), parser.ty()?);
    let TypeKind::Tuple(members) = ty.kind() else { return Err(parser.error_at(at, "expected a tuple type")) };
    slots[0].types.extend_from_slice(members);
    slots[1].types.push(ty);
    Ok(())
}

fn parse_pairwise_types(parser: &mut OpParser, slots: &mut [Slot<Operand>]) -> PResult<()> {
    let types = parser.type_list()?;
    slots.iter_mut().for_each(|slot| slot.types.extend_from_slice(&types));
    Ok(())
}

fn parse_operands_and_comma<'a>(parser: &mut OpParser<'a>, slots: &mut [Slot<Operand<'a>>]) -> PResult<()> {
    while parser.peek() == b'%' {
        slots[0].operands.push(parser.operand()?);
        parser.expect(",")?;
    }
    // MLIR prints the comma even after no operand, and then cannot read it.
    if slots[0].operands.is_empty() {
        parser.eat(",");
    }
    Ok(())
}

fn print_operands_and_comma(printer: &mut OpPrinter, slots: &[Slot<Value>]) {
    printer.values(slots[0].operands.iter().copied());
    printer.write(if slots[0].operands.is_empty() { "" } else { "," });
}

/// `e8m23`.
fn parse_float_format(parser: &mut OpParser, slots: &mut [Slot<Operand>]) -> PResult<()> {
    let (at, word) = (parser.at(), parser.word().unwrap_or_default());
    let widths = word.strip_prefix('e').and_then(|rest| rest.split_once('m'));
    let Some((Ok(exponent), Ok(mantissa))) = widths.map(|(exponent, mantissa)| (exponent.parse(), mantissa.parse()))
    else {
        return Err(parser.error_at(at, "expected the bits of exponent and mantissa, as in e8m23"));
    };
    (slots[0].attr, slots[1].attr) = (Some(Attr::i32(exponent)), Some(Attr::i32(mantissa)));
    Ok(())
}

fn print_float_format(printer: &mut OpPrinter, slots: &[Slot<Value>]) {
    let [exponent, mantissa] = [0, 1].map(|index| slots[index].attr.and_then(Attr::as_i64).unwrap_or(0));
    printer.write(&format!("e{exponent}m{mantissa}"));
}

/// `[0:4, 1:9:2]`.
fn parse_ranges(parser: &mut OpParser, slots: &mut [Slot<Operand>]) -> PResult<()> {
    parser.expect("[")?;
    let ranges = parser.list_until("]", |parser| {
        let start = parser.integer()?;
        parser.expect(":")?;
        Ok([start, parser.integer()?, if parser.eat(":") { parser.integer()? } else { 1 }])
    })?;
    for (part, slot) in slots.iter_mut().enumerate() {
        slot.attr = Some(Attr::i64_array(&ranges.iter().map(|range| range[part]).collect::<Vec<_>>()));
    }
    Ok(())
}

fn print_ranges(printer: &mut OpPrinter, slots: &[Slot<Value>]) {
    let [starts, limits, strides] =
        [0, 1, 2].map(|part| slots[part].attr.and_then(Attr::as_i64_array).unwrap_or_default());
    printer.write(&bracketed(starts.iter().zip(limits).zip(strides).map(|((start, limit), stride)| match stride {
        1 => format!("{start}:{limit}"),
        _ => format!("{start}:{limit}:{stride}"),
    })));
}

fn parse_target(parser: &mut OpParser, slots: &mut [Slot<Operand>]) -> PResult<()> {
    parser.symbol_name().map(|name| slots[0].attr = Some(name))
}

fn print_target(printer: &mut OpPrinter, slots: &[Slot<Value>]) {
    printer.write("@");
    printer.key(slots[0].attr.and_then(Attr::as_bytes).unwrap_or_default());
}
