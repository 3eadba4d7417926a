// title: Compute in f32 instead of bf16
// pipeline: quant-cast-bf16-ops-to-f32
// about: Each op moves to f32, and the casts between them cancel. The placeholder has nothing to compute.
func.func @layer(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = "tf.Const"() {value = dense<[[0.5, -1.0], [0.25, 2.0]]> : tensor<2x2xbf16>} : () -> tensor<2x2xbf16>
  %offset = "tf.Const"() {value = dense<[[0.1, 100.0]]> : tensor<1x2xbf16>} : () -> tensor<1x2xbf16>
  %narrow = "tf.Cast"(%x) {Truncate = false} : (tensor<1x2xf32>) -> tensor<1x2xbf16>
  %product = "tf.MatMul"(%narrow, %w) : (tensor<1x2xbf16>, tensor<2x2xbf16>) -> tensor<1x2xbf16>
  %sum = "tf.AddV2"(%product, %offset) : (tensor<1x2xbf16>, tensor<1x2xbf16>) -> tensor<1x2xbf16>
  %y = "tf.Cast"(%sum) {Truncate = false} : (tensor<1x2xbf16>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}

func.func private @fed() -> tensor<1x2xf32> {
  %input = "tf.Placeholder"() : () -> tensor<1x2xbf16>
  %wide = "tf.Cast"(%input) {Truncate = false} : (tensor<1x2xbf16>) -> tensor<1x2xf32>
  return %wide : tensor<1x2xf32>
}
