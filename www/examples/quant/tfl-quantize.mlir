// title: Run ops on integers
// pipeline: tfl-quantize
// about: The product absorbs the casts around it, and 1.5 is clamped. tfl.sin has no quantized form.
!real = tensor<4xf32>
!fine = tensor<4x!quant.uniform<i8:f32, 0.01>>
!coarse = tensor<4x!quant.uniform<i8:f32, 0.1:-5>>
func.func @scale_then_wave(%x: !coarse) -> !coarse {
  %gain = arith.constant dense<[0.123, -0.5, 1.0, 1.5]> : !real
  %gain_q = "tfl.quantize"(%gain) {qtype = !fine} : (!real) -> !fine
  %gain_real = "tfl.dequantize"(%gain_q) : (!fine) -> !real
  %x_real = "tfl.dequantize"(%x) : (!coarse) -> !real
  %scaled = tfl.mul %x_real, %gain_real {fused_activation_function = "NONE"} : !real
  %scaled_q = "tfl.quantize"(%scaled) {qtype = !coarse} : (!real) -> !coarse
  %scaled_real = "tfl.dequantize"(%scaled_q) : (!coarse) -> !real
  %wave = "tfl.sin"(%scaled_real) : (!real) -> !real
  %y = "tfl.quantize"(%wave) {qtype = !coarse} : (!real) -> !coarse
  return %y : !coarse
}
