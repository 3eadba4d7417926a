// RUN: tfl-quantize{numeric-verify=true whole-model-verify=true}
!real = tensor<4xf32>
!fine = tensor<4x!quant.uniform<i8:f32, 0.01>>
!coarse = tensor<4x!quant.uniform<i8:f32, 0.1:-5>>
func.func @scale_then_wave(%x: !coarse) -> !coarse {
  %gain = arith.constant dense<[0.123, -0.5, 1.0, 1.5]> : !real
  %gain_q = "tfl.quantize"(%gain) {qtype = !fine} : (!real) -> !fine // APPLIED: stored-constant
  %gain_real = "tfl.dequantize"(%gain_q) : (!fine) -> !real
  %x_real = "tfl.dequantize"(%x) : (!coarse) -> !real
  %scaled = tfl.mul %x_real, %gain_real {fused_activation_function = "NONE"} : !real // APPLIED: verified-copy
  %scaled_q = "tfl.quantize"(%scaled) {qtype = !coarse} : (!real) -> !coarse
  %scaled_real = "tfl.dequantize"(%scaled_q) : (!coarse) -> !real
  %wave = "tfl.sin"(%scaled_real) : (!real) -> !real // APPLIED: float-copy // REFUSED: no-quantized-form
  %y = "tfl.quantize"(%wave) {qtype = !coarse} : (!real) -> !coarse
  return %y : !coarse
}
