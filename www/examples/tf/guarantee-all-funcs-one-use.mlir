// title: A copy for each caller
// pipeline: tf-guarantee-all-funcs-one-use
// about: The second call gets its own copy of the layer. That gives the activation, which had one user, a second one, so it is copied too.
func.func @model(%x: tensor<*xf32>) -> tensor<*xf32> {
  %hidden = func.call @layer(%x) : (tensor<*xf32>) -> tensor<*xf32>
  %output = func.call @layer(%hidden) : (tensor<*xf32>) -> tensor<*xf32>
  return %output : tensor<*xf32>
}
func.func private @layer(%x: tensor<*xf32>) -> tensor<*xf32> {
  %squared = "tf.Square"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  %active = func.call @activation(%squared) : (tensor<*xf32>) -> tensor<*xf32>
  return %active : tensor<*xf32>
}
func.func private @activation(%x: tensor<*xf32>) -> tensor<*xf32> {
  %y = "tf.Tanh"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
