// RUN: tfl-quantize
!fine = tensor<2x!quant.uniform<i8:f32, 0.01>>
!coarse = tensor<2x!quant.uniform<i8:f32, 0.1>>
func.func @maximum_cannot_rescale(%x: !fine, %y: !fine) -> !coarse {
  %x_real = "tfl.dequantize"(%x) : (!fine) -> tensor<2xf32>
  %y_real = "tfl.dequantize"(%y) : (!fine) -> tensor<2xf32>
  %larger = "tfl.maximum"(%x_real, %y_real) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> // ERROR: same scale constraint
  %z = "tfl.quantize"(%larger) {qtype = !coarse} : (tensor<2xf32>) -> !coarse
  return %z : !coarse
}
