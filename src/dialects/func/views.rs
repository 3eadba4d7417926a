//! Typed views of the func dialect's ops.

crate::ir::views! {
    Func = "func.func" { regions(body) attrs(sym_name: str, function_type: type, sym_visibility: str) }
    Return = "func.return" { operands(operands: variadic) }
    Call = "func.call" { operands(operands: variadic) results(results: variadic) attrs(callee) }
    CallIndirect = "func.call_indirect" { operands(callee, operands: variadic = "callee_operands") }
    Constant = "func.constant" { results(result) attrs(value) }
}
