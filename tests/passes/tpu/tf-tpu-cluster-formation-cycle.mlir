// RUN: tf-tpu-cluster-formation
func.func @step(%x: tensor<4xf32>) -> tensor<4xf32> {
  "tf.TPUReplicateMetadata"() {_replication_info = "step", _xla_compile_device_type = "TPU", num_replicas = 1} : () -> ()
  %a = "tf.Relu"(%x) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<4xf32>) -> tensor<4xf32>
  %b = "tf.Neg"(%a) : (tensor<4xf32>) -> tensor<4xf32> // REFUSED: cyclic // ERROR: does not dominate
  %c = "tf.Tanh"(%b) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<4xf32>) -> tensor<4xf32>
  return %c : tensor<4xf32>
}
