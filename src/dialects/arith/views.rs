//! Typed views of the arith dialect's ops.

crate::ir::views! {
    Constant = "arith.constant" { results(result) attrs(value) }
    Select = "arith.select" { operands(condition, true_value, false_value) results(result) }
    AddI = "arith.addi" {}
    SubI = "arith.subi" {}
    MulI = "arith.muli" {}
    DivUI = "arith.divui" {}
    DivSI = "arith.divsi" {}
    CeilDivUI = "arith.ceildivui" {}
    CeilDivSI = "arith.ceildivsi" {}
    FloorDivSI = "arith.floordivsi" {}
    RemUI = "arith.remui" {}
    RemSI = "arith.remsi" {}
    AndI = "arith.andi" {}
    OrI = "arith.ori" {}
    XOrI = "arith.xori" {}
    ShLI = "arith.shli" {}
    ShRUI = "arith.shrui" {}
    ShRSI = "arith.shrsi" {}
    MaxSI = "arith.maxsi" {}
    MaxUI = "arith.maxui" {}
    MinSI = "arith.minsi" {}
    MinUI = "arith.minui" {}
    AddF = "arith.addf" {}
    SubF = "arith.subf" {}
    MulF = "arith.mulf" {}
    DivF = "arith.divf" {}
    RemF = "arith.remf" {}
    MaximumF = "arith.maximumf" {}
    MinimumF = "arith.minimumf" {}
    MaxNumF = "arith.maxnumf" {}
    MinNumF = "arith.minnumf" {}
    CmpI = "arith.cmpi" {}
    CmpF = "arith.cmpf" {}
    AddUIExtended = "arith.addui_extended" {}
    MulSIExtended = "arith.mulsi_extended" {}
    MulUIExtended = "arith.mului_extended" {}
    Binary = AddI | SubI | MulI | DivUI | DivSI | CeilDivUI | CeilDivSI | FloorDivSI | RemUI | RemSI | AndI | OrI
        | XOrI | ShLI | ShRUI | ShRSI | MaxSI | MaxUI | MinSI | MinUI | AddF | SubF | MulF | DivF | RemF | MaximumF |
        MinimumF | MaxNumF | MinNumF | CmpI | CmpF | AddUIExtended | MulSIExtended | MulUIExtended { operands(lhs, rhs) }
    NegF = "arith.negf" {}
    ExtUI = "arith.extui" {}
    ExtSI = "arith.extsi" {}
    TruncI = "arith.trunci" {}
    ExtF = "arith.extf" {}
    TruncF = "arith.truncf" {}
    UIToFP = "arith.uitofp" {}
    SIToFP = "arith.sitofp" {}
    FPToUI = "arith.fptoui" {}
    FPToSI = "arith.fptosi" {}
    Bitcast = "arith.bitcast" {}
    IndexCast = "arith.index_cast" {}
    IndexCastUI = "arith.index_castui" {}
    Unary = NegF | ExtUI | ExtSI | TruncI | ExtF | TruncF | UIToFP | SIToFP | FPToUI | FPToSI | Bitcast |
        IndexCast | IndexCastUI { operands(input = "in") results(output = "out") }
}
