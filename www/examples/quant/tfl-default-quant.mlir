// title: Give every tensor a default range
// pipeline: tfl-default-quant{default-min=-2.0 default-max=2.0}
// about: The bias gets the product of two scales. tfl.sin has no quantized form.
func.func @layer(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = arith.constant dense<[[0.5, -1.0], [2.5, 0.1]]> : tensor<2x2xf32>
  %bias = arith.constant dense<[0.25, -0.5]> : tensor<2xf32>
  %sum = "tfl.fully_connected"(%x, %w, %bias) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  %wave = "tfl.sin"(%sum) : (tensor<1x2xf32>) -> tensor<1x2xf32>
  return %wave : tensor<1x2xf32>
}
