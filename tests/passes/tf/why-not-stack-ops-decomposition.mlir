// RUN: tf-stack-ops-decomposition
func.func @main(%size: tensor<i32>) {
  call @helper(%size) : (tensor<i32>) -> () // WHY-NOT: op-not-followed
  "tf.PartitionedCall"() {f = @elsewhere} : () -> () // WHY-NOT: no-body
  "mine.scope"() ({
    %inner = "tf.StackV2"(%size) {elem_type = f32} : (tensor<i32>) -> tensor<!tf_type.resource> // WHY-NOT: region-not-entered
  }) : () -> ()
  cf.br ^later
^later:
  %late = "tf.StackV2"(%size) {elem_type = f32} : (tensor<i32>) -> tensor<!tf_type.resource> // WHY-NOT: block-not-entered
  return
}
func.func private @helper(%size: tensor<i32>) {
  %unseen = "tf.StackV2"(%size) {elem_type = f32} : (tensor<i32>) -> tensor<!tf_type.resource> // WHY-NOT: not-reached
  return
}
func.func private @elsewhere()
