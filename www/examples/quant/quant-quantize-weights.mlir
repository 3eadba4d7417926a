// title: Store TensorFlow's weights in 8 bits
// pipeline: quant-quantize-weights
// about: The weight reaches a product through a call. The bias reaches none.
func.func @layer(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = "tf.Const"() {value = dense<[[0.5, -1.0], [0.013, 0.7]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %bias = "tf.Const"() {value = dense<[0.1, 0.2]> : tensor<2xf32>} : () -> tensor<2xf32>
  %product = call @project(%x, %w) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %y = "tf.BiasAdd"(%product, %bias) : (tensor<1x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}

func.func private @project(%x: tensor<1x2xf32>, %w: tensor<2x2xf32>) -> tensor<1x2xf32> {
  %product = "tf.MatMul"(%x, %w) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  return %product : tensor<1x2xf32>
}
