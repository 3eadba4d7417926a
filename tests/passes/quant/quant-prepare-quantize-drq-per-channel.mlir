// RUN: quant-prepare-quantize-drq{enable-per-channel-quantization=true}
func.func @filter(%x: tensor<*xf32>) -> tensor<*xf32> {
  %w = arith.constant dense<2.0> : tensor<4x4x32x2xf32> // APPLIED: marked-weight // REFUSED: not-a-weight, no-quantized-form
  %a = "tf.PartitionedCall"(%x, %w) {config = "", config_proto = "", executor_type = "", f = @composite_conv2d_fn} : (tensor<*xf32>, tensor<4x4x32x2xf32>) -> tensor<*xf32>
  %b = "tf.PartitionedCall"(%w, %a) {config = "", config_proto = "", executor_type = "", f = @composite_conv2d_fn} : (tensor<4x4x32x2xf32>, tensor<*xf32>) -> tensor<*xf32>
  %y = "tf.Sub"(%b, %w) : (tensor<*xf32>, tensor<4x4x32x2xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

func.func private @composite_conv2d_fn(tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
