// RUN: tf-tensor-array-ops-decomposition
func.func @main() {
  %count = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %array:2 = "tf.TensorArrayV3"(%count) {dtype = f32, dynamic_size = true, element_shape = #tf_type.shape<2>} : (tensor<i32>) -> (tensor<!tf_type.resource>, tensor<f32>) // ERROR: dynamic size
  return
}
