// title: Small rules, applied until nothing changes
// pipeline: canonicalize
// about: Each fold makes room for the next, until a whole branch is gone. The division by zero stays, and says why.
func.func @offset(%x: i32, %debug: i32) -> (i32, i32) {
  %two = arith.constant 2 : i32
  %five = arith.constant 5 : i32
  %near = arith.addi %two, %x : i32
  %far = arith.addi %near, %five : i32
  %nothing = arith.subi %debug, %debug : i32
  %is_tracing = arith.cmpi sgt, %nothing, %two : i32
  %result = scf.if %is_tracing -> i32 {
    %marked = arith.ori %far, %debug : i32
    scf.yield %marked : i32
  } else {
    scf.yield %far : i32
  }
  %ratio = arith.divsi %five, %nothing : i32
  return %result, %ratio : i32, i32
}
