// RUN: xla-legalize-tf-collective
func.func @reduce(%x: tensor<f32>, %dynamic: tensor<i32>) -> (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>) {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %three = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %groups = "tf.Const"() {value = dense<[[0], [1]]> : tensor<2x1xi32>} : () -> tensor<2x1xi32>
  %a = "tf.CollectiveReduceV2"(%x, %three, %zero, %zero) {merge_op = "Add", final_op = "Id"} : (tensor<f32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<f32> // REFUSED: other-group
  %b = "tf.CollectiveReduceV2"(%x, %dynamic, %zero, %zero) {merge_op = "Add", final_op = "Id"} : (tensor<f32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<f32> // REFUSED: not-constant
  %size, %key = "tf.CollectiveAssignGroupV2"(%groups, %zero, %zero) : (tensor<2x1xi32>, tensor<i32>, tensor<i32>) -> (tensor<i32>, tensor<i32>)
  %c = "tf.CollectiveReduceV2"(%x, %size, %key, %key) {merge_op = "Min", final_op = "Id"} : (tensor<f32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<f32> // APPLIED: lowered
  %d = "tf.CollectiveReduceV2"(%x, %two, %zero, %zero) {merge_op = "Add", final_op = "Div"} : (tensor<f32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<f32> // APPLIED: lowered
  return %a, %b, %c, %d : tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>
}
