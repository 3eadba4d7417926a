// title: Which identities are copies
// pipeline: tf-tensor-device-copy
// about: An identity on the device of its input does nothing, and goes. One on another device is a transfer, and stays.
func.func @stage(%batch: tensor<8xf32> {tf.device = "/CPU:0"}) -> tensor<8xf32> {
  %kept = "tf.Identity"(%batch) {device = "/CPU:0"} : (tensor<8xf32>) -> tensor<8xf32>
  %moved = "tf.Identity"(%kept) {device = "/GPU:0"} : (tensor<8xf32>) -> tensor<8xf32>
  %active = "tf.Relu"(%moved) {device = "/GPU:0"} : (tensor<8xf32>) -> tensor<8xf32>
  return %active : tensor<8xf32>
}
