// RUN: func.func(canonicalize{disable-patterns=add-negated})
memref.global "private" @table : memref<4xi32> // WHY-NOT: outside-anchor
func.func @left(%a: i32, %x: f32, %m: memref<i32>) -> (i32, f32, i32) { // WHY-NOT: pass-root
  %three = arith.constant 3 : i32   // WHY-NOT: used already-constant
  %zero = arith.constant 0.0 : f32
  %scaled = arith.muli %a, %three : i32 // WHY-NOT: used fold-unmatched not-constant pattern-unmatched partly-ported
  %same = arith.addf %x, %zero : f32    // WHY-NOT: used signed-zero
  %twice = arith.addi %a, %a : i32      // WHY-NOT: used fold-unmatched not-constant pattern-unmatched pattern-disabled partly-ported
  "mine.log"(%a) : (i32) -> ()          // WHY-NOT: effects unknown-op
  return %scaled, %same, %twice : i32, f32, i32 // WHY-NOT: no-patterns
}
