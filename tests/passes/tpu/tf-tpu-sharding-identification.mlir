// RUN: tf-tpu-sharding-identification
func.func @main(%a: tensor<4xf32>, %b: tensor<4xf32>, %x: tensor<8xf32>) {
  %joined = "tf.TPUPartitionedInputV2"(%a, %b) {_XlaSharding = "\08\03\1A\01\02\22\02\00\01", partition_dims = [2]} : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  %0:3 = "tf_device.cluster_func"(%joined, %x, %x) {func = @spmd, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) // APPLIED: shardings-recorded
  %1 = "tf_device.cluster_func"(%x) {func = @pinned, num_cores_per_replica = 2} : (tensor<8xf32>) -> tensor<8xf32>
  %2 = "tf_device.cluster_func"(%x) {func = @one_core, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (tensor<8xf32>) -> tensor<8xf32> // REFUSED: on-one-core // APPLIED: spmd-turned-off
  %3 = "tf_device.cluster_func"(%x) {func = @flat, num_cores_per_replica = 2} : (tensor<8xf32>) -> tensor<8xf32> // REFUSED: rank-too-low
  return
}

func.func @spmd(%joined: tensor<8xf32> {tf.aliasing_output = 0}, %x: tensor<8xf32>, %free: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) { // APPLIED: from-partitioned-op from-computation from-alias default-replicated
  %exp = "tf.Exp"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  %far = "tf.XlaSharding"(%exp) {_XlaSharding = "{devices=[2]1,0}"} : (tensor<8xf32>) -> tensor<8xf32>
  %called = func.call @inner(%exp) : (tensor<8xf32>) -> tensor<8xf32>
  %ratio = "tf.RealDiv"(%far, %free) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  return %joined, %called, %ratio : tensor<8xf32>, tensor<8xf32>, tensor<8xf32>
}

func.func @inner(%x: tensor<8xf32>) -> tensor<8xf32> {
  %rows = "tf.XlaSharding"(%x) {_XlaSharding = "\08\03\1A\01\02\22\02\00\01", _XlaShardingV2 = "{devices=[2]<=[2]}"} : (tensor<8xf32>) -> tensor<8xf32>
  return %rows : tensor<8xf32>
}

func.func @pinned(%x: tensor<8xf32>) -> tensor<8xf32> { // APPLIED: from-computation
  %y = "tf.Softmax"(%x) {device = "/device:TPU_REPLICATED_CORE:1"} : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @one_core(%x: tensor<8xf32>) -> tensor<8xf32> { // APPLIED: default-first-core
  %y = "tf.XlaSharding"(%x) {_XlaSharding = "{maximal device=1}"} : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @flat(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = "tf.XlaSharding"(%x) {_XlaSharding = "{devices=[1,2]0,1}"} : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}
