// RUN: tfl-optimize
func.func @best_three(%scores: tensor<2x100xf32>) -> tensor<2x3xi32> {
  %ten = arith.constant dense<10> : tensor<i32>
  %begin = arith.constant dense<0> : tensor<2xi32>
  %size = arith.constant dense<[2, 3]> : tensor<2xi32>
  %values, %indices = "tfl.topk_v2"(%scores, %ten) : (tensor<2x100xf32>, tensor<i32>) -> (tensor<2x10xf32>, tensor<2x10xi32>) // APPLIED: narrowed
  %some = "tfl.slice"(%indices, %begin, %size) : (tensor<2x10xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x3xi32>
  return %some : tensor<2x3xi32>
}

func.func @runners_up(%scores: tensor<2x100xf32>) -> tensor<2x3xi32> {
  %ten = arith.constant dense<10> : tensor<i32>
  %begin = arith.constant dense<[0, 1]> : tensor<2xi32>
  %size = arith.constant dense<[2, 3]> : tensor<2xi32>
  %values, %indices = "tfl.topk_v2"(%scores, %ten) : (tensor<2x100xf32>, tensor<i32>) -> (tensor<2x10xf32>, tensor<2x10xi32>) // REFUSED: offset
  %some = "tfl.slice"(%indices, %begin, %size) : (tensor<2x10xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x3xi32>
  return %some : tensor<2x3xi32>
}

func.func @first_row(%scores: tensor<2x100xf32>) -> tensor<1x3xi32> {
  %ten = arith.constant dense<10> : tensor<i32>
  %begin = arith.constant dense<0> : tensor<2xi32>
  %size = arith.constant dense<[1, 3]> : tensor<2xi32>
  %values, %indices = "tfl.topk_v2"(%scores, %ten) : (tensor<2x100xf32>, tensor<i32>) -> (tensor<2x10xf32>, tensor<2x10xi32>) // REFUSED: partial-rows
  %some = "tfl.slice"(%indices, %begin, %size) : (tensor<2x10xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<1x3xi32>
  return %some : tensor<1x3xi32>
}

func.func @folds(%x: tensor<2x2xf32>) -> (tensor<2xi32>, tensor<2x2xf32>, tensor<4xf32>) {
  %shape = "tfl.shape"(%x) : (tensor<2x2xf32>) -> tensor<2xi32> // APPLIED: evaluated
  %one = arith.constant dense<1.0> : tensor<2x2xf32>
  %same = tfl.mul %one, %x {fused_activation_function = "NONE"} : tensor<2x2xf32> // APPLIED: no-change
  %row = arith.constant dense<[0.5, 2.0]> : tensor<2xf32>
  %less = tfl.sub(%one, %row) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32> // APPLIED: evaluated
  %four = arith.constant dense<4> : tensor<1xi32>
  %flat = "tfl.reshape"(%less, %four) : (tensor<2x2xf32>, tensor<1xi32>) -> tensor<4xf32> // APPLIED: evaluated
  return %shape, %same, %flat : tensor<2xi32>, tensor<2x2xf32>, tensor<4xf32>
}
