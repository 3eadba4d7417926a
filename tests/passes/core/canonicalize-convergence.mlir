// RUN: func.func(canonicalize{max-iterations=1 test-convergence})
func.func @needs_a_second_look(%x: i32) -> i32 { // ERROR: did not converge
  %y = arith.subi %x, %x : i32
  return %y : i32
}
