//! Typed views of the StableHLO ops that passes name.

crate::ir::views! {
    Constant = "stablehlo.constant" { attrs(value) }
    Convolution = "stablehlo.convolution" {}
    DotGeneral = "stablehlo.dot_general" {}
    Clamp = "stablehlo.clamp" {}
    UniformQuantize = "stablehlo.uniform_quantize" { operands(operand) }
    UniformDequantize = "stablehlo.uniform_dequantize" { operands(operand) }
}
