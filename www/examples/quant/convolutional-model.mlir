// title: Quantize a small convolutional model
// pipeline: tfl-prepare-quantize-dynamic-range{min-elements-for-weights=16}, tfl-quantize{enable-dynamic-range-quantization=true}
// about: Three weights end up in 8 bits, with a scale for each channel. %mix is too small and stays float.
func.func @classify(%image: tensor<1x8x8x1xf32>) -> tensor<1x3xf32> {
  %edges = arith.constant dense<[[[[0.17], [0.23], [0.22]], [[0.11], [-0.05], [0.05]], [[-0.05], [-0.00], [-0.07]]], [[[0.02], [-0.20], [0.10]], [[0.06], [0.06], [-0.20]], [[-0.21], [-0.11], [-0.06]]], [[[0.78], [0.24], [-0.06]], [[0.22], [0.26], [0.24]], [[0.11], [-0.24], [-0.51]]], [[[-0.15], [-0.07], [-0.02]], [[0.13], [0.05], [-0.10]], [[-0.20], [-0.11], [0.26]]]]> : tensor<4x3x3x1xf32>
  %edges_bias = arith.constant dense<[-0.08, 0.02, 0.04, -0.15]> : tensor<4xf32>
  %blur = arith.constant dense<[[[[-0.19, -0.09, 0.20, -0.19], [-0.11, 0.46, 0.13, 0.12], [0.00, -0.10, -0.05, 0.00]], [[-0.14, -0.25, -0.31, -0.15], [-0.10, 0.24, -0.19, -0.13], [-0.31, 0.09, 0.18, -0.07]], [[-0.03, -0.05, -0.07, -0.23], [0.32, -0.01, -0.04, 0.16], [-0.02, -0.03, -0.10, 0.02]]]]> : tensor<1x3x3x4xf32>
  %blur_bias = arith.constant dense<[0.03, 0.02, 0.01, -0.05]> : tensor<4xf32>
  %mix = arith.constant dense<[[[[-0.27, 0.22, 0.16, 0.09]]], [[[0.37, -0.34, 0.14, -0.17]]]]> : tensor<2x1x1x4xf32>
  %mix_bias = arith.constant dense<[-0.08, 0.05]> : tensor<2xf32>
  %classes = arith.constant dense<[[0.21, -0.06, 0.12, 0.25, 0.05, 0.44, -0.25, -0.16], [-0.08, 0.04, -0.21, -0.09, -0.04, -0.10, -0.10, -0.09], [0.15, -0.11, 0.14, -0.14, -0.08, 0.07, 0.12, 0.09]]> : tensor<3x8xf32>
  %classes_bias = arith.constant dense<[0.03, 0.01, 0.02]> : tensor<3xf32>
  %flat_shape = arith.constant dense<[1, 8]> : tensor<2xi32>
  %features = "tfl.conv_2d"(%image, %edges, %edges_bias) {dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "RELU", padding = "SAME", stride_h = 2 : i32, stride_w = 2 : i32} : (tensor<1x8x8x1xf32>, tensor<4x3x3x1xf32>, tensor<4xf32>) -> tensor<1x4x4x4xf32>
  %blurred = "tfl.depthwise_conv_2d"(%features, %blur, %blur_bias) {depth_multiplier = 1 : i32, dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "RELU", padding = "SAME", stride_h = 2 : i32, stride_w = 2 : i32} : (tensor<1x4x4x4xf32>, tensor<1x3x3x4xf32>, tensor<4xf32>) -> tensor<1x2x2x4xf32>
  %mixed = "tfl.conv_2d"(%blurred, %mix, %mix_bias) {dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "RELU", padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<1x2x2x4xf32>, tensor<2x1x1x4xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %flat = "tfl.reshape"(%mixed, %flat_shape) : (tensor<1x2x2x2xf32>, tensor<2xi32>) -> tensor<1x8xf32>
  %scores = "tfl.fully_connected"(%flat, %classes, %classes_bias) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x8xf32>, tensor<3x8xf32>, tensor<3xf32>) -> tensor<1x3xf32>
  %odds = "tfl.softmax"(%scores) {beta = 1.0 : f32} : (tensor<1x3xf32>) -> tensor<1x3xf32>
  return %odds : tensor<1x3xf32>
}
