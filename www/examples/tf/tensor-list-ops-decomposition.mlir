// title: A list's size follows it through a call
// pipeline: tf-tensor-list-ops-decomposition
// about: The list becomes a buffer and a size, so the function that appends to it gains an argument and a result. The other call stays.
!list = tensor<!tf_type.variant<tensor<f32>>>

func.func @main(%reading: tensor<f32>) -> tensor<i32> {
  %shape = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %room = "tf.Const"() {value = dense<16> : tensor<i32>} : () -> tensor<i32>
  %empty = "tf.EmptyTensorList"(%shape, %room) : (tensor<0xi32>, tensor<i32>) -> !list
  %size = "tf.PartitionedCall"(%reading) {f = @magnitude} : (tensor<f32>) -> tensor<f32>
  %log = "tf.PartitionedCall"(%empty, %size) {f = @append} : (!list, tensor<f32>) -> !list
  %length = "tf.TensorListLength"(%log) : (!list) -> tensor<i32>
  return %length : tensor<i32>
}

func.func private @append(%list: !list, %item: tensor<f32>) -> !list {
  %longer = "tf.TensorListPushBack"(%list, %item) : (!list, tensor<f32>) -> !list
  return %longer : !list
}

func.func private @magnitude(%x: tensor<f32>) -> tensor<f32> {
  %magnitude = "tf.Abs"(%x) : (tensor<f32>) -> tensor<f32>
  return %magnitude : tensor<f32>
}
