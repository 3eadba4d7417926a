//! Typed views of the cf dialect's ops.

crate::ir::views! {
    Assert = "cf.assert" { operands(arg) }
    Br = "cf.br" {}
    CondBr = "cf.cond_br" { operands(condition) }
    Switch = "cf.switch" { operands(flag) }
    Choice = CondBr | Switch { operands(selector = "condition") }
}
