// title: A stack becomes two variables
// pipeline: tf-stack-ops-decomposition
// about: Push and pop turn into updates and slices of one buffer. The pop in the function that nothing calls stays.
func.func @main(%activation: tensor<4xf32>) -> tensor<4xf32> {
  %depth = "tf.Const"() {value = dense<8> : tensor<i32>} : () -> tensor<i32>
  %saved = "tf.StackV2"(%depth) {elem_type = f32, stack_name = "saved"} : (tensor<i32>) -> tensor<!tf_type.resource>
  %pushed = "tf.StackPushV2"(%saved, %activation) : (tensor<!tf_type.resource>, tensor<4xf32>) -> tensor<4xf32>
  %top = "tf.StackPopV2"(%saved) : (tensor<!tf_type.resource>) -> tensor<4xf32>
  "tf.StackCloseV2"(%saved) : (tensor<!tf_type.resource>) -> ()
  return %top : tensor<4xf32>
}

func.func @spare(%stack: tensor<!tf_type.resource>) -> tensor<4xf32> {
  %lost = "tf.StackPopV2"(%stack) : (tensor<!tf_type.resource>) -> tensor<4xf32>
  return %lost : tensor<4xf32>
}
