// title: Marked ops become a replicated cluster
// pipeline: tf-tpu-cluster-formation
// about: An op in between that uses the cluster moves behind it. One that names a cluster without metadata stays.
func.func @step(%x0: tensor<4xf32>, %x1: tensor<4xf32>, %bias: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "step", _xla_compile_device_type = "TPU", num_replicas = 2} : () -> ()
  %x = "tf.TPUReplicatedInput"(%x0, %x1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %sum = "tf.AddV2"(%x, %bias) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %peek = "tf.Identity"(%sum) : (tensor<4xf32>) -> tensor<4xf32>
  %stray = "tf.Tanh"(%bias) {_replication_info = "eval", _xla_compile_device_type = "TPU"} : (tensor<4xf32>) -> tensor<4xf32>
  %y = "tf.Relu"(%sum) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<4xf32>) -> tensor<4xf32>
  %ys:2 = "tf.TPUReplicatedOutput"(%y) : (tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  return %ys#0, %ys#1, %peek, %stray : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}
