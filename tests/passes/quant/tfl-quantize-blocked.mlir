// RUN: tfl-quantize{ops-blocklist=tfl.abs locs-blocklist=last legacy-quantize=true}
!real = tensor<4xf32>
!fine = tensor<4x!quant.uniform<i8:f32, 0.01>>
!coarse = tensor<4x!quant.uniform<i8:f32, 0.1:-5>>
func.func @blocked(%x: !fine) -> (!fine, !fine, tensor<4x!quant.uniform<i16:f32, 0.001>>) {
  %real = "tfl.dequantize"(%x) : (!fine) -> !real
  %a = "tfl.abs"(%real) : (!real) -> !real // REFUSED: blocked
  %a_q = "tfl.quantize"(%a) {qtype = !fine} : (!real) -> !fine
  %b = "tfl.relu"(%real) : (!real) -> !real loc("last") // REFUSED: blocked
  %b_q = "tfl.quantize"(%b) {qtype = !fine} : (!real) -> !fine
  %c = arith.constant dense<[-40.0, 0.0125, 1.0, 40.0]> : !real
  %c_q = "tfl.quantize"(%c) {qtype = tensor<4x!quant.uniform<i16:f32, 0.001>>} : (!real) -> tensor<4x!quant.uniform<i16:f32, 0.001>>
  return %a_q, %b_q, %c_q : !fine, !fine, tensor<4x!quant.uniform<i16:f32, 0.001>>
}
