// RUN: tf-fused-kernel-matcher
func.func @kernels(%xf32: tensor<*xf32>, %xf64: tensor<*xf64>) {
  %p0 = "tf.MatMul"(%xf32, %xf32) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32> // APPLIED: fused
  %b0 = "tf.BiasAdd"(%p0, %xf32) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  %a0 = "tf.Elu"(%b0) : (tensor<*xf32>) -> tensor<*xf32>
  "tf.Keep"(%a0) : (tensor<*xf32>) -> ()
  %p1 = "tf.MatMul"(%xf32, %xf32) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32> // APPLIED: fused-bias
  %b1 = "tf.BiasAdd"(%p1, %xf32) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  %a1 = "tf.Tanh"(%b1) : (tensor<*xf32>) -> tensor<*xf32>
  "tf.Keep"(%a1) : (tensor<*xf32>) -> ()
  %p2 = "tf.MatMul"(%xf64, %xf64) : (tensor<*xf64>, tensor<*xf64>) -> tensor<*xf64> // REFUSED: element-type
  %b2 = "tf.BiasAdd"(%p2, %xf64) : (tensor<*xf64>, tensor<*xf64>) -> tensor<*xf64>
  "tf.Keep"(%b2) : (tensor<*xf64>) -> ()
  %p3 = "tf.Conv2D"(%xf64, %xf64) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<*xf64>, tensor<*xf64>) -> tensor<*xf64> // APPLIED: fused-bias
  %b3 = "tf.BiasAdd"(%p3, %xf64) : (tensor<*xf64>, tensor<*xf64>) -> tensor<*xf64>
  "tf.Keep"(%b3) : (tensor<*xf64>) -> ()
  %p4 = "tf.MatMul"(%xf32, %xf32) {grad_a = true} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32> // REFUSED: gradient
  %b4 = "tf.BiasAdd"(%p4, %xf32) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  "tf.Keep"(%b4) : (tensor<*xf32>) -> ()
  %p5 = "tf.Conv2D"(%xf32, %xf32) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32> // REFUSED: data-format
  %b5 = "tf.BiasAdd"(%p5, %xf32) {data_format = "NCHW"} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  "tf.Keep"(%b5) : (tensor<*xf32>) -> ()
  %p6 = "tf.Conv2D"(%xf32, %xf32) {padding = "SAME", strides = [1, 1, 1, 1], device = "/device:GPU:0"} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32> // REFUSED: gpu
  %b6 = "tf.BiasAdd"(%p6, %xf32) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  %a6 = "tf.Relu6"(%b6) : (tensor<*xf32>) -> tensor<*xf32>
  "tf.Keep"(%a6) : (tensor<*xf32>) -> ()
  %p7 = "tf.Conv2D"(%xf32, %xf32) {padding = "SAME", strides = [1, 1, 1, 1], device = "/device:GPU:0"} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32> // APPLIED: fused
  %b7 = "tf.BiasAdd"(%p7, %xf32) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  %a7 = "tf.Relu"(%b7) : (tensor<*xf32>) -> tensor<*xf32>
  "tf.Keep"(%a7) : (tensor<*xf32>) -> ()
  %p8 = "tf.MatMul"(%xf32, %xf32) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32> // REFUSED: several-uses
  %b8 = "tf.BiasAdd"(%p8, %xf32) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  "tf.Keep"(%b8) : (tensor<*xf32>) -> ()
  "tf.Keep"(%p8) : (tensor<*xf32>) -> ()
  %p9 = "tf.MatMul"(%xf32, %xf32) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32> // APPLIED: fused-bias
  %b9 = "tf.BiasAdd"(%p9, %xf32) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  %a9 = "tf.Relu"(%b9) : (tensor<*xf32>) -> tensor<*xf32>
  "tf.Keep"(%a9) : (tensor<*xf32>) -> ()
  "tf.Keep"(%b9) : (tensor<*xf32>) -> ()
  return
}
