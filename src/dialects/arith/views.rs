//! Typed views of the arith dialect's ops.

crate::ir::views! {
    Constant = "arith.constant" { results(result) attrs(value) }
}
