// RUN: tf-hoist-replicate-invariant-resource-writes
!variable = tensor<!tf_type.resource<tensor<f32>>>
func.func @every_obstacle(%a: !variable, %b: !variable, %x: tensor<f32>) {
  "tf.AssignVariableOp"(%a, %x) : (!variable, tensor<f32>) -> () // WHY-NOT: never-looked-at
  tf_device.replicate([%a, %b] as %own: !variable) {n = 2 : i32} { // WHY-NOT: no-writes-move
    "tf.AssignVariableOp"(%own, %x) : (!variable, tensor<f32>) -> () // WHY-NOT: per-replica not-last
    %y = "tf.ReadVariableOp"(%own) : (!variable) -> tensor<f32>
  }
  return
}
