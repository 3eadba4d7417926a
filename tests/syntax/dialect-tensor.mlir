func.func @tensors(%i: index, %x: f32, %t: tensor<4x?xf32>) {
  %0 = tensor.empty(%i) : tensor<?xf32>
  %1 = tensor.splat %x[%i] : tensor<?xf32>
  %2 = tensor.from_elements %i, %i : tensor<2xindex>
  %3 = tensor.extract %t[%i, %i] : tensor<4x?xf32>
  %4 = tensor.insert %x into %0[%i] : tensor<?xf32>
  %5 = tensor.cast %t : tensor<4x?xf32> to tensor<*xf32>
  %6 = tensor.bitcast %0 : tensor<?xf32> to tensor<?xui32>
  %7 = tensor.dim %t, %i : tensor<4x?xf32>
  %8 = tensor.rank %5 : tensor<*xf32>
  %9 = tensor.extract_slice %t[3, 0] [1, %i] [1, 1] : tensor<4x?xf32> to tensor<?xf32>
  %10 = tensor.insert_slice %9 into %t[0, %i] [1, %i] [1, 1] : tensor<?xf32> into tensor<4x?xf32>
  %11 = tensor.collapse_shape %t [[0, 1]] : tensor<4x?xf32> into tensor<?xf32>
  %12 = tensor.expand_shape %11 [[0, 1]] output_shape [%i, 2] : tensor<?xf32> into tensor<?x2xf32>
  %13 = tensor.reshape %5(%2) : (tensor<*xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  %14 = tensor.concat dim(0) %t, %t : (tensor<4x?xf32>, tensor<4x?xf32>) -> tensor<8x?xf32>
  %15 = tensor.pad %t nofold low[1, %i] high[2, 0] {
  ^bb0(%a: index, %b: index):
    tensor.yield %x : f32
  } : tensor<4x?xf32> to tensor<7x?xf32>
  %16 = tensor.generate %i {
  ^bb0(%a: index):
    tensor.yield %a : index
  } : tensor<?xindex>
  return
}
