// RUN: loop-invariant-code-motion
func.func @nest(%t: tensor<4xf32>, %m: memref<4xf32>, %x: f32, %n: index) {
  affine.for %i = 0 to 4 {
    %next = affine.apply affine_map<(d) -> (d + 1)>(%n) // APPLIED: hoisted
    %filled = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32> // APPLIED: hoisted
    linalg.fill ins(%x : f32) outs(%m : memref<4xf32>) // REFUSED: effects
    affine.for %j = 0 to %n { // APPLIED: hoisted
    }
    affine.for %j = 0 to %n step 2 { // REFUSED: may-trap
    }
  }
  return
}
