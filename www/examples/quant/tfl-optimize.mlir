// title: Fold a slice into TopK
// pipeline: tfl-optimize
// about: The best three need no top ten. The runners-up do not start at the first element.
func.func @best_three(%scores: tensor<2x100xf32>) -> tensor<2x3xi32> {
  %ten = arith.constant dense<10> : tensor<i32>
  %begin = arith.constant dense<0> : tensor<2xi32>
  %size = arith.constant dense<[2, 3]> : tensor<2xi32>
  %values, %indices = "tfl.topk_v2"(%scores, %ten) : (tensor<2x100xf32>, tensor<i32>) -> (tensor<2x10xf32>, tensor<2x10xi32>)
  %some = "tfl.slice"(%indices, %begin, %size) : (tensor<2x10xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x3xi32>
  return %some : tensor<2x3xi32>
}

func.func @runners_up(%scores: tensor<2x100xf32>) -> tensor<2x3xi32> {
  %ten = arith.constant dense<10> : tensor<i32>
  %begin = arith.constant dense<[0, 1]> : tensor<2xi32>
  %size = arith.constant dense<[2, 3]> : tensor<2xi32>
  %values, %indices = "tfl.topk_v2"(%scores, %ten) : (tensor<2x100xf32>, tensor<i32>) -> (tensor<2x10xf32>, tensor<2x10xi32>)
  %some = "tfl.slice"(%indices, %begin, %size) : (tensor<2x10xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x3xi32>
  return %some : tensor<2x3xi32>
}
