// title: One launch for each stretch on a device
// pipeline: tf-device-cluster-formation
// about: The first two GPU ops share a launch. The third needs a host result that needs them, so it cannot join.
func.func @rank(%features: tensor<8x8xf32>, %weights: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %logits = "tf.MatMul"(%features, %weights) {device = "/GPU:0"} : (tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<8x8xf32>
  %rounded = "tf.Round"(%logits) : (tensor<8x8xf32>) -> tensor<8x8xf32>
  %scores = "tf.Relu"(%logits) {device = "/GPU:0"} : (tensor<8x8xf32>) -> tensor<8x8xf32>
  %mask = "tf.Sign"(%rounded) {device = "/CPU:0"} : (tensor<8x8xf32>) -> tensor<8x8xf32>
  %ranked = "tf.Mul"(%scores, %mask) {device = "/GPU:0"} : (tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<8x8xf32>
  return %ranked : tensor<8x8xf32>
}
