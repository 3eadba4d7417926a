//! Typed views of the math dialect's ops.

crate::ir::views! {
    Log = "math.log" {}
    Log2 = "math.log2" {}
    Log10 = "math.log10" {}
    Log1p = "math.log1p" {}
    Sqrt = "math.sqrt" {}
    Floor = "math.floor" {}
    RoundEven = "math.roundeven" {}
    Ctlz = "math.ctlz" {}
    Cttz = "math.cttz" {}
    CtPop = "math.ctpop" {}
    IsInf = "math.isinf" {}
    IsNaN = "math.isnan" {}
    IsFinite = "math.isfinite" {}
}
