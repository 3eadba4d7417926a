//! Buffers that live as long as the program, and have a name.

use crate::ir::*;
use crate::syntax::Directive;

const INITIAL_VALUE: &str = "initial_value";
const TYPE: &str = "type";

pub static OPS: &[OpDef] = &[
    OpDef {
        name: "memref.global",
        summary: "Defines a named buffer, or with no initial value declares one.",
        verify: Some(verify),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.get_global",
        summary: "Gives the buffer of a global.",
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

/// `type = value`, where the value has no type of its own.
pub const TYPE_AND_VALUE: Directive = Directive {
    name: "GlobalMemrefOpTypeAndInitialValue",
    arity: Some(2),
    parse: |parser, slots| {
        let (at, ty) = (parser.at(), parser.ty()?);
        if !ty.is_memref() || !ty.has_static_shape() {
            return Err(parser.error_at(at, format!("type should be static shaped memref, but got '{ty}'")));
        }
        slots[0].attr = Some(Attr::of_type(ty));
        if parser.eat("=") {
            let is_blank = parser.eat("uninitialized");
            slots[1].attr = Some(if is_blank { Attr::unit() } else { parser.attr_with_type(tensor_like(ty))? });
        }
        Ok(())
    },
    print: |printer, slots| {
        printer.types(slots[0].attr.and_then(Attr::as_type));
        match slots[1].attr {
            Some(value) if value.is_unit() => printer.write(" = uninitialized"),
            Some(value) => {
                printer.write(" = ");
                printer.attr_without_type(value);
            }
            None => {}
        }
    },
    starts: None,
};
