// RUN: tf-stablehlo-merge-fusion-with-dequantize
!input = tensor<1x2x!quant.uniform<i8:f32, 0.1>>
!weight = tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.01>>
!sums = tensor<1x2x!quant.uniform<i32:f32, 0.001>>
!output = tensor<1x2x!quant.uniform<i8:f32, 0.02:-128>>
func.func @two_heads(%x: !input, %w: !weight) -> (tensor<1x2xf32>, !output) {
  %first = call @quantized_dot_general_relu6_fn(%x, %w) : (!input, !weight) -> !output // APPLIED: merged
  %real = stablehlo.uniform_dequantize %first : (!output) -> tensor<1x2xf32>
  %second = call @quantized_dot_general_fn(%x, %w) : (!input, !weight) -> !output // REFUSED: used-quantized
  return %real, %second : tensor<1x2xf32>, !output
}

func.func private @quantized_dot_general_relu6_fn(%x: !input, %w: !weight) -> !output {
  %sums = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (!input, !weight) -> !sums
  %y = stablehlo.uniform_quantize %sums : (!sums) -> !output
  return %y : !output
}

func.func private @quantized_dot_general_fn(%x: !input, %w: !weight) -> !output {
  %sums = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (!input, !weight) -> !sums
  %y = stablehlo.uniform_quantize %sums : (!sums) -> !output
  return %y : !output
}

func.func @names(%x: !input, %w: !weight) -> (tensor<1x2xf32>, tensor<1x2xf32>) {
  %a = call @quantized_dot_general_relu_fn(%x, %w) : (!input, !weight) -> !output // APPLIED: merged
  %a_real = stablehlo.uniform_dequantize %a : (!output) -> tensor<1x2xf32>
  %b = call @plain(%x, %w) : (!input, !weight) -> !output // REFUSED: not-quantized-function
  %b_real = stablehlo.uniform_dequantize %b : (!output) -> tensor<1x2xf32>
  return %a_real, %b_real : tensor<1x2xf32>, tensor<1x2xf32>
}

func.func private @quantized_dot_general_relu_fn(%x: !input, %w: !weight) -> !output {
  %sums = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (!input, !weight) -> !sums
  %y = stablehlo.uniform_quantize %sums : (!sums) -> !output
  return %y : !output
}

func.func private @plain(%x: !input, %w: !weight) -> !output {
  %sums = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (!input, !weight) -> !sums
  %y = stablehlo.uniform_quantize %sums : (!sums) -> !output
  return %y : !output
}
