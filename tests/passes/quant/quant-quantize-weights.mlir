// RUN: quant-quantize-weights
func.func @layer(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = "tf.Const"() {value = dense<[[0.5, -1.0], [0.013, 0.7]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32> // APPLIED: stored-weight
  %bias = "tf.Const"() {value = dense<[0.1, 0.2]> : tensor<2xf32>} : () -> tensor<2xf32> // REFUSED: no-quantized-form
  %product = call @project(%x, %w) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %y = "tf.BiasAdd"(%product, %bias) : (tensor<1x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}

func.func private @project(%x: tensor<1x2xf32>, %w: tensor<2x2xf32>) -> tensor<1x2xf32> {
  %product = "tf.MatMul"(%x, %w) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  return %product : tensor<1x2xf32>
}

func.func @embed(%ids: tensor<1xi32>) -> tensor<1xbf16> {
  %table = "tf.Const"() {value = dense<[3.0, -0.1]> : tensor<2xbf16>} : () -> tensor<2xbf16> // APPLIED: stored-weight
  %same = "tf.Identity"(%table) : (tensor<2xbf16>) -> tensor<2xbf16>
  %row = "tf.Gather"(%same, %ids) : (tensor<2xbf16>, tensor<1xi32>) -> tensor<1xbf16>
  return %row : tensor<1xbf16>
}
