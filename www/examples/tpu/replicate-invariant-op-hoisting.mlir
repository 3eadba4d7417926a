// title: What every replica would compute alike
// pipeline: tf-replicate-invariant-op-hoisting
// about: All replicas of the batch have one shape, so the shape and the scale are computed once. The product differs by replica.
func.func @step(%x0: tensor<?xf32>, %x1: tensor<?xf32>, %gain: tensor<f32>) {
  %results:4 = tf_device.replicate([%x0, %x1] as %x: tensor<?xf32>) {n = 2 : i32} {
    %shape = "tf.Shape"(%x) : (tensor<?xf32>) -> tensor<1xi32>
    %scale = "tf.Sqrt"(%gain) : (tensor<f32>) -> tensor<f32>
    %y = "tf.Mul"(%x, %scale) : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
    tf_device.return %y, %shape : tensor<?xf32>, tensor<1xi32>
  }
  return
}
