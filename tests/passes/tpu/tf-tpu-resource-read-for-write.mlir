// RUN: tf-tpu-resource-read-for-write
func.func @main(%weights: tensor<!tf_type.resource<tensor<4xf32>>>, %output: tensor<!tf_type.resource<tensor<4xf32>>>) {
  %w = "tf.ReadVariableOp"(%weights) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32>
  %new:2 = "tf_device.cluster_func"(%w) {func = @step} : (tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) // APPLIED: reads-passed
  "tf.AssignVariableOp"(%weights, %new#0) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> () // REFUSED: already-read
  "tf.AssignVariableOp"(%output, %new#1) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> () // APPLIED: read-added
  return
}

func.func @step(%w: tensor<4xf32> {mhlo.sharding = ""}) -> (tensor<4xf32>, tensor<4xf32>) {
  %y = "tf.Relu"(%w) : (tensor<4xf32>) -> tensor<4xf32>
  return %w, %y : tensor<4xf32>, tensor<4xf32>
}

func.func @passed_over(%x: tensor<4xf32>, %var: tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32> {
  %twice:2 = "tf_device.cluster_func"(%x) {func = @pair} : (tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  "tf.AssignVariableOp"(%var, %twice#0) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> () // REFUSED: written-twice
  "tf.AssignVariableOp"(%var, %twice#1) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> () // REFUSED: other-uses
  return %twice#1 : tensor<4xf32>
}

func.func @pair(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  return %x, %x : tensor<4xf32>, tensor<4xf32>
}
