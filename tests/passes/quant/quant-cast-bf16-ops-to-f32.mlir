// RUN: quant-cast-bf16-ops-to-f32
func.func @layer(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = "tf.Const"() {value = dense<[[0.5, -1.0], [0.25, 2.0]]> : tensor<2x2xbf16>} : () -> tensor<2x2xbf16>
  %offset = "tf.Placeholder"() : () -> tensor<1x2xbf16> // REFUSED: source
  %narrow = "tf.Cast"(%x) {Truncate = false} : (tensor<1x2xf32>) -> tensor<1x2xbf16>
  %product = "tf.MatMul"(%narrow, %w) : (tensor<1x2xbf16>, tensor<2x2xbf16>) -> tensor<1x2xbf16> // APPLIED: widened
  %sum = "tf.AddV2"(%product, %offset) : (tensor<1x2xbf16>, tensor<1x2xbf16>) -> tensor<1x2xbf16> // APPLIED: widened
  %y = "tf.Cast"(%sum) {Truncate = false} : (tensor<1x2xbf16>) -> tensor<1x2xf32> // APPLIED: round-trip
  return %y : tensor<1x2xf32>
}
