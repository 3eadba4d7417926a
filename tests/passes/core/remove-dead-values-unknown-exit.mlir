// RUN: remove-dead-values
func.func private @leaves(%x: i32) -> i32 { // REFUSED: unknown-exit
  "test.leave"(%x) : (i32) -> ()
}

func.func @main(%a: i32) {
  %square = arith.muli %a, %a : i32
  %ignored = call @leaves(%square) : (i32) -> i32
  %idle = arith.addi %a, %a : i32 // APPLIED: dead-op
  return
}
