// RUN: tf-executor-convert-control-to-data-outputs
func.func @plain(%x: tensor<f32>) -> (tensor<f32>) {
  %a = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32> // ERROR: first op in function is not a tf_executor.graph
  return %a : tensor<f32>
}
