// title: Reading a variable once, before the loop
// pipeline: tf-hoist-loop-invariant
// about: Nothing writes the learning rate, so its read leaves the loop. The weights are assigned on each step, so theirs stays.
func.func @train(%steps: tensor<i32>, %gradient: tensor<f32>) -> tensor<i32> {
  %rate_var = "tf.VarHandleOp"() {shared_name = "rate"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %weight_var = "tf.VarHandleOp"() {shared_name = "weight"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %done = "tf.WhileRegion"(%zero) ({
  ^bb0(%count: tensor<i32>):
    %more = "tf.Less"(%count, %steps) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%step: tensor<i32>):
    %rate = "tf.ReadVariableOp"(%rate_var) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    %change = "tf.Mul"(%rate, %gradient) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %weight = "tf.ReadVariableOp"(%weight_var) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    %updated = "tf.Sub"(%weight, %change) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "tf.AssignVariableOp"(%weight_var, %updated) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
    %next = "tf.AddV2"(%step, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    "tf.Yield"(%next) : (tensor<i32>) -> ()
  }) {is_stateless = false} : (tensor<i32>) -> tensor<i32>
  return %done : tensor<i32>
}
