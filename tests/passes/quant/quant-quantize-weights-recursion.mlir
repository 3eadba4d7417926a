// RUN: quant-quantize-weights
func.func @start() {
  %w = "tf.Const"() {value = dense<1.5> : tensor<2xf32>} : () -> tensor<2xf32> // REFUSED: no-quantized-form
  call @again(%w) : (tensor<2xf32>) -> ()
  return
}

func.func private @again(%w: tensor<2xf32>) {
  call @again(%w) : (tensor<2xf32>) -> ()
  return
}
