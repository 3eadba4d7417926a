// title: An all-reduce for XLA
// pipeline: xla-legalize-tf-collective
// about: The mean over a constant group becomes a sum and a division. XLA needs its groups at compile time, so the other op stays.
func.func @average(%gradient: tensor<4xf32>, %loss: tensor<f32>, %peers: tensor<1x4xi32>) -> (tensor<4xf32>, tensor<f32>) {
  %replicas = "tf.Const"() {value = dense<[[0, 1, 2, 3]]> : tensor<1x4xi32>} : () -> tensor<1x4xi32>
  %mean = "tf.XlaAllReduce"(%gradient, %replicas) {reduce_op = "Mean", mode = "CrossReplica"} : (tensor<4xf32>, tensor<1x4xi32>) -> tensor<4xf32>
  %worst = "tf.XlaAllReduce"(%loss, %peers) {reduce_op = "Max", mode = "CrossReplica"} : (tensor<f32>, tensor<1x4xi32>) -> tensor<f32>
  return %mean, %worst : tensor<4xf32>, tensor<f32>
}
