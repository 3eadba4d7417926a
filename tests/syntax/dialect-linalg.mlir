!matrix = tensor<4x4xf32>
!bytes = tensor<4x4xi8>
!row = tensor<4xf32>
#same = affine_map<(m, n) -> (m, n)>
#swapped = affine_map<(m, n) -> (n, m)>
#lhs = affine_map<(m, n, k) -> (k, m)>
#rhs = affine_map<(m, n, k) -> (k, n)>
#out = affine_map<(m, n, k) -> (m, n)>
#rows = {indexing_maps = [#same, affine_map<(m, n) -> (m)>], iterator_types = ["parallel", "reduction"], doc = "rows"}

func.func @named(%a: !matrix, %b: !bytes, %x: f32, %m: memref<4x4xf32>, %image: memref<1x7x1xf32>, %small: memref<1x3x1xf32>, %window: memref<2xf32>) {
  %0 = linalg.matmul ins(%a, %a : !matrix, !matrix) outs(%a : !matrix) -> !matrix
  %1 = linalg.matmul indexing_maps = [#lhs, #rhs, #out] {cast = #linalg.type_fn<cast_unsigned>}
      ins(%b, %b : !bytes, !bytes) outs(%a : !matrix) -> !matrix
  %2 = linalg.contract indexing_maps = [#lhs, #rhs, #out] ins(%a, %a : !matrix, !matrix) outs(%a : !matrix) -> !matrix
  %3 = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%a : !matrix) outs(%a : !matrix) -> !matrix
  %4 = linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [#swapped, #same, #same]
      ins(%a, %a : !matrix, !matrix) outs(%a : !matrix) -> !matrix
  linalg.fill ins(%x : f32) outs(%m : memref<4x4xf32>) {note}
  linalg.pooling_nwc_max {strides = dense<2> : tensor<1xi64>, dilations = dense<2> : tensor<1xi64>}
      ins(%image, %window : memref<1x7x1xf32>, memref<2xf32>) outs(%small : memref<1x3x1xf32>)
  return
}

func.func @with_bodies(%a: !matrix, %v: !row) {
  %0 = linalg.generic #rows ins(%a : !matrix) outs(%v : !row) attrs = {note} {
  ^bb0(%element: f32, %so_far: f32):
    %column = linalg.index 1 : index
    %sum = arith.addf %element, %so_far : f32
    linalg.yield %sum : f32
  } -> !row
  %1 = linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%a, %a : !matrix, !matrix) outs(%a : !matrix)
  %2 = linalg.map ins(%a : !matrix) outs(%a : !matrix) (%element: f32, %old: f32) {
    %root = math.sqrt %element : f32
    linalg.yield %root : f32
  }
  %3 = linalg.reduce { arith.subf } ins(%a : !matrix) outs(%v : !row) dimensions = [1]
  %4 = linalg.reduce ins(%a : !matrix) outs(%v : !row) dimensions = [0] {note} (%element: f32, %so_far: f32) {
    %rest = arith.subf %element, %so_far : f32
    linalg.yield %rest : f32
  }
  %5 = linalg.broadcast ins(%v : !row) outs(%a : !matrix) dimensions = [1]
  %6 = linalg.transpose ins(%a : !matrix) outs(%a : !matrix) permutation = [1, 0]
  return
}

func.func @without_bodies(%a: !matrix, %tiles: tensor<4x2x3xf32>, %x: f32) {
  %0 = linalg.pack %a padding_value(%x : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [3]
      into %tiles : !matrix -> tensor<4x2x3xf32>
  %1 = linalg.unpack %0 inner_dims_pos = [1] inner_tiles = [3] into %a : tensor<4x2x3xf32> -> !matrix
  %2 = linalg.softmax dimension(1) ins(%a : !matrix) outs(%a : !matrix) -> !matrix
  return
}
