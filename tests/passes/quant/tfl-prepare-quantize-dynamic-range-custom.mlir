// RUN: tfl-prepare-quantize-dynamic-range{min-elements-for-weights=2 enable-custom-op-quantization=Warp=1-3}
func.func @listed_operands(%x: tensor<2xf32>) -> tensor<2xf32> {
  %a = arith.constant dense<[1.0, -0.3]> : tensor<2xf32> // APPLIED: marked-weight
  %b = arith.constant dense<[2.0, 0.7]> : tensor<2xf32> // REFUSED: unlisted-custom-op
  %c = arith.constant dense<0x7F800000> : tensor<2xf32> // REFUSED: no-scale
  %y = "tfl.custom"(%x, %a, %b, %c) {custom_code = "Warp", custom_option = #tfl<const_bytes : "0x">} : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
