func.func @transfers(%far: memref<8x4xf32>, %near: memref<4xf32, 1>, %tag: memref<1xi32>, %i: index) {
  memref.prefetch %far[%i, %i], read, locality<3>, data : memref<8x4xf32>
  memref.prefetch %near[%i], write, locality<0>, instr : memref<4xf32, 1>
  memref.dma_start %far[%i, %i], %near[%i], %i, %tag[%i] : memref<8x4xf32>, memref<4xf32, 1>, memref<1xi32>
  memref.dma_start %far[%i, %i], %near[%i], %i, %tag[%i], %i, %i : memref<8x4xf32>, memref<4xf32, 1>, memref<1xi32>
  memref.dma_wait %tag[%i], %i : memref<1xi32>
  %flipped = memref.transpose %far (r, c) -> (c, r) : memref<8x4xf32> to memref<4x8xf32, strided<[1, 4]>>
  %apart:2 = memref.distinct_objects %far, %near : memref<8x4xf32>, memref<4xf32, 1>
  %old = memref.generic_atomic_rmw %near[%i] : memref<4xf32, 1> {
  ^bb0(%value: f32):
    %doubled = arith.addf %value, %value : f32
    memref.atomic_yield %doubled : f32
  }
  return
}
func.func @coordinates(%whole: tensor<4x5x6xf32>, %at: tensor<7x2xindex>) -> tensor<4x5x6xf32> {
  %kept = tensor.gather %whole[%at] gather_dims([0, 2]) : (tensor<4x5x6xf32>, tensor<7x2xindex>) -> tensor<7x1x5x1xf32>
  %rows = tensor.gather %whole[%at] gather_dims([0, 2]) unique : (tensor<4x5x6xf32>, tensor<7x2xindex>) -> tensor<7x5xf32>
  %back = tensor.scatter %rows into %whole[%at] scatter_dims([0, 2]) unique
    : (tensor<7x5xf32>, tensor<4x5x6xf32>, tensor<7x2xindex>) -> tensor<4x5x6xf32>
  return %back : tensor<4x5x6xf32>
}
