// RUN: tf-tpu-resource-partition
!variable = tensor<!tf_type.resource<tensor<f32>>>
func.func @every_obstacle(%whole: !variable) -> tensor<f32> {
  %unused = "tf.ReadVariableOp"(%whole) : (!variable) -> tensor<f32> // WHY-NOT: not-partitioned no-cluster
  %x = "tf.ReadVariableOp"(%whole) : (!variable) -> tensor<f32> // WHY-NOT: not-partitioned not-spmd
  %y = "tf_device.cluster_func"(%x) {func = @step} : (tensor<f32>) -> tensor<f32> // WHY-NOT: not-spmd
  "tf.AssignVariableOp"(%whole, %y) : (!variable, tensor<f32>) -> () // WHY-NOT: other-uses not-partitioned not-spmd
  return %y : tensor<f32>
}
func.func private @step(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}
