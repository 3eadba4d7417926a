memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 8}
memref.global @scratch : memref<2xi32> = uninitialized
memref.global @elsewhere : memref<f32>
func.func @buffers(%i: index, %x: f32, %bytes: memref<64xi8>, %shape: memref<1xindex>) {
  %0 = memref.alloc(%i)[%i] : memref<?x4xf32, strided<[4, 1], offset: ?>>
  %1 = memref.alloca() {alignment = 32} : memref<4x6xf32>
  %2 = memref.get_global @table : memref<2xi32>
  %3 = memref.load %1[%i, %i] {nontemporal = false} : memref<4x6xf32>
  memref.store %3, %1[%i, %i] {nontemporal = true} : memref<4x6xf32>
  %4 = memref.atomic_rmw maxnumf %x, %1[%i, %i] : (f32, memref<4x6xf32>) -> f32
  %5 = memref.cast %1 : memref<4x6xf32> to memref<*xf32>
  %6 = memref.dim %5, %i : memref<*xf32>
  %7 = memref.rank %5 : memref<*xf32>
  %8 = memref.subview %1[%i, 2] [1, 2] [1, 2] : memref<4x6xf32> to memref<2xf32, strided<[2], offset: ?>>
  %9 = memref.reinterpret_cast %5 to offset: [%i], sizes: [3], strides: [1] : memref<*xf32> to memref<3xf32, strided<[1], offset: ?>>
  %10 = memref.collapse_shape %1 [[0, 1]] : memref<4x6xf32> into memref<24xf32>
  %11 = memref.expand_shape %10 [[0, 1]] output_shape [2, 12] : memref<24xf32> into memref<2x12xf32>
  %12 = memref.reshape %1(%shape) : (memref<4x6xf32>, memref<1xindex>) -> memref<?xf32>
  %13 = memref.view %bytes[%i][%i] : memref<64xi8> to memref<?xf32>
  %14 = memref.realloc %13(%i) : memref<?xf32> to memref<?xf32>
  %15 = memref.memory_space_cast %1 : memref<4x6xf32> to memref<4x6xf32, 3>
  %16 = memref.assume_alignment %1, 16 : memref<4x6xf32>
  %17 = memref.extract_aligned_pointer_as_index %1 : memref<4x6xf32> -> index
  %18:6 = memref.extract_strided_metadata %1 : memref<4x6xf32> -> memref<f32>, index, index, index, index, index
  %19 = memref.alloca_scope -> (f32) {
    memref.alloca_scope.return %x : f32
  }
  memref.alloca_scope {
    memref.copy %12, %13 : memref<?xf32> to memref<?xf32>
  }
  %20 = "memref.alloc"() : () -> memref<f32>
  %21 = "memref.alloc"(%i) {operand_segment_sizes = array<i32: 1, 0>} : (index) -> memref<?xf32>
  memref.dealloc %14 : memref<?xf32>
  return
}
