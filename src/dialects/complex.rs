//! The complex dialect: what its table leaves to C++.

use crate::ir::*;
use crate::syntax::{Aliases, AttrParser, AttrPrinter, Dialect, PResult};

pub static DIALECT: Dialect = Dialect {
    name: "complex",
    refinements: &[OPS],
    summaries: SUMMARIES,
    parse_attr: Some(|name, parser| (name == NUMBER).then(|| parse_number(parser))),
    constant_op: Some(|value, ty| is_pair_for(value, ty).then_some(Constant::NAME)),
    ..Dialect::DEFAULT
};

const NUMBER: &str = "complex.number";

views! {
    Constant = "complex.constant" { results(result = "complex") attrs(value) }
    Bitcast = "complex.bitcast" { operands(input = "operand") results(result) }
}

static OPS: &[OpDef] = &[
    OpDef {
        name: Constant::NAME,
        verify: Some(|ir, op| {
            let constant = Constant::wrap(op);
            let fits = constant.value(ir).is_some_and(|value| is_pair_for(value, ir.ty(constant.result(ir))));
            ir.require(op, fits, "requires 'value' to be two numbers of the result's element type")
        }),
        name_hint: Some(|_, _| Some("cst".into())),
        ..OpDef::DEFAULT
    },
    OpDef { name: Bitcast::NAME, verify: Some(verify_bitcast), ..OpDef::DEFAULT },
];

static SUMMARIES: &[(&str, &str)] = &[
    ("abs", "The magnitude of a complex number."),
    ("add", "Adds complex numbers."),
    ("conj", "Negates the imaginary part."),
    ("constant", "Gives a constant complex number."),
    ("create", "Makes a complex number of its real and imaginary parts."),
    ("div", "Divides complex numbers."),
    ("im", "The imaginary part."),
    ("mul", "Multiplies complex numbers."),
    ("re", "The real part."),
    ("sub", "Subtracts complex numbers."),
];

fn part_type(ty: Type) -> Option<Type> {
    if let TypeKind::Complex(part) = ty.kind() { Some(*part) } else { None }
}

fn is_pair_for(value: Attr, ty: Type) -> bool {
    matches!(value.as_array(), Some([real, imaginary]) if ty.is_complex() && [real.ty(), imaginary.ty()] == [part_type(ty); 2])
}

fn verify_bitcast(ir: &Ir, op: Op) -> PassResult {
    let (from, to) = (ir.ty(Bitcast::wrap(op).input(ir)), ir.ty(Bitcast::wrap(op).result(ir)));
    if from == to {
        return Ok(());
    }
    ir.require(op, from.is_complex() != to.is_complex(), "requires that either input or output has a complex type")?;
    let width = |ty: Type| part_type(ty).map_or(ty.bit_width(), |part| Some(2 * part.bit_width()?));
    ir.require(op, width(from) == width(to), "casting bitwidths do not match")
}

/// `<:f32 1.0, 2.0>`, which is printed with its type after it.
fn parse_number(parser: &mut AttrParser) -> PResult<Attr> {
    ["<", ":"].iter().try_for_each(|token| parser.expect(token))?;
    let (at, part) = (parser.at(), parser.ty()?);
    if !part.is_float() {
        return Err(parser.error_at(at, "the parts of a complex number must be floats"));
    }
    let real = parser.attr_with_type(part)?;
    parser.expect(",")?;
    let imaginary = parser.attr_with_type(part)?;
    parser.expect(">")?;
    if parser.eat(":") {
        parser.ty()?;
    }
    let mut text = AttrPrinter::new(Aliases::none());
    text.out = format!("<:{part} ");
    text.list([real, imaginary], AttrPrinter::attr_without_type);
    let value = Attr::dialect(NUMBER, &[real, imaginary], &(text.out + ">"));
    Ok(Attr::new(AttrKind::Typed { value, ty: Type::new(TypeKind::Complex(part)) }))
}
