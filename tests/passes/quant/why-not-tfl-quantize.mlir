// RUN: tfl-quantize{ops-blocklist=tfl.add}
func.func @every_obstacle(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %sum = tfl.add %x, %y {fused_activation_function = "NONE"} : tensor<2xf32> // WHY-NOT: blocked float-operand float-operand float-result used fold-unmatched
  %own = "mine.kernel"(%sum) : (tensor<2xf32>) -> tensor<2xf32> // WHY-NOT: no-quantized-form float-operand float-result used unknown-op
  return %own : tensor<2xf32>
}
