// Moving lanes, reducing them, and transfers with masks, padding and permutations.
memref.global "private" @grid : memref<3x5xi32> = dense<[[1, 2, 3, 4, 5], [11, 12, 13, 14, 15], [21, 22, 23, 24, 25]]>

func.func @lanes(%m: vector<2x3xi32>, %i: index) {
  %turned = vector.transpose %m, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  %row = vector.extract %m[1] : vector<3xi32> from vector<2x3xi32>
  %x = vector.extract %row[%i] : i32 from vector<3xi32>
  %pair = vector.broadcast %x : i32 to vector<2xi32>
  %placed = vector.insert %pair, %turned[1] : vector<2xi32> into vector<3x2xi32>
  %corner = vector.extract_strided_slice %m {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x3xi32> to vector<2x2xi32>
  %mixed = vector.shuffle %placed, %corner [4, 1, 0] : vector<3x2xi32>, vector<2x2xi32>
  vector.print %mixed : vector<3x2xi32>
  %patched = vector.insert_strided_slice %pair, %m {offsets = [1, 1], strides = [1]} : vector<2xi32> into vector<2x3xi32>
  %flat = vector.shape_cast %patched : vector<2x3xi32> to vector<6xi32>
  %even, %odd = vector.deinterleave %flat : vector<6xi32> -> vector<3xi32>
  %swapped = vector.interleave %odd, %even : vector<3xi32> -> vector<6xi32>
  vector.print %swapped : vector<6xi32>
  %halves = vector.bitcast %row : vector<3xi32> to vector<6xi16>
  %doubles = vector.bitcast %flat : vector<6xi32> to vector<3xi64>
  vector.print %halves : vector<6xi16>
  vector.print %doubles : vector<3xi64>

  %most = vector.reduction <maxui>, %row : vector<3xi32> into i32
  %mask = vector.create_mask %i : vector<3xi1>
  %some = vector.mask %mask { vector.reduction <mul>, %row, %most : vector<3xi32> into i32 } : vector<3xi1> -> i32
  vector.print %some : i32
  %outer = vector.outerproduct %row, %pair, %turned : vector<3xi32>, vector<2xi32>
  %product = vector.contract {
    indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %m, %outer, %corner : vector<2x3xi32>, vector<3x2xi32> into vector<2x2xi32>
  vector.print %product : vector<2x2xi32>
  %sums = vector.multi_reduction <add>, %m, %row [0] : vector<2x3xi32> to vector<3xi32>
  vector.print %sums : vector<3xi32>
  return
}

func.func @memory(%i: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant -1 : i32
  %grid = memref.get_global @grid : memref<3x5xi32>
  %mask = arith.constant dense<[[true, false, true], [true, true, true]]> : vector<2x3xi1>
  %edge = vector.transfer_read %grid[%i, %c1], %pad, %mask {permutation_map = affine_map<(i, j) -> (j, i)>}
    : memref<3x5xi32>, vector<3x2xi32>
  vector.print %edge : vector<3x2xi32>
  %spread = vector.transfer_read %grid[%c1, %i], %pad {in_bounds = [false, true], permutation_map = affine_map<(i, j) -> (i, 0)>}
    : memref<3x5xi32>, vector<3x2xi32>
  vector.transfer_write %spread, %grid[%c1, %c0] : vector<3x2xi32>, memref<3x5xi32>

  %some = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  %pass = arith.constant dense<[-5, -6, -7, -8]> : vector<4xi32>
  %flat = memref.collapse_shape %grid [[0, 1]] : memref<3x5xi32> into memref<15xi32>
  %masked = vector.maskedload %flat[%i], %some, %pass : memref<15xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %packed = vector.expandload %flat[%i], %some, %pass : memref<15xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %where = arith.constant dense<[9, 99, 0, 12]> : vector<4xi32>
  %picked = vector.gather %flat[%c1][%where], %some, %pass : memref<15xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %masked : vector<4xi32>
  vector.print %packed : vector<4xi32>
  vector.print %picked : vector<4xi32>
  vector.scatter %flat[%i][%where], %some, %pass : memref<15xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  vector.compressstore %flat[%c0], %some, %picked : memref<15xi32>, vector<4xi1>, vector<4xi32>
  %all = vector.load %flat[%c0] : memref<15xi32>, vector<15xi32>
  vector.print %all : vector<15xi32>
  return
}

func.func @main() {
  %m = arith.constant dense<[[1, 2, 3], [-4, 70000, 6]]> : vector<2x3xi32>
  %c2 = arith.constant 2 : index
  call @lanes(%m, %c2) : (vector<2x3xi32>, index) -> ()
  call @memory(%c2) : (index) -> ()
  return
}
