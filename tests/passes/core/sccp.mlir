// RUN: sccp
func.func @only_one_path_runs(%x: i32) -> (i32, i32) { // REFUSED: unseen-callers
  %three = arith.constant 3 : i32 // APPLIED: constant-pooled
  %is_small = arith.cmpi ult, %three, %three : i32 // APPLIED: constant
  cf.cond_br %is_small, ^never, ^join(%three : i32)
^never:
  %other = arith.addi %three, %three : i32 // REFUSED: never-runs
  cf.br ^join(%other : i32)
^join(%y: i32):
  %square = arith.muli %y, %y : i32 // APPLIED: constant
  %sum = arith.addi %square, %x : i32 // REFUSED: varies
  return %square, %sum : i32, i32
}
func.func @loop_keeps_a_constant(%n: index) -> (i32, i32, i32) {
  %from = arith.constant 0 : index
  %by = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %zero = arith.constant 0 : i32
  %r:2 = scf.for %i = %from to %n step %by iter_args(%same = %one, %grows = %one) -> (i32, i32) { // REFUSED: arrivals-differ
    %still = arith.muli %same, %same : i32 // APPLIED: constant
    %more = arith.addi %grows, %one : i32
    scf.yield %still, %more : i32, i32
  }
  %twice = func.call @double(%r#0) : (i32) -> i32 // APPLIED: constant
  %trap = arith.divui %twice, %zero : i32 // REFUSED: zero-divisor
  return %twice, %r#1, %trap : i32, i32, i32
}
func.func private @double(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32 // APPLIED: constant
  return %y : i32
}
