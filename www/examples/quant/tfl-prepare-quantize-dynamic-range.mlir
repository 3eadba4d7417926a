// title: Mark weights for 8 bits
// pipeline: tfl-prepare-quantize-dynamic-range{min-elements-for-weights=8}
// about: %wide gets a scale for each row. %narrow is below the size threshold.
func.func @two_layers(%x: tensor<1x4xf32>) -> tensor<1x1xf32> {
  %none = "tfl.no_value"() {value} : () -> none
  %wide = arith.constant dense<[[0.5, -1.27, 0.03, 0.9], [0.011, 0.02, -0.005, 0.0]]> : tensor<2x4xf32>
  %narrow = arith.constant dense<[[0.3, -0.7]]> : tensor<1x2xf32>
  %hidden = "tfl.fully_connected"(%x, %wide, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x4xf32>, tensor<2x4xf32>, none) -> tensor<1x2xf32>
  %y = "tfl.fully_connected"(%hidden, %narrow, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x2xf32>, tensor<1x2xf32>, none) -> tensor<1x1xf32>
  return %y : tensor<1x1xf32>
}
