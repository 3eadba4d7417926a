// title: Clustering the ops that a compiler takes
// pipeline: cluster-ops-by-policy{oplist=tf.AddV2,tf.Mul,tf.Tanh min-cluster-size=2}
// about: The product and the sum unite. An unlisted op needs the sum before the last product, which so stays out.
func.func @gate(%x: tensor<4xf32>, %weight: tensor<4xf32>, %bias: tensor<4xf32>) -> tensor<4xf32> {
  %product = "tf.Mul"(%x, %weight) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %sum = "tf.AddV2"(%product, %bias) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %gate = "tf.Erf"(%sum) : (tensor<4xf32>) -> tensor<4xf32>
  %gated = "tf.Mul"(%sum, %gate) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %gated : tensor<4xf32>
}
