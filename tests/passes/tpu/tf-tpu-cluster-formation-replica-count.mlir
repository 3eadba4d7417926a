// RUN: tf-tpu-cluster-formation
func.func @step(%x0: tensor<4xf32>, %x1: tensor<4xf32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "step", _xla_compile_device_type = "TPU", num_replicas = 3} : () -> ()
  %x = "tf.TPUReplicatedInput"(%x0, %x1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> // ERROR: requires 3 operands
  %y = "tf.Relu"(%x) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<4xf32>) -> tensor<4xf32>
  return
}
