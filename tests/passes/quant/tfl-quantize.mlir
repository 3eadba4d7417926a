// RUN: tfl-quantize
!real = tensor<4xf32>
!fine = tensor<4x!quant.uniform<i8:f32, 0.01>>
!coarse = tensor<4x!quant.uniform<i8:f32, 0.1:-5>>
func.func @scale_then_wave(%x: !coarse) -> !coarse {
  %gain = arith.constant dense<[0.123, -0.5, 1.0, 1.5]> : !real
  %gain_q = "tfl.quantize"(%gain) {qtype = !fine} : (!real) -> !fine // APPLIED: stored-constant
  %gain_real = "tfl.dequantize"(%gain_q) : (!fine) -> !real
  %x_real = "tfl.dequantize"(%x) : (!coarse) -> !real
  %scaled = tfl.mul %x_real, %gain_real {fused_activation_function = "NONE"} : !real // APPLIED: quantized
  %scaled_q = "tfl.quantize"(%scaled) {qtype = !coarse} : (!real) -> !coarse
  %scaled_real = "tfl.dequantize"(%scaled_q) : (!coarse) -> !real
  %wave = "tfl.sin"(%scaled_real) : (!real) -> !real // REFUSED: no-quantized-form
  %y = "tfl.quantize"(%wave) {qtype = !coarse} : (!real) -> !coarse
  return %y : !coarse
}

func.func @round_trip(%x: !fine) -> (!fine, !coarse) {
  %real = "tfl.dequantize"(%x) : (!fine) -> !real
  %same = "tfl.quantize"(%real) {qtype = !fine} : (!real) -> !fine // APPLIED: round-trip
  %other = "tfl.quantize"(%real) {qtype = !coarse} : (!real) -> !coarse
  return %same, %other : !fine, !coarse
}

func.func @float_neighbours(%x: !real, %y: !fine) -> (!fine, !real) {
  %c = arith.constant dense<0.333> : !real
  %c_q = "tfl.quantize"(%c) {qtype = !fine} : (!real) -> !fine
  %c_real = "tfl.dequantize"(%c_q) : (!fine) -> !real // APPLIED: restored-constant
  %sum = tfl.add %x, %c_real {fused_activation_function = "NONE"} : !real // REFUSED: float-operand
  %sum_q = "tfl.quantize"(%sum) {qtype = !fine} : (!real) -> !fine
  %y_real = "tfl.dequantize"(%y) : (!fine) -> !real
  %size = "tfl.abs"(%y_real) : (!real) -> !real // REFUSED: float-result
  return %sum_q, %size : !fine, !real
}

func.func @effects(%x: !fine) -> !fine {
  %real = "tfl.dequantize"(%x) : (!fine) -> !real
  %y = "demo.log"(%real) {_tfl_quant_trait = "fully_quantizable"} : (!real) -> !real // APPLIED: quantized-copy
  %y_q = "tfl.quantize"(%y) {qtype = !fine} : (!real) -> !fine
  return %y_q : !fine
}
