// title: A tensor array and its gradient
// pipeline: tf-tensor-array-ops-decomposition
// about: A write to the array replaces a row, and a write to its gradient adds to one. The call is passed no array, and stays.
func.func @main(%slot: tensor<i32>, %row: tensor<2xf32>) -> tensor<2xf32> {
  %count = "tf.Const"() {value = dense<6> : tensor<i32>} : () -> tensor<i32>
  %rows, %flow = "tf.TensorArrayV3"(%count) {dtype = f32, element_shape = #tf_type.shape<2>} : (tensor<i32>) -> (tensor<!tf_type.resource>, tensor<f32>)
  %stored = "tf.TensorArrayWriteV3"(%rows, %slot, %row, %flow) : (tensor<!tf_type.resource>, tensor<i32>, tensor<2xf32>, tensor<f32>) -> tensor<f32>
  %slopes, %ready = "tf.TensorArrayGradV3"(%rows, %stored) {source = "loss"} : (tensor<!tf_type.resource>, tensor<f32>) -> (tensor<!tf_type.resource>, tensor<f32>)
  %added = "tf.TensorArrayWriteV3"(%slopes, %slot, %row, %ready) : (tensor<!tf_type.resource>, tensor<i32>, tensor<2xf32>, tensor<f32>) -> tensor<f32>
  %slope = "tf.TensorArrayReadV3"(%slopes, %slot, %added) : (tensor<!tf_type.resource>, tensor<i32>, tensor<f32>) -> tensor<2xf32>
  %descent = "tf.PartitionedCall"(%slope) {f = @negate} : (tensor<2xf32>) -> tensor<2xf32>
  return %descent : tensor<2xf32>
}

func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %negated = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %negated : tensor<2xf32>
}
