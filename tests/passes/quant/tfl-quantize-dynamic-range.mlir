// RUN: tfl-quantize{enable-dynamic-range-quantization=true}
!real = tensor<2x2xf32>
!weight = tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.01>>
func.func @weights(%x: !real, %ids: tensor<2xi32>) -> (!real, !real, !real, !real, !real) {
  %a = arith.constant dense<[[0.1, 0.5], [-1.0, 0.257]]> : !real
  %a_q = "tfl.quantize"(%a) {qtype = !weight} : (!real) -> !weight
  %a_real = "tfl.dequantize"(%a_q) : (!weight) -> !real
  %b = arith.constant dense<[[0.2, 0.5], [-1.0, 0.257]]> : !real
  %b_q = "tfl.quantize"(%b) {qtype = !weight} : (!real) -> !weight
  %b_real = "tfl.dequantize"(%b_q) : (!weight) -> !real
  %c = arith.constant dense<[[0.3, 0.5], [-1.0, 0.257]]> : !real
  %c_q = "tfl.quantize"(%c) {qtype = !weight} : (!real) -> !weight
  %c_real = "tfl.dequantize"(%c_q) : (!weight) -> !real // APPLIED: restored-constant
  %d = arith.constant dense<[[0.4, 0.5], [-1.0, 0.257]]> : !real
  %d_q = "tfl.quantize"(%d) {qtype = !weight} : (!real) -> !weight
  %d_real = "tfl.dequantize"(%d_q) : (!weight) -> !real
  %product = "tfl.batch_matmul"(%x, %a_real) : (!real, !real) -> !real // APPLIED: dynamic-range
  %rows = "tfl.gather"(%b_real, %ids) {axis = 0 : i32} : (!real, tensor<2xi32>) -> !real // REFUSED: weights-only
  %shared = "tfl.batch_matmul"(%x, %c_real) : (!real, !real) -> !real // REFUSED: shared
  %power = tfl.pow %x, %c_real : !real // REFUSED: no-quantized-form
  %words = "tfl.embedding_lookup"(%ids, %d_real) : (tensor<2xi32>, !real) -> !real // APPLIED: takes-quantized-weight
  return %product, %rows, %shared, %power, %words : !real, !real, !real, !real, !real
}
