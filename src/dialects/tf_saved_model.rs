//! The tf_saved_model dialect: what a SavedModel holds besides functions.

use super::tf::have_compatible_shapes;
use super::tf::rules::{ELEMENTS, SYMBOLS, TYPE};
use crate::ir::*;
use crate::syntax::Dialect;

pub static DIALECT: Dialect = Dialect { name: "tf_saved_model", ops: &[OPS], ..Dialect::DEFAULT };

static OPS: &[OpDef] = &[
    OpDef {
        name: "tf_saved_model.global_tensor",
        summary: "A variable or constant of the model, which functions bind as an argument.",
        attrs: &[
            required_attr(SYMBOL_NAME, STRING_ATTR),
            optional_attr("value", ELEMENTS),
            required_attr("type", TYPE),
            optional_attr("is_mutable", UNIT_ATTR),
        ],
        verify: Some(verify_global),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tf_saved_model.asset",
        summary: "A file that comes with the model.",
        attrs: &[required_attr(SYMBOL_NAME, STRING_ATTR), required_attr("filename", STRING_ATTR)],
        traits: &[Trait::Symbol],
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tf_saved_model.session_initializer",
        summary: "Names the functions that run once, when the model is loaded.",
        attrs: &[required_attr("initializers", SYMBOLS)],
        verify_symbol_uses: Some(verify_initializers),
        ..OpDef::DEFAULT
    },
];

fn verify_global(ir: &Ir, op: Op) -> PassResult {
    let Some(ty) = ir.attr(op, "type").and_then(Attr::as_type) else { return Ok(()) };
    let fits = |value: Type| value.element() == ty.element() && have_compatible_shapes(value, ty);
    let message = "'type' and 'value' attributes should have compatible tensor types";
    ir.require(op, ir.attr(op, "value").and_then(Attr::ty).is_none_or(fits), message)?;
    let message = "is immutable, so its 'type' attribute should have a static shape";
    ir.require(op, ir.has_attr(op, "is_mutable") || ty.has_static_shape(), message)
}

fn verify_initializers(ir: &Ir, op: Op, symbols: &mut SymbolTables) -> PassResult {
    for &name in ir.attr(op, "initializers").and_then(Attr::as_array).unwrap_or_default() {
        let signature = symbols.resolve(ir, op, name).and_then(|function| ir.signature(function));
        let (_, results) =
            signature.ok_or_else(|| ir.op_error(op, format_args!("the initializer function {name} does not exist")))?;
        ir.require(op, results.is_empty(), format_args!("the initializer function {name} should have no output"))?;
    }
    Ok(())
}
