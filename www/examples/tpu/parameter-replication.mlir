// title: Which arguments all replicas share
// pipeline: tf-annotate-parameter-replication
// about: The rate comes from outside the replicate and the weights are mirrored. Each replica has its own batch.
func.func @main(%x0: tensor<4xf32>, %x1: tensor<4xf32>, %w0: tensor<!tf_type.resource<tensor<4xf32>>>, %w1: tensor<!tf_type.resource<tensor<4xf32>>>, %rate: tensor<f32>) {
  tf_device.replicate([%x0, %x1] as %x: tensor<4xf32>, [%w0, %w1] as %var: tensor<!tf_type.resource<tensor<4xf32>>>) {_mirrored_variable_indices = [1], n = 2 : i32} {
    %w = "tf.ReadVariableOp"(%var) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32>
    %copy = "tf.Identity"(%rate) : (tensor<f32>) -> tensor<f32>
    "tf_device.cluster_func"(%x, %w, %copy) {func = @step} : (tensor<4xf32>, tensor<4xf32>, tensor<f32>) -> ()
    tf_device.return
  }
  return
}

func.func @step(%x: tensor<4xf32>, %w: tensor<4xf32>, %rate: tensor<f32>) {
  return
}
