// RUN: remove-dead-values
func.func private @pair(%x: i32 {test.first}, %y: i32 {test.second}) -> (i32, i32) { // APPLIED: dead-result, dead-argument
  %twice = arith.addi %y, %y : i32 // REFUSED: feeds-live-value
  %square = arith.muli %x, %x : i32 // APPLIED: dead-op
  return %square, %twice : i32, i32
}

func.func @main(%c: i1, %a: i32, %n: index, %m: index, %cell: memref<i32>) -> i32 { // REFUSED: public-signature // APPLIED: dead-block-argument
  %read = memref.load %cell[] : memref<i32> // APPLIED: dead-operand
  %square, %twice = call @pair(%read, %a) : (i32, i32) -> (i32, i32)
  %zero = arith.constant 0 : i32
  cf.br ^again(%zero : i32)
^again(%laps: i32):
  %more = arith.addi %laps, %a : i32 // APPLIED: dead-op
  "test.effect"() : () -> () // REFUSED: unknown-effects
  cf.cond_br %c, ^again(%more : i32), ^done
^done:
  %sums:2 = scf.for %i = %n to %m step %n iter_args(%kept = %a, %idle = %a) -> (i32, i32) { // APPLIED: handed-to-dead-value
    %next = arith.addi %kept, %twice : i32
    %wasted = arith.muli %idle, %kept : i32 // APPLIED: dead-op
    scf.yield %next, %wasted : i32, i32
  }
  return %sums#0 : i32
}

func.func @unreachable(%a: i32) -> i32 {
  %true = arith.constant true // REFUSED: needed-by-op
  cf.cond_br %true, ^done, ^never
^never:
  %negative = arith.subi %a, %a : i32 // APPLIED: never-runs
  "test.use"(%negative) : (i32) -> () // APPLIED: never-runs
  cf.br ^done
^done:
  return %a : i32
}
