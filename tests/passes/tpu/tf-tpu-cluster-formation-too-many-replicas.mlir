// RUN: tf-tpu-cluster-formation
func.func @step(%x: tensor<4xf32>) -> tensor<4xf32> {
  "tf.TPUReplicateMetadata"() {_replication_info = "step", _xla_compile_device_type = "TPU", num_replicas = 2000000000} : () -> () // ERROR: past the limit
  %y = "tf.Relu"(%x) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
