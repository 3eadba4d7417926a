// title: A shared variable is written once
// pipeline: tf-hoist-replicate-invariant-resource-writes
// about: The write to the shared total moves behind the replicate. Each replica keeps the write to its own variable.
func.func @step(%x: tensor<4xf32>, %w0: tensor<!tf_type.resource<tensor<4xf32>>>, %w1: tensor<!tf_type.resource<tensor<4xf32>>>, %total: tensor<!tf_type.resource<tensor<4xf32>>>) {
  tf_device.replicate([%w0, %w1] as %var: tensor<!tf_type.resource<tensor<4xf32>>>) {n = 2 : i32} {
    %y = "tf.Relu"(%x) : (tensor<4xf32>) -> tensor<4xf32>
    "tf.AssignVariableOp"(%total, %y) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> ()
    "tf.AssignVariableOp"(%var, %y) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> ()
    tf_device.return
  }
  return
}
