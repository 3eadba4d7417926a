//! Typed views of the scf dialect's ops.

crate::ir::views! {
    For = "scf.for" { operands(lower_bound, upper_bound, step, init_args: variadic) }
    If = "scf.if" { operands(condition) regions(then_region, else_region) }
    While = "scf.while" {}
    Condition = "scf.condition" { operands(condition, args: variadic) }
    ExecuteRegion = "scf.execute_region" {}
    IndexSwitch = "scf.index_switch" { operands(arg) }
    Parallel = "scf.parallel" {}
    Forall = "scf.forall" {}
    Yield = "scf.yield" {}
    Choice = If | IndexSwitch { operands(selector = "condition") }
}
