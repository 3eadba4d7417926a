// title: A loop becomes blocks
// pipeline: convert-scf-to-cf
// about: The loop and then its conditional turn into branches. The conditional inside affine.for stays, as that body must be one block.
func.func @count_positive(%data: memref<8xi32>, %log: i1) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0 : i32
  %found = scf.for %i = %c0 to %c8 step %c1 iter_args(%count = %c0) -> index {
    %item = memref.load %data[%i] : memref<8xi32>
    %is_positive = arith.cmpi sgt, %item, %zero : i32
    %next = scf.if %is_positive -> index {
      %more = arith.addi %count, %c1 : index
      scf.yield %more : index
    } else {
      scf.yield %count : index
    }
    scf.yield %next : index
  }
  affine.for %j = 0 to 8 {
    scf.if %log {
      memref.store %zero, %data[%j] : memref<8xi32>
    }
  }
  return %found : index
}
