// title: A program updates its variables in place
// pipeline: tf-tpu-merge-variables-with-execute
// about: The weights are on the TPU, so their read and write merge into the execute op. The table is on the CPU.
func.func @step(%weights: tensor<!tf_type.resource<tensor<4xf32>>> {tf.device = "/device:TPU:0"}, %table: tensor<!tf_type.resource<tensor<4xf32>>> {tf.device = "/device:CPU:0"}, %key: tensor<3x!tf_type.string>) -> tensor<4xf32> {
  %w = "tf.ReadVariableOp"(%weights) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32>
  %t = "tf.ReadVariableOp"(%table) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32>
  %results:2 = "tf_device.launch"() ({
    %out:2 = "tf.TPUExecute"(%w, %t, %key) : (tensor<4xf32>, tensor<4xf32>, tensor<3x!tf_type.string>) -> (tensor<4xf32>, tensor<4xf32>)
    tf_device.return %out#0, %out#1 : tensor<4xf32>, tensor<4xf32>
  }) {device = "/device:TPU:0"} : () -> (tensor<4xf32>, tensor<4xf32>)
  "tf.AssignVariableOp"(%weights, %results#0) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> ()
  return %results#1 : tensor<4xf32>
}
