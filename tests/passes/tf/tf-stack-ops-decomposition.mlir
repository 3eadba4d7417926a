// RUN: tf-stack-ops-decomposition
!stack = tensor<!tf_type.resource>

func.func @main(%go: tensor<i1>, %item: tensor<2xi32>) -> tensor<2xi32> {
  %depth = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %stack = "tf.StackV2"(%depth) {elem_type = i32} : (tensor<i32>) -> !stack // APPLIED: stack-created
  %alias = "tf.Identity"(%stack) : (!stack) -> !stack // APPLIED: identity-removed
  %loop:2 = "tf.While"(%alias, %item) {body = @fill, cond = @more, is_stateless = false} : (!stack, tensor<2xi32>) -> (!stack, tensor<2xi32>) // APPLIED: op-widened
  %same = "tf.If"(%go, %loop#0) {then_branch = @drop, else_branch = @keep, is_stateless = false} : (tensor<i1>, !stack) -> !stack // APPLIED: op-widened
  %first = "tf.StatefulPartitionedCall"(%same) {f = @take, config = "", config_proto = "", executor_type = ""} : (!stack) -> tensor<2xi32> // APPLIED: op-widened
  %second = "tf.StatefulPartitionedCall"(%same) {f = @take, config = "", config_proto = "", executor_type = ""} : (!stack) -> tensor<2xi32> // APPLIED: op-widened
  "tf_device.cluster"() ({
    %hidden = "tf.StackPopV2"(%stack) : (!stack) -> tensor<2xi32> // REFUSED: region-not-entered
    tf_device.return
  }) : () -> ()
  "tf.StackCloseV2"(%stack) : (!stack) -> () // APPLIED: stack-closed
  return %second : tensor<2xi32>
}

func.func private @fill(%stack: !stack, %item: tensor<2xi32>) -> (!stack, tensor<2xi32>) { // APPLIED: arguments-widened
  %pushed = "tf.StackPushV2"(%stack, %item) : (!stack, tensor<2xi32>) -> tensor<2xi32> // APPLIED: stack-pushed
  return %stack, %pushed : !stack, tensor<2xi32>
}

func.func private @more(%stack: !stack, %item: tensor<2xi32>) -> tensor<i1> {
  %more = "tf._More"() : () -> tensor<i1>
  return %more : tensor<i1>
}

func.func private @drop(%stack: !stack) -> !stack {
  %top = "tf.StackPopV2"(%stack) : (!stack) -> tensor<2xi32> // APPLIED: stack-popped
  return %stack : !stack
}

func.func private @keep(%stack: !stack) -> !stack {
  return %stack : !stack
}

func.func @take(%stack: !stack) -> tensor<2xi32> { // APPLIED: callee-copied
  %top = "tf.StackPopV2"(%stack) : (!stack) -> tensor<2xi32> // REFUSED: not-reached
  return %top : tensor<2xi32>
}
