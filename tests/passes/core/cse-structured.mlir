// RUN: cse
func.func @tensors(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %first = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %second = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32> // APPLIED: merged
  %idle = vector.transfer_read %t[%i], %x : tensor<4xf32>, vector<4xf32> // APPLIED: unused
  return %first, %second : tensor<4xf32>, tensor<4xf32>
}

func.func @buffers(%m: memref<4xf32>, %x: f32) -> (f32, f32, f32) {
  %first = affine.load %m[0] : memref<4xf32>
  %idle = bufferization.clone %m : memref<4xf32> to memref<4xf32> // APPLIED: unused
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>) // REFUSED: effects
  %second = affine.load %m[0] : memref<4xf32> // REFUSED: write-between
  %third = affine.load %m[0] : memref<4xf32> // APPLIED: merged-read
  return %first, %second, %third : f32, f32, f32
}
