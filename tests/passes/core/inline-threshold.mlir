// RUN: inline{inlining-threshold=100}
func.func private @large(%x: i32) -> i32 {
  %a = arith.muli %x, %x : i32
  %b = arith.muli %a, %a : i32
  %c = arith.muli %b, %b : i32
  %d = arith.muli %c, %c : i32
  %e = arith.muli %d, %d : i32
  return %e : i32
}

func.func private @small(%x: i32) -> i32 {
  %twice = arith.addi %x, %x : i32
  return %twice : i32
}

func.func @main() -> i32 {
  %four = arith.constant 4 : i32
  %eight = call @small(%four) : (i32) -> i32 // APPLIED: inlined-last-call
  %power = call @large(%eight) : (i32) -> i32 // REFUSED: too-large
  return %power : i32
}
