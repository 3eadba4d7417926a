// RUN: tfl-prepare-quantize-dynamic-range{min-elements-for-weights=8}
func.func @two_layers(%x: tensor<1x4xf32>) -> tensor<1x1xf32> {
  %none = "tfl.no_value"() {value} : () -> none
  %wide = arith.constant dense<[[0.5, -1.27, 0.03, 0.9], [0.011, 0.02, -0.005, 0.0]]> : tensor<2x4xf32> // APPLIED: marked-weight
  %narrow = arith.constant dense<[[0.3, -0.7]]> : tensor<1x2xf32> // REFUSED: too-small
  %hidden = "tfl.fully_connected"(%x, %wide, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x4xf32>, tensor<2x4xf32>, none) -> tensor<1x2xf32> // APPLIED: asymmetric-inputs
  %y = "tfl.fully_connected"(%hidden, %narrow, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x2xf32>, tensor<1x2xf32>, none) -> tensor<1x1xf32>
  return %y : tensor<1x1xf32>
}

func.func @one_weight_many_uses(%x: tensor<2x4xf32>, %ids: tensor<1xi32>) -> (tensor<2x2xf32>, tensor<2x2xf32>, tensor<1x4xf32>, tensor<2x4xf32>) {
  %seen = "quantfork.stats"(%x) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>} : (tensor<2x4xf32>) -> tensor<2x4xf32> // APPLIED: dropped-statistics
  %w = "tfl.pseudo_const"() {value = dense<[[1.0, 2.0, 3.0, 4.0], [0.0, 0.0, 0.0, 0.0]]> : tensor<2x4xf32>} : () -> tensor<2x4xf32> // APPLIED: plain-constant, reused-pair // REFUSED: no-quantized-form
  %bias = arith.constant dense<0.5> : tensor<2xf32> // REFUSED: not-a-weight
  %a = "tfl.fully_connected"(%seen, %w, %bias) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<2x4xf32>, tensor<2x4xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %b = "tfl.batch_matmul"(%x, %w) {adj_y = true} : (tensor<2x4xf32>, tensor<2x4xf32>) -> tensor<2x2xf32>
  %row = "tfl.gather"(%w, %ids) {axis = 0 : i32} : (tensor<2x4xf32>, tensor<1xi32>) -> tensor<1x4xf32>
  %sum = tfl.add %x, %w {fused_activation_function = "NONE"} : tensor<2x4xf32>
  return %a, %b, %row, %sum : tensor<2x2xf32>, tensor<2x2xf32>, tensor<1x4xf32>, tensor<2x4xf32>
}
