// RUN: canonicalize
func.func @identities(%x: i32, %y: i32) -> (i32, i32, i32, i32, i32, i32, i32) {
  %zero = arith.constant 0 : i32
  %ones = arith.constant -1 : i32
  %again = arith.constant 0 : i32 // APPLIED: constant-merged
  %plus = arith.addi %again, %x : i32 // APPLIED: constant-to-right
  %times = arith.muli %x, %zero : i32 // APPLIED: absorbing-constant
  %self = arith.xori %y, %y : i32 // APPLIED: same-operands
  %sum = arith.addi %x, %y : i32 // APPLIED: unused
  %back = arith.subi %sum, %x : i32 // APPLIED: undone
  %not = arith.xori %x, %ones : i32
  %either = arith.ori %not, %x : i32 // APPLIED: with-complement
  %masked = arith.andi %x, %y : i32
  %twice = arith.andi %y, %masked : i32 // APPLIED: already-masked
  %shifted = arith.shli %y, %zero : i32 // APPLIED: identity
  return %plus, %times, %self, %back, %either, %twice, %shifted : i32, i32, i32, i32, i32, i32, i32
}
func.func @evaluation() -> (i8, i8, i8, i8, i1, i8, vector<2xi8>, i100) {
  %a = arith.constant -100 : i8
  %b = arith.constant 7 : i8
  %wraps = arith.muli %a, %b : i8 // APPLIED: evaluated
  %down = arith.floordivsi %a, %b : i8
  %up = arith.ceildivui %a, %b : i8
  %sum, %carry = arith.addui_extended %a, %a : i8, i1
  %low, %high = arith.mulsi_extended %a, %b : i8
  %v = arith.constant dense<[9, -9]> : vector<2xi8>
  %w = arith.constant dense<4> : vector<2xi8>
  %rest = arith.remsi %v, %w : vector<2xi8>
  %big = arith.constant 18446744073709551615 : i100
  %bigger = arith.addi %big, %big : i100
  return %wraps, %down, %up, %sum, %carry, %high, %rest, %bigger : i8, i8, i8, i8, i1, i8, vector<2xi8>, i100
}
func.func @undefined_results_stay(%x: i8, %y: i8) -> (i8, i8, i8, i8, i8, i8, i8) {
  %zero = arith.constant 0 : i8
  %least = arith.constant -128 : i8
  %minus = arith.constant -1 : i8
  %eight = arith.constant 8 : i8
  %poison = ub.poison : i8
  %a = arith.divui %eight, %zero : i8 // REFUSED: zero-divisor
  %b = arith.divsi %least, %minus : i8 // REFUSED: division-overflows
  %c = arith.shrui %minus, %eight : i8 // REFUSED: shift-too-far
  %d = arith.ceildivsi %least, %eight : i8 // REFUSED: negation-overflows
  %product = arith.muli %x, %y overflow<nsw> : i8
  %e = arith.divui %product, %y : i8 // REFUSED: may-wrap
  %f = arith.divsi %product, %y : i8 // APPLIED: undone
  %g = arith.subi %x, %poison : i8 // APPLIED: poison-spreads
  return %a, %b, %c, %d, %e, %f, %g : i8, i8, i8, i8, i8, i8, i8
}
func.func @chains(%x: i32, %y: i32) -> (i32, i32, i32, i32, i32, i32, i32) {
  %three = arith.constant 3 : i32
  %ten = arith.constant 10 : i32
  %minus = arith.constant -1 : i32
  %one = arith.constant 1 : i32
  %a = arith.addi %x, %three overflow<nsw, nuw> : i32
  %b = arith.subi %ten, %a overflow<nsw> : i32 // APPLIED: constants-combined
  %c = arith.muli %x, %three : i32
  %d = arith.muli %c, %ten : i32 // APPLIED: constants-combined
  %e = arith.muli %y, %minus : i32
  %f = arith.addi %e, %x : i32 // APPLIED: add-negated
  %g = arith.subi %x, %y : i32
  %h = arith.subi %g, %x : i32 // APPLIED: terms-cancel
  %low, %high = arith.mului_extended %x, %y : i32 // APPLIED: upper-result-unused
  %same, %sign = arith.mulsi_extended %x, %one : i32 // APPLIED: extended-times-one
  return %b, %d, %f, %h, %low, %same, %sign : i32, i32, i32, i32, i32, i32, i32
}
func.func @casts(%x: i8, %y: i8, %wide: i32) -> (i64, i16, i16, i32, index, i16, i1) {
  %sixteen = arith.constant 16 : i32
  %a = arith.extsi %x : i8 to i32
  %b = arith.extsi %y : i8 to i32
  %longer = arith.extsi %a : i32 to i64 // APPLIED: casts-joined
  %shorter = arith.trunci %a : i32 to i16 // APPLIED: one-cast
  %top = arith.shrsi %wide, %sixteen exact : i32
  %half = arith.trunci %top overflow<nsw> : i32 to i16 // APPLIED: sign-bits-dropped
  %both = arith.andi %a, %b : i32 // APPLIED: extend-later
  %index = arith.index_cast %a : i32 to index // APPLIED: extension-skipped
  %there = arith.index_cast %half : i16 to index
  %home = arith.index_cast %there : index to i16 // APPLIED: casts-cancel
  %equal = arith.cmpi eq, %a, %b : i32 // APPLIED: compare-narrow
  return %longer, %shorter, %half, %both, %index, %home, %equal : i64, i16, i16, i32, index, i16, i1
}
func.func @choices(%p: i1, %x: i32, %y: i32) -> (i1, i1, i32, i32, i32, i32) {
  %true = arith.constant true
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %positive = arith.cmpi slt, %zero, %x : i32 // APPLIED: comparison-swapped
  %less = arith.cmpi ult, %x, %y : i32
  %not_less = arith.xori %less, %true : i1 // APPLIED: comparison-negated
  %not_p = arith.xori %p, %true : i1
  %a = arith.select %not_p, %x, %y : i32 // APPLIED: choices-swapped
  %b = arith.select %p, %a, %one : i32 // APPLIED: nested-select
  %c = arith.select %p, %zero, %one : i32 // APPLIED: select-is-condition
  %equal = arith.cmpi eq, %x, %y : i32
  %d = arith.select %equal, %y, %x : i32 // APPLIED: equal-choices
  return %positive, %not_less, %a, %b, %c, %d : i1, i1, i32, i32, i32, i32
}
