// RUN: tfl-prepare-quantize-dynamic-range{enable-float16-quantization=true}
func.func @saturates(%x: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>) {
  %c = arith.constant dense<[0.1, 70000.0, -1.0e-9]> : tensor<3xf32> // APPLIED: stored-as-f16
  %y = tfl.mul %x, %c {fused_activation_function = "NONE"} : tensor<3xf32>
  return %y, %c : tensor<3xf32>, tensor<3xf32>
}
