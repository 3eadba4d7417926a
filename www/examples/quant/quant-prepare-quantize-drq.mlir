// title: Mark the weights of lifted calls
// pipeline: quant-prepare-quantize-drq
// about: The first weight has the 1,024 elements that it takes. The second is too small.
func.func @two_layers(%x: tensor<1x32xf32>) -> tensor<*xf32> {
  %large = "tf.Const"() {value = dense<0.25> : tensor<32x32xf32>} : () -> tensor<32x32xf32>
  %small = "tf.Const"() {value = dense<-0.5> : tensor<32x2xf32>} : () -> tensor<32x2xf32>
  %hidden = "tf.PartitionedCall"(%x, %large) {config = "", config_proto = "", executor_type = "", f = @composite_matmul_fn} : (tensor<1x32xf32>, tensor<32x32xf32>) -> tensor<*xf32>
  %y = "tf.PartitionedCall"(%hidden, %small) {config = "", config_proto = "", executor_type = "", f = @composite_matmul_fn} : (tensor<*xf32>, tensor<32x2xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

func.func private @composite_matmul_fn(%x: tensor<*xf32>, %w: tensor<*xf32>) -> tensor<*xf32> {
  %product = "tf.MatMul"(%x, %w) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %product : tensor<*xf32>
}
