// RUN: tf-test-clustering-policy
func.func @chain(%x: tensor<f32>) -> (tensor<f32> {tf.constraint = "value"}) {
  %a = "test.OpB"(%x) : (tensor<f32>) -> tensor<f32> // REFUSED: needs-nothing
  %b = "test.OpA"(%a) : (tensor<f32>) -> tensor<f32> // REFUSED: propagated
  %c = "test.OpB"(%b) : (tensor<f32>) -> tensor<f32> // REFUSED: propagated
  return %c : tensor<f32>
}
func.func @unknown(%x: tensor<f32>) -> (tensor<f32> {tf.constraint = "rank"}) {
  %a = "test.Other"(%x) : (tensor<f32>) -> tensor<f32> // REFUSED: no-policy
  return %a : tensor<f32>
}
