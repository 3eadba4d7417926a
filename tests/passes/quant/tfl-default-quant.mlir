// RUN: tfl-default-quant{default-min=-2.0 default-max=2.0}
func.func @layer(%x: tensor<1x2xf32>) -> tensor<1x2xf32> { // APPLIED: default-range
  %w = arith.constant dense<[[0.5, -1.0], [2.5, 0.1]]> : tensor<2x2xf32> // APPLIED: default-range
  %bias = arith.constant dense<[0.25, -0.5]> : tensor<2xf32> // APPLIED: bias-scale
  %sum = "tfl.fully_connected"(%x, %w, %bias) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  %wave = "tfl.sin"(%sum) : (tensor<1x2xf32>) -> tensor<1x2xf32> // REFUSED: no-quantized-form
  return %wave : tensor<1x2xf32>
}

!q = tensor<1x2x!quant.uniform<u8:f32, 0.5>>
func.func @float_input(%q: !q, %w: tensor<2x2xf32>) -> !q {
  %x = "tfl.dequantize"(%q) : (!q) -> tensor<1x2xf32>
  %wave = "tfl.sin"(%x) : (tensor<1x2xf32>) -> tensor<1x2xf32>
  %bias = arith.constant dense<1.0> : tensor<2xf32> // REFUSED: float-factor
  %sum = "tfl.fully_connected"(%wave, %w, %bias) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<1x2xf32> // REFUSED: already-marked
  %y = "tfl.quantize"(%sum) {qtype = !q} : (tensor<1x2xf32>) -> !q
  return %y : !q
}
