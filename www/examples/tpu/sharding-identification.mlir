// title: Where each argument lives
// pipeline: tf-tpu-sharding-identification
// about: The batch takes the sharding that the computation states, and the bias is replicated. The second cluster asks for one core, and so loses SPMD.
func.func @main(%batch: tensor<8xf32>, %bias: tensor<8xf32>) -> tensor<8xf32> {
  %scores = "tf_device.cluster_func"(%batch, %bias) {func = @score, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  %ranks = "tf_device.cluster_func"(%scores) {func = @rank, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (tensor<8xf32>) -> tensor<8xf32>
  return %ranks : tensor<8xf32>
}

func.func @score(%x: tensor<8xf32>, %bias: tensor<8xf32>) -> tensor<8xf32> {
  %copy = "tf.Identity"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  %rows = "tf.XlaSharding"(%copy) {_XlaSharding = "\08\03\1A\01\02\22\02\00\01"} : (tensor<8xf32>) -> tensor<8xf32>
  %sum = "tf.AddV2"(%rows, %bias) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  return %sum : tensor<8xf32>
}

func.func @rank(%scores: tensor<8xf32>) -> tensor<8xf32> {
  %ranks = "tf.Softmax"(%scores) {device = "/device:TPU_REPLICATED_CORE:1"} : (tensor<8xf32>) -> tensor<8xf32>
  return %ranks : tensor<8xf32>
}
