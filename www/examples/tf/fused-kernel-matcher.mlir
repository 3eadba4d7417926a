// title: Three ops, one kernel
// pipeline: tf-fused-kernel-matcher
// about: The first product fuses with its bias and activation. The second is also returned, so fusing would lose it.
func.func @dense(%x: tensor<2x4xf32>, %w: tensor<4x4xf32>, %bias: tensor<4xf32>) -> (tensor<2x4xf32>, tensor<2x4xf32>) {
  %product = "tf.MatMul"(%x, %w) : (tensor<2x4xf32>, tensor<4x4xf32>) -> tensor<2x4xf32>
  %biased = "tf.BiasAdd"(%product, %bias) : (tensor<2x4xf32>, tensor<4xf32>) -> tensor<2x4xf32>
  %hidden = "tf.Relu"(%biased) : (tensor<2x4xf32>) -> tensor<2x4xf32>
  %raw = "tf.MatMul"(%hidden, %w) : (tensor<2x4xf32>, tensor<4x4xf32>) -> tensor<2x4xf32>
  %logits = "tf.BiasAdd"(%raw, %bias) : (tensor<2x4xf32>, tensor<4xf32>) -> tensor<2x4xf32>
  return %logits, %raw : tensor<2x4xf32>, tensor<2x4xf32>
}
