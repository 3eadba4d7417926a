!row = vector<4xf32>
!square = vector<4x4xf32>
!mask = vector<4xi1>
!buffer = memref<4x4xf32>
#dot = {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]}

func.func @products(%a: !square, %v: !row, %x: f32) {
  %0 = vector.contract #dot %v, %v, %x {note} : !row, !row into f32
  %1 = vector.outerproduct %v, %v : !row, !row
  %2 = vector.outerproduct %v, %x, %v {kind = #vector.kind<maxnumf>} : !row, f32
  %3 = vector.reduction <add>, %v, %x fastmath<fast> : !row into f32
  %4 = vector.multi_reduction <mul>, %a, %v [1] : !square to !row
  %5:2 = vector.scan <add>, %a, %v {inclusive = true, reduction_dim = 0} : !square, !row
  %6 = vector.fma %v, %v, %v : !row
  return
}

func.func @elements(%a: !square, %v: !row, %x: f32, %i: index, %long: vector<[4]xf32>) {
  %0 = vector.extract %a[%i] : !row from !square
  %1 = vector.insert %x, %a[1, %i] : f32 into !square
  %2 = vector.extract_strided_slice %a {offsets = [1], sizes = [2], strides = [1]} : !square to vector<2x4xf32>
  %3 = vector.insert_strided_slice %v, %a {offsets = [3, 0], strides = [1]} : !row into !square
  %4:4 = vector.to_elements %v : !row
  %5 = vector.from_elements %4#1, %x : vector<2x1xf32>
  %6 = vector.shuffle %v, %v [0, -1, 7] : !row, !row
  %7 = vector.interleave %long, %long : vector<[4]xf32> -> vector<[8]xf32>
  %8:2 = vector.deinterleave %v : !row -> vector<2xf32>
  %9 = vector.transpose %5, [1, 0] : vector<2x1xf32> to vector<1x2xf32>
  %10 = vector.broadcast %5 : vector<2x1xf32> to vector<3x2x[8]xf32>
  %11 = vector.shape_cast %a : !square to vector<16xf32>
  %12 = vector.bitcast %a : !square to vector<4x16xi8>
  %13 = vector.scalable.insert %v, %long[0] : !row into vector<[4]xf32>
  %14 = vector.scalable.extract %long[0] : !row from vector<[4]xf32>
  %15 = vector.vscale
  vector.print %v : !row punctuation <comma>
  vector.print str "done"
  return
}

func.func @memory(%m: !buffer, %t: tensor<?x?xf32>, %v: !row, %x: f32, %i: index) {
  %k = vector.create_mask %i : !mask
  %wide = vector.constant_mask [2, 3] : vector<2x3xi1>
  %steps = vector.step : vector<4xindex>
  %0 = vector.transfer_read %m[%i, %i], %x, %k {in_bounds = [false]} : !buffer, !row
  %1 = vector.transfer_read %m[%i, %i], %x, %k {in_bounds = [true, true], permutation_map = affine_map<(a, b) -> (0, a)>} : !buffer, vector<2x4xf32>
  %2 = vector.transfer_read %m[%i, %i], %x, %wide {permutation_map = affine_map<(a, b) -> (b, a)>} : !buffer, vector<3x2xf32>
  %3 = vector.transfer_write %v, %t[%i, %i], %k : !row, tensor<?x?xf32>
  %4 = vector.mask %k, %v { vector.transfer_read %m[%i, %i], %x : !buffer, !row } : !mask -> !row
  vector.mask %k { vector.transfer_write %v, %m[%i, %i] : !row, !buffer } : !mask
  vector.mask %k {} : !mask
  %5 = vector.load %m[%i, %i] {nontemporal = true} : !buffer, !row
  vector.store %v, %m[%i, %i] {alignment = 16} : !buffer, !row
  %6 = vector.maskedload %m[%i, %i], %k, %v : !buffer, !mask, !row into !row
  vector.maskedstore %m[%i, %i], %k, %v : !buffer, !mask, !row
  %7 = vector.expandload %m[%i, %i], %k, %v : !buffer, !mask, !row into !row
  vector.compressstore %m[%i, %i], %k, %v : !buffer, !mask, !row
  %8 = vector.gather %m[%i, %i] [%steps], %k, %v : !buffer, vector<4xindex>, !mask, !row into !row
  vector.scatter %m[%i, %i] [%steps], %k, %v : !buffer, vector<4xindex>, !mask, !row
  %9 = vector.type_cast %m : !buffer to memref<vector<4x4xf32>>
  return
}
