// title: A written variable is read too
// pipeline: tf-tpu-resource-read-for-write
// about: The cluster only writes the output, so it gets a read of it. It already reads the weights.
func.func @main(%weights: tensor<!tf_type.resource<tensor<4xf32>>>, %output: tensor<!tf_type.resource<tensor<4xf32>>>) {
  %w = "tf.ReadVariableOp"(%weights) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32>
  %new:2 = "tf_device.cluster_func"(%w) {func = @step} : (tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  "tf.AssignVariableOp"(%weights, %new#0) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> ()
  "tf.AssignVariableOp"(%output, %new#1) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> ()
  return
}

func.func @step(%w: tensor<4xf32> {mhlo.sharding = ""}) -> (tensor<4xf32>, tensor<4xf32>) {
  %y = "tf.Relu"(%w) : (tensor<4xf32>) -> tensor<4xf32>
  return %w, %y : tensor<4xf32>, tensor<4xf32>
}
