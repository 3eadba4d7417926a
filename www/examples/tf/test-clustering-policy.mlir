// title: What must be known to compile a result
// pipeline: tf-test-clustering-policy
// about: The result's value is wanted. That takes the shape of one value and the rank of the next, and there it ends.
func.func @constrained(%input: tensor<*xf32>) -> (tensor<*xf32> {tf.constraint = "value"}) {
  %source = "test.OpB"(%input) : (tensor<*xf32>) -> tensor<*xf32>
  %middle = "test.OpA"(%source) : (tensor<*xf32>) -> tensor<*xf32>
  %wanted = "test.OpB"(%middle) : (tensor<*xf32>) -> tensor<*xf32>
  return %wanted : tensor<*xf32>
}
