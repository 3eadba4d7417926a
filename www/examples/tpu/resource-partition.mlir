// title: A partitioned variable is read and written in parts
// pipeline: tf-tpu-resource-partition
// about: Under SPMD each core reads and writes its own half. The second cluster does not use SPMD.
func.func @step(%top: tensor<!tf_type.resource<tensor<4xf32>>>, %bottom: tensor<!tf_type.resource<tensor<4xf32>>>) {
  %var = "tf.TPUPartitionedInputV2"(%top, %bottom) {_XlaSharding = "\08\03\1A\01\02\22\02\00\01", partition_dims = [2]} : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<!tf_type.resource<tensor<8xf32>>>
  %w = "tf.ReadVariableOp"(%var) : (tensor<!tf_type.resource<tensor<8xf32>>>) -> tensor<8xf32>
  %new = "tf_device.cluster_func"(%w) {func = @decay, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (tensor<8xf32>) -> tensor<8xf32>
  "tf.AssignVariableOp"(%var, %new) : (tensor<!tf_type.resource<tensor<8xf32>>>, tensor<8xf32>) -> ()
  return
}

func.func @without_spmd(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = "tf_device.cluster_func"(%x) {func = @decay} : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func private @decay(tensor<8xf32>) -> tensor<8xf32>
