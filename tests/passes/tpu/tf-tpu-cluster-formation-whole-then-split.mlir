// RUN: tf-tpu-cluster-formation
func.func @step(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "step", _xla_compile_device_type = "TPU", num_cores_per_replica = 2, num_replicas = 2} : () -> () // APPLIED: replicated
  %whole = "tf.Neg"(%x) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<8xf32>) -> tensor<8xf32>
  %y = "tf.Relu"(%x) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<8xf32>) -> tensor<8xf32>
  %ys:2 = "tf.TPUReplicatedOutput"(%y) : (tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>)
  %first:2 = "tf.TPUPartitionedOutputV2"(%ys#0) {partition_dims = [2]} : (tensor<8xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  %second:2 = "tf.TPUPartitionedOutputV2"(%ys#1) {partition_dims = [2]} : (tensor<8xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  return %whole, %first#0, %first#1, %second#0, %second#1 : tensor<8xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}
