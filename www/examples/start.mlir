// title: What leaves a loop, and what cannot
// pipeline: cse, loop-invariant-code-motion
// about: One pass merges a repeated product, and the next lifts it out of the loop. The division stays, and says why.
// step: 2
func.func @blend(%pixels: memref<?xi32>, %n: index, %gain: i32, %level: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %scale = arith.muli %gain, %level : i32
    %again = arith.muli %gain, %level : i32
    %bias = arith.addi %scale, %again : i32
    %share = arith.divsi %bias, %level : i32
    %floor = arith.subi %share, %level : i32
    %old = memref.load %pixels[%i] : memref<?xi32>
    %new = arith.maxsi %old, %floor : i32
    memref.store %new, %pixels[%i] : memref<?xi32>
  }
  return
}
