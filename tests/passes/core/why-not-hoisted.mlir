// RUN: loop-invariant-code-motion
func.func @obstacles(%m: memref<4xi32>, %a: i32, %n: i32, %p: i1) {
  %zero = arith.constant 0 : i32 // WHY-NOT: not-in-loop
  %one = arith.constant 1 : i32
  %four = arith.constant 4 : i32
  scf.for %i = %zero to %four step %one : i32 {
    %j = arith.addi %i, %one : i32
    %q = arith.divui %i, %j : i32 // WHY-NOT: may-trap varies varies
    %r = arith.remui %a, %n : i32 // APPLIED: hoisted
    scf.if %p {
      %s = arith.muli %a, %i : i32 // WHY-NOT: nested varies
      "mine.log"(%s, %q, %r) : (i32, i32, i32) -> () // WHY-NOT: nested unknown-effects varies varies
    }
  }
  scf.for %i = %zero to %n step %one : i32 {
    %r = arith.remsi %a, %n : i32    // CAUTION: hoisted
    %s = arith.remsi %a, %four : i32 // APPLIED: hoisted
    "mine.log"(%r, %s) : (i32, i32) -> ()
  }
  "mine.repeat"() ({ // REFUSED: unknown-loop
    %s = arith.muli %a, %a : i32 // WHY-NOT: not-in-loop
    "mine.log"(%s) : (i32) -> ()
  }) : () -> ()
  return
}
