// RUN: inline
func.func private @ld(%m: memref<?xf32>, %i: index) -> f32 {
  %v = affine.load %m[%i] : memref<?xf32>
  return %v : f32
}
func.func private @loop(%m: memref<?xf32>, %n: index, %f: f32) {
  affine.for %i = 0 to %n { affine.store %f, %m[%i] : memref<?xf32> }
  return
}
func.func private @dimloop(%m: memref<?xf32>, %f: f32) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  affine.for %i = 0 to %n { affine.store %f, %m[%i] : memref<?xf32> }
  return
}
func.func @f(%m: memref<?xf32>, %n: index, %p: i1) {
  affine.for %i = 0 to 4 {
    %v = func.call @ld(%m, %i) : (memref<?xf32>, index) -> f32 // APPLIED: inlined
    func.call @loop(%m, %n, %v) : (memref<?xf32>, index, f32) -> () // REFUSED: not-for-affine-region
    func.call @dimloop(%m, %v) : (memref<?xf32>, f32) -> () // REFUSED: not-for-affine-region
  }
  scf.if %p {
    %v = func.call @ld(%m, %n) : (memref<?xf32>, index) -> f32 // REFUSED: no-affine-scope
    memref.store %v, %m[%n] : memref<?xf32>
  }
  return
}
