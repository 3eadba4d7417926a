// RUN: tf-tensor-list-ops-decomposition
!list = tensor<!tf_type.variant<tensor<2xf32>>>

func.func @main(%item: tensor<2xf32>, %slot: tensor<i32>, %picks: tensor<3xi32>, %other: !list) -> (tensor<3x2xf32>, tensor<i32>, tensor<1xi64>) {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %room = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %empty = "tf.EmptyTensorList"(%shape, %room) : (tensor<1xi32>, tensor<i32>) -> !list // APPLIED: list-created
  %filled:2 = "tf.WhileRegion"(%empty, %slot) ({ // APPLIED: arguments-widened, results-widened, op-widened
  ^test(%list: !list, %n: tensor<i32>):
    %length = "tf.TensorListLength"(%list) : (!list) -> tensor<i32> // APPLIED: list-length
    %more = "tf.Less"(%length, %n) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^body(%list: !list, %n: tensor<i32>):
    %longer = "tf.TensorListPushBack"(%list, %item) : (!list, tensor<2xf32>) -> !list // APPLIED: list-pushed
    "tf.Yield"(%longer, %n) : (!list, tensor<i32>) -> ()
  }) {is_stateless = true} : (!list, tensor<i32>) -> (!list, tensor<i32>)
  %chosen = "tf.Case"(%slot, %filled#0) {branches = [@shorten, @clear], is_stateless = true} : (tensor<i32>, !list) -> !list // APPLIED: op-widened
  %rows = "tf.TensorListGather"(%chosen, %picks, %shape) : (!list, tensor<3xi32>, tensor<1xi32>) -> tensor<3x2xf32> // APPLIED: list-gathered
  %fixed = "tf.PartitionedCall"(%rows) {f = @wrap} : (tensor<3x2xf32>) -> !list // APPLIED: op-widened
  %got = "tf.TensorListGetItem"(%fixed, %slot, %shape) : (!list, tensor<i32>, tensor<1xi32>) -> tensor<2xf32> // APPLIED: list-item-read
  %set = "tf.TensorListSetItem"(%fixed, %slot, %got) : (!list, tensor<i32>, tensor<2xf32>) -> !list // APPLIED: list-item-set
  %spread = "tf.TensorListScatterIntoExistingList"(%set, %rows, %picks) : (!list, tensor<3x2xf32>, tensor<3xi32>) -> !list // APPLIED: list-scattered
  %count = "tf.TensorListLength"(%spread) : (!list) -> tensor<i32>
  %sizes = "tf.TensorListElementShape"(%spread) : (!list) -> tensor<1xi64> // APPLIED: list-element-shape
  %stacked = "tf.TensorListStack"(%spread, %shape) : (!list, tensor<1xi32>) -> tensor<3x2xf32> // APPLIED: list-stacked
  %resized = "tf.TensorListResize"(%other, %room) : (!list, tensor<i32>) -> !list // REFUSED: not-decomposed
  return %stacked, %count, %sizes : tensor<3x2xf32>, tensor<i32>, tensor<1xi64>
}

func.func @wrap(%rows: tensor<3x2xf32>) -> !list { // APPLIED: callee-copied
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %list = "tf.TensorListFromTensor"(%rows, %shape) : (tensor<3x2xf32>, tensor<1xi32>) -> !list // APPLIED: list-from-tensor // REFUSED: not-reached
  return %list : !list
}

func.func private @shorten(%list: !list) -> !list {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %shorter, %last = "tf.TensorListPopBack"(%list, %shape) : (!list, tensor<1xi32>) -> (!list, tensor<2xf32>) // APPLIED: list-popped
  return %shorter : !list
}

func.func private @clear(%list: !list) -> !list {
  %zeros = "tf.ZerosLike"(%list) : (!list) -> !list // APPLIED: list-retyped
  return %zeros : !list
}
