// RUN: tf-hoist-broadcast-read
func.func @step(%table: tensor<!tf_type.resource<tensor<4xf32>>> {tf.device = "/device:CPU:0"}, %weights: tensor<!tf_type.resource<tensor<4xf32>>> {tf.device = "/device:TPU:0"}) {
  tf_device.replicate {n = 2 : i32} {
    %before = "tf.ReadVariableOp"(%table) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32> // APPLIED: hoisted
    "tf.AssignAddVariableOp"(%table, %before) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> ()
    %after = "tf.ReadVariableOp"(%table) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32> // REFUSED: may-be-written
    %w = "tf.ReadVariableOp"(%weights) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32> // REFUSED: not-on-cpu
    tf_device.return
  }
  return
}
