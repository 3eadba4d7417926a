// RUN: tf-fused-kernel-matcher
func.func @every_obstacle(%a: tensor<2x2xf16>, %bias: tensor<2xf16>) -> (tensor<2x2xf16>, tensor<2x2xf16>) {
  %product = "tf.MatMul"(%a, %a) {grad_a = true, device = "/device:GPU:0"} : (tensor<2x2xf16>, tensor<2x2xf16>) -> tensor<2x2xf16> // WHY-NOT: used several-uses element-type gradient gpu
  %biased = "tf.BiasAdd"(%product, %bias) : (tensor<2x2xf16>, tensor<2xf16>) -> tensor<2x2xf16> // WHY-NOT: changes-with-other several-uses element-type gradient gpu used no-patterns
  %again = "tf.BiasAdd"(%biased, %bias) : (tensor<2x2xf16>, tensor<2xf16>) -> tensor<2x2xf16> // WHY-NOT: no-contraction used no-patterns
  return %again, %product : tensor<2x2xf16>, tensor<2x2xf16>
}
