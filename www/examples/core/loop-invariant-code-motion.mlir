// title: Climbing out of two loops
// pipeline: loop-invariant-code-motion
// about: The area leaves both loops and the row's offset only the inner one. The share stays, as it may divide by zero.
func.func @shade(%grid: memref<?xindex>, %height: index, %width: index, %bands: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %row = %c0 to %height step %c1 {
    scf.for %column = %c0 to %width step %c1 {
      %area = arith.muli %height, %width : index
      %offset = arith.muli %row, %width : index
      %share = arith.divui %area, %bands : index
      %cell = arith.addi %offset, %column : index
      memref.store %share, %grid[%cell] : memref<?xindex>
    }
  }
  return
}
