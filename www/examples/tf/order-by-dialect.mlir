// title: Bringing a dialect's ops together
// pipeline: tf-order-by-dialect
// about: The second read moves up beside the first. The assignment needs an mhlo result, so it has to wait.
func.func @update(%mean_var: tensor<!tf_type.resource<tensor<f32>>>, %rate_var: tensor<!tf_type.resource<tensor<f32>>>, %sample: tensor<f32>) {
  %mean = "tf.ReadVariableOp"(%mean_var) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %sum = mhlo.add %mean, %sample : tensor<f32>
  %rate = "tf.ReadVariableOp"(%rate_var) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %decayed = mhlo.multiply %sum, %rate : tensor<f32>
  "tf.AssignVariableOp"(%mean_var, %decayed) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}
