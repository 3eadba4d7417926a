// RUN: tf-tpu-sharding-identification
func.func @main(%x: tensor<8xf32>) {
  %0 = "tf_device.cluster_func"(%x) {func = @pinned, num_cores_per_replica = 2} : (tensor<8xf32>) -> tensor<8xf32>
  return
}

func.func @pinned(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = "tf.Softmax"(%x) {device = "/device:TPU_REPLICATED_CORE:2"} : (tensor<8xf32>) -> tensor<8xf32> // ERROR: a replica has 2 cores
  return %y : tensor<8xf32>
}
