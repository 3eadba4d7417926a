// RUN: canonicalize{max-num-rewrites=0}
func.func @unfinished(%a: i32) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %b = arith.addi %a, %one : i32
  %c = arith.addi %b, %one : i32 // WHY-NOT: used fold-unmatched not-constant pattern-not-applied pattern-unmatched partly-ported
  %d = arith.muli %a, %one : i32 // WHY-NOT: used fold-not-applied pattern-unmatched partly-ported
  return %c, %d : i32, i32
}
