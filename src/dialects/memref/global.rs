//! Buffers that live as long as the program, and have a name.

use super::{ALIGNMENT, RANKED};
use crate::ir::*;
use crate::syntax::{OpParser, OpPrinter, OpState, PResult};

const INITIAL_VALUE: &str = "initial_value";
const CONSTANT: &str = "constant";
const TYPE: &str = "type";
const STATIC: TypeRule = TypeRule::new("statically shaped memref", |ty| ty.is_memref() && ty.has_static_shape());

pub static OPS: &[OpDef] = &[
    OpDef {
        name: "memref.global",
        summary: "Defines a named buffer, or with no initial value declares one.",
        attrs: &[
            required_attr(SYMBOL_NAME, STRING_ATTR),
            optional_attr(SYMBOL_VISIBILITY, STRING_ATTR),
            required_attr(
                TYPE,
                AttrRule::new("memref type attribute", |attr| attr.as_type().is_some_and(|it| RANKED.accepts(it))),
            ),
            optional_attr(INITIAL_VALUE, ANY_ATTR),
            optional_attr(CONSTANT, UNIT_ATTR),
            ALIGNMENT,
        ],
        traits: &[Trait::Symbol],
        verify: Some(verify),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.get_global",
        summary: "Gives the buffer of a global.",
        results: &[one("result", STATIC)],
        attrs: &[required_attr("name", SYMBOL_ATTR)],
        traits: &[Trait::Pure],
        format: "$name `:` type($result) attr-dict",
        verify_symbol_uses: Some(verify_reference),
        ..OpDef::DEFAULT
    },
];

fn declared_type(ir: &Ir, global: Op) -> Type {
    ir.attr(global, TYPE).and_then(Attr::as_type).unwrap_or(Type::none())
}

fn tensor_like(buffer: Type) -> Type {
    Type::tensor(buffer.shape().unwrap_or_default(), buffer.element_or_self())
}

fn verify(ir: &Ir, op: Op) -> PassResult {
    let ty = declared_type(ir, op);
    ir.require(op, ty.has_static_shape(), format_args!("type should be static shaped memref, but got '{ty}'"))?;
    let Some(value) = ir.attr(op, INITIAL_VALUE).filter(|value| !value.is_unit()) else { return Ok(()) };
    ir.require(op, value.is_elements(), "initial value should be a unit or elements attribute")?;
    let fits = value.ty().is_some_and(|given| tensor_like(given) == tensor_like(ty));
    ir.require(op, fits, format_args!("initial value expected to be of type '{}'", tensor_like(ty)))
}

fn verify_reference(ir: &Ir, op: Op, symbols: &mut SymbolTables) -> PassResult {
    let name = ir.attr(op, "name").and_then(Attr::as_symbol).unwrap_or_default();
    let Some(global) = symbols.resolve_attr(ir, op, "name").filter(|&symbol| ir.is(symbol, "memref.global")) else {
        return Err(ir.op_error(op, format_args!("'{name}' does not reference a valid global memref")));
    };
    let (given, declared) = (ir.ty(ir.result(op, 0)), declared_type(ir, global));
    let message = format_args!("result type '{given}' does not match type '{declared}' of the global memref @{name}");
    ir.require(op, given == declared || ir.def(global).is_none(), message)
}

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    if parser.peek() == b'"' {
        state.set_attr(SYMBOL_VISIBILITY, Attr::bytes(&parser.string()?));
    }
    if parser.eat(CONSTANT) {
        state.set_attr(CONSTANT, Attr::unit());
    }
    state.set_attr(SYMBOL_NAME, parser.symbol_name()?);
    parser.expect(":")?;
    let at = parser.at();
    let ty = parser.ty()?;
    if !STATIC.accepts(ty) {
        return Err(parser.error_at(at, format!("type should be static shaped memref, but got '{ty}'")));
    }
    state.set_attr(TYPE, Attr::of_type(ty));
    if parser.eat("=") {
        let value = if parser.eat("uninitialized") { Attr::unit() } else { parser.attr_with_type(tensor_like(ty))? };
        state.set_attr(INITIAL_VALUE, value);
    }
    parser.attr_dict(state)
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    if let Some(visibility) = ir.attr(op, SYMBOL_VISIBILITY) {
        printer.write(" ");
        printer.attr(visibility);
    }
    printer.write(if ir.has_attr(op, CONSTANT) { " constant " } else { " " });
    printer.symbol_name(ir.symbol_name(op).unwrap_or_default());
    printer.write(" : ");
    printer.types([declared_type(ir, op)]);
    match ir.attr(op, INITIAL_VALUE) {
        Some(value) if value.is_unit() => printer.write(" = uninitialized"),
        Some(value) => {
            printer.write(" = ");
            printer.attr_without_type(value);
        }
        None => {}
    }
    printer.attr_dict(op, &[SYMBOL_NAME, SYMBOL_VISIBILITY, TYPE, INITIAL_VALUE, CONSTANT]);
}
