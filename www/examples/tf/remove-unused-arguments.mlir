// title: Arguments that nobody needs
// pipeline: tf-remove-unused-arguments
// about: The private function ignores one argument and only hands back another; both go. The public one keeps its signature.
func.func @serve(%x: tensor<f32>, %state: tensor<f32>, %seed: tensor<i32>, %debug: tensor<i1>) -> (tensor<f32>, tensor<f32>) {
  %y, %new_state = func.call @step(%x, %state, %seed) : (tensor<f32>, tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<f32>)
  return %y, %new_state : tensor<f32>, tensor<f32>
}
func.func private @step(%x: tensor<f32>, %state: tensor<f32>, %seed: tensor<i32>) -> (tensor<f32>, tensor<f32>) {
  %y = "tf.Sigmoid"(%x) : (tensor<f32>) -> tensor<f32>
  return %y, %state : tensor<f32>, tensor<f32>
}
