// RUN: tf-hoist-replicate-invariant-resource-writes
func.func @step(%x: tensor<4xf32>, %w0: tensor<!tf_type.resource<tensor<4xf32>>>, %w1: tensor<!tf_type.resource<tensor<4xf32>>>, %total: tensor<!tf_type.resource<tensor<4xf32>>>) {
  tf_device.replicate([%w0, %w1] as %var: tensor<!tf_type.resource<tensor<4xf32>>>) {n = 2 : i32} { // APPLIED: returns-written-values
    %y = "tf.Relu"(%x) : (tensor<4xf32>) -> tensor<4xf32>
    "tf.AssignVariableOp"(%total, %y) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> () // APPLIED: write-moved-out
    "tf.AssignVariableOp"(%var, %y) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> () // REFUSED: per-replica
    tf_device.return
  }
  return
}

func.func @order(%x: tensor<4xf32>, %a: tensor<!tf_type.resource<tensor<4xf32>>>, %b: tensor<!tf_type.resource<tensor<4xf32>>>, %c: tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32> {
  %copies:2 = tf_device.replicate {n = 2 : i32} {
    "tf.AssignVariableOp"(%c, %x) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> () // REFUSED: not-last
    %seen = "tf.ReadVariableOp"(%c) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32>
    "tf.AssignVariableOp"(%a, %seen) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> () // APPLIED: write-moved-out
    "tf.AssignVariableOp"(%b, %x) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> () // APPLIED: write-moved-out
    tf_device.return %seen : tensor<4xf32>
  }
  return %copies#1 : tensor<4xf32>
}
