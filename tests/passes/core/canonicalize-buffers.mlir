// RUN: canonicalize
func.func @allocations(%n: index, %x: f32) -> (f32, index, index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %six = arith.constant 6 : index
  %scratch = memref.alloc(%n) : memref<?xf32> // APPLIED: never-read
  memref.store %x, %scratch[%zero] : memref<?xf32>
  memref.dealloc %scratch : memref<?xf32>
  %table = memref.alloca(%six, %n) {alignment = 16} : memref<?x?xf32> // APPLIED: static-size
  %v = memref.load %table[%zero, %one] : memref<?x?xf32> // APPLIED: cast-skipped
  %rows = memref.dim %table, %zero : memref<?x?xf32> // APPLIED: known-size
  %columns = memref.dim %table, %one : memref<?x?xf32> // APPLIED: given-size
  return %v, %rows, %columns : f32, index, index
}
func.func @copies(%a: memref<4xf32>, %b: memref<?xf32>, %none: memref<0xf32>) -> index {
  %vague = memref.cast %a : memref<4xf32> to memref<?xf32>
  memref.copy %vague, %b : memref<?xf32> to memref<?xf32> // APPLIED: cast-skipped
  memref.copy %b, %b : memref<?xf32> to memref<?xf32> // APPLIED: copies-nothing
  memref.copy %none, %b : memref<0xf32> to memref<?xf32> // APPLIED: copies-nothing
  %rank = memref.alloca_scope -> (index) { // APPLIED: scope-inlined
    %r = memref.rank %b : memref<?xf32>
    memref.alloca_scope.return %r : index
  }
  return %rank : index
}
func.func @views(%m: memref<8x8xf32>, %n: index) {
  %two = arith.constant 2 : index
  %all = memref.subview %m[0, 0] [8, 8] [1, 1] : memref<8x8xf32> to memref<8x8xf32> // APPLIED: whole-slice
  %row = memref.subview %all[%two, 0] [1, %two] [1, 1] : memref<8x8xf32> to memref<?xf32, strided<[1], offset: ?>> // APPLIED: static-size
  %vague = memref.cast %m : memref<8x8xf32> to memref<?x?xf32>
  %part = memref.subview %vague[1, 1] [%n, 2] [1, 1] : memref<?x?xf32> to memref<?x2xf32, strided<[?, 1], offset: ?>> // APPLIED: cast-skipped
  %flat = memref.collapse_shape %m [[0, 1]] : memref<8x8xf32> into memref<64xf32>
  %square = memref.expand_shape %flat [[0, 1]] output_shape [8, 8] : memref<64xf32> into memref<8x8xf32> // APPLIED: undone
  %other = memref.reinterpret_cast %vague to offset: [0], sizes: [4], strides: [2] : memref<?x?xf32> to memref<4xf32, strided<[2]>> // APPLIED: view-skipped
  "app.use"(%row, %part, %square, %other) : (memref<?xf32, strided<[1], offset: ?>>, memref<?x2xf32, strided<[?, 1], offset: ?>>, memref<8x8xf32>, memref<4xf32, strided<[2]>>) -> ()
  return
}
