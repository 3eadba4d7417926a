// RUN: tf-stack-ops-decomposition
func.func @main(%stack: tensor<!tf_type.resource>) -> tensor<f32> {
  %top = "tf.StackPopV2"(%stack) : (tensor<!tf_type.resource>) -> tensor<f32> // ERROR: unknown stack
  return %top : tensor<f32>
}
