// RUN: tf-tensor-list-ops-decomposition
!list = tensor<!tf_type.variant<tensor<f32>>>

func.func @main(%shape: tensor<0xi32>) {
  %count = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %list = "tf.TensorListReserve"(%shape, %count) : (tensor<0xi32>, tensor<i32>) -> !list // APPLIED: list-reserved
  %rest:2 = "tf.TensorListPopBack"(%list, %shape) : (!list, tensor<0xi32>) -> (!list, tensor<f32>) // ERROR: cannot pop
  return
}
