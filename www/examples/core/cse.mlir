// title: Twice the same sum, but not the same load
// pipeline: cse
// about: The second sum has its operands swapped and still merges. The second load stays, because a store lies between.
func.func @bump(%counter: memref<i32>, %base: i32, %bonus: i32) -> (i32, i32) {
  %step = arith.addi %base, %bonus : i32
  %before = memref.load %counter[] : memref<i32>
  %again = arith.addi %bonus, %base : i32
  %total = arith.addi %before, %again : i32
  memref.store %total, %counter[] : memref<i32>
  %after = memref.load %counter[] : memref<i32>
  return %step, %after : i32, i32
}
