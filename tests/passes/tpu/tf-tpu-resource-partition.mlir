// RUN: tf-tpu-resource-partition
func.func @step(%top: tensor<!tf_type.resource<tensor<4xf32>>>, %bottom: tensor<!tf_type.resource<tensor<4xf32>>>) {
  %var = "tf.TPUPartitionedInputV2"(%top, %bottom) {_XlaSharding = "\08\03\1A\01\02\22\02\00\01", partition_dims = [2]} : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<!tf_type.resource<tensor<8xf32>>>
  %w = "tf.ReadVariableOp"(%var) : (tensor<!tf_type.resource<tensor<8xf32>>>) -> tensor<8xf32> // APPLIED: read-partitioned
  %new = "tf_device.cluster_func"(%w) {func = @decay, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (tensor<8xf32>) -> tensor<8xf32>
  "tf.AssignVariableOp"(%var, %new) : (tensor<!tf_type.resource<tensor<8xf32>>>, tensor<8xf32>) -> () // APPLIED: write-partitioned
  return
}

func.func @without_spmd(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = "tf_device.cluster_func"(%x) {func = @decay} : (tensor<8xf32>) -> tensor<8xf32> // REFUSED: not-spmd
  return %y : tensor<8xf32>
}

func.func private @decay(tensor<8xf32>) -> tensor<8xf32>

func.func @packed(%all: tensor<!tf_type.resource<tensor<4xf32>>>, %vague: tensor<!tf_type.resource>) -> tensor<8xf32> {
  %var = "tf.TPUPartitionedInputV2"(%all) {_XlaSharding = "\08\03\1A\01\02\22\02\00\01", is_packed = true, partition_dims = [2]} : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<!tf_type.resource<tensor<8xf32>>>
  %other = "tf.TPUPartitionedInputV2"(%vague, %vague) {_XlaSharding = "", partition_dims = []} : (tensor<!tf_type.resource>, tensor<!tf_type.resource>) -> tensor<!tf_type.resource>
  %w = "tf.ReadVariableOp"(%other) : (tensor<!tf_type.resource>) -> tensor<8xf32> // REFUSED: untyped-part
  %new = "tf_device.cluster_func"(%w) {func = @decay, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (tensor<8xf32>) -> tensor<8xf32>
  "tf.AssignVariableOp"(%var, %new) : (tensor<!tf_type.resource<tensor<8xf32>>>, tensor<8xf32>) -> () // APPLIED: write-partitioned
  %newer = "tf_device.cluster_func"(%w) {func = @decay, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (tensor<8xf32>) -> tensor<8xf32>
  "tf.AssignVariableOp"(%var, %newer) : (tensor<!tf_type.resource<tensor<8xf32>>>, tensor<8xf32>) -> () // REFUSED: other-uses
  return %newer : tensor<8xf32>
}

func.func @host_takes_first_copy(%a: tensor<!tf_type.resource<tensor<8xf32>>>, %b: tensor<!tf_type.resource<tensor<8xf32>>>) -> tensor<8xf32> {
  %var = "tf.TPUPartitionedInputV2"(%a, %b) {_XlaSharding = "", partition_dims = []} : (tensor<!tf_type.resource<tensor<8xf32>>>, tensor<!tf_type.resource<tensor<8xf32>>>) -> tensor<!tf_type.resource<tensor<8xf32>>>
  %w = "tf.ReadVariableOp"(%var) : (tensor<!tf_type.resource<tensor<8xf32>>>) -> tensor<8xf32> // APPLIED: read-partitioned
  %new = "tf_device.cluster_func"(%w) {func = @decay, use_spmd_for_xla_partitioning = true} : (tensor<8xf32>) -> tensor<8xf32>
  return %w : tensor<8xf32>
}
