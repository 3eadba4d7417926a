// RUN: tf-hoist-broadcast-read
func.func @step(%table: tensor<!tf_type.resource<tensor<4xf32>>> {tf.device = "laptop"}) {
  tf_device.replicate {n = 2 : i32} {
    %w = "tf.ReadVariableOp"(%table) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32> // ERROR: invalid device 'laptop'
    tf_device.return
  }
  return
}
