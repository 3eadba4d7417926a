// RUN: convert-scf-to-cf
func.func @conditionals(%c: i1, %k: index, %a: i32) -> i32 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %picked = scf.if %not -> i32 { // APPLIED: negated-if-lowered
    %inner = scf.execute_region -> i32 { // APPLIED: region-lowered
      %twice = arith.addi %a, %a : i32
      scf.yield %twice : i32
    }
    scf.yield %inner : i32
  } else {
    scf.yield %a : i32
  }
  %switched = scf.index_switch %k -> i32 // APPLIED: switch-lowered
  case 7 {
    scf.if %c { // APPLIED: if-lowered
      "test.effect"() : () -> ()
    }
    scf.yield %picked : i32
  }
  default {
    scf.yield %a : i32
  }
  return %switched : i32
}

func.func @loops(%c: i1, %n: i8, %a: i8) -> i8 {
  %sum = scf.for unsigned %i = %a to %n step %a iter_args(%so_far = %a) -> i8 : i8 { // APPLIED: for-lowered
    %more = arith.addi %so_far, %i : i8
    scf.yield %more : i8
  }
  %grown = scf.while (%x = %sum) : (i8) -> i8 { // APPLIED: while-lowered
    scf.condition(%c) %x : i8
  } do {
  ^body(%y: i8):
    %z = arith.muli %y, %y : i8
    scf.yield %z : i8
  }
  %shrunk = scf.while (%x = %grown) : (i8) -> i8 { // APPLIED: do-while-lowered
    %less = arith.subi %x, %a : i8
    scf.condition(%c) %less : i8
  } do {
  ^body(%y: i8):
    scf.yield %y : i8
  }
  return %shrunk : i8
}

func.func @parallel(%low: index, %high: index) -> index {
  %total = scf.parallel (%i, %j) = (%low, %low) to (%high, %high) step (%low, %high) init (%low) -> index { // APPLIED: parallel-lowered
    %cell = arith.muli %i, %j : index
    scf.reduce(%cell : index) {
    ^add(%so_far: index, %part: index):
      %sum = arith.addi %so_far, %part : index
      scf.reduce.return %sum : index
    }
  }
  scf.forall (%i) in (%high) { // APPLIED: parallel-lowered
    "test.use"(%i) : (index) -> ()
  }
  return %total : index
}
