// title: Triton's layouts
// pipeline: cse
// about: Click a layout's alias, a value or a convert_layout to see which warp, lane and register holds each element.
#blocked = #ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [8, 4], warpsPerCTA = [4, 1], order = [1, 0]}>
#mma = #ttg.nvidia_mma<{versionMajor = 2, versionMinor = 0, warpsPerCTA = [2, 2], instrShape = [16, 8]}>
#lhs = #ttg.dot_op<{opIdx = 0, parent = #mma, kWidth = 2}>
#rhs = #ttg.dot_op<{opIdx = 1, parent = #mma, kWidth = 2}>
#shared = #ttg.swizzled_shared<{vec = 8, perPhase = 1, maxPhase = 8, order = [1, 0]}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func private @tile(%a: tensor<32x64xf16, #blocked>, %b: tensor<64x16xf16, #blocked>) -> tensor<32x16xf32, #blocked> {
    %zero = arith.constant dense<0.0> : tensor<32x16xf32, #mma>
    %buffer = ttg.local_alloc %a : (tensor<32x64xf16, #blocked>) -> !ttg.memdesc<32x64xf16, #shared, #smem>
    %left = ttg.local_load %buffer : !ttg.memdesc<32x64xf16, #shared, #smem> -> tensor<32x64xf16, #lhs>
    %right = ttg.convert_layout %b : tensor<64x16xf16, #blocked> -> tensor<64x16xf16, #rhs>
    %again = ttg.convert_layout %b : tensor<64x16xf16, #blocked> -> tensor<64x16xf16, #rhs>
    %once = tt.dot %left, %right, %zero : tensor<32x64xf16, #lhs> * tensor<64x16xf16, #rhs> -> tensor<32x16xf32, #mma>
    %twice = tt.dot %left, %again, %once : tensor<32x64xf16, #lhs> * tensor<64x16xf16, #rhs> -> tensor<32x16xf32, #mma>
    %out = ttg.convert_layout %twice : tensor<32x16xf32, #mma> -> tensor<32x16xf32, #blocked>
    tt.return %out : tensor<32x16xf32, #blocked>
  }
}
