// title: A variable on the CPU is read once
// pipeline: tf-hoist-broadcast-read
// about: The first read leaves the replicate. The second follows a write, and the third reads a variable on the TPU.
func.func @step(%table: tensor<!tf_type.resource<tensor<4xf32>>> {tf.device = "/device:CPU:0"}, %weights: tensor<!tf_type.resource<tensor<4xf32>>> {tf.device = "/device:TPU:0"}) {
  tf_device.replicate {n = 2 : i32} {
    %before = "tf.ReadVariableOp"(%table) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32>
    "tf.AssignAddVariableOp"(%table, %before) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> ()
    %after = "tf.ReadVariableOp"(%table) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32>
    %w = "tf.ReadVariableOp"(%weights) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32>
    tf_device.return
  }
  return
}
