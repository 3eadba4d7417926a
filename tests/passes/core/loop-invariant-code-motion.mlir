// RUN: loop-invariant-code-motion
func.func @each_has_its_reason(%n: index, %cell: memref<index>, %a: index, %on: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %four = arith.constant 4 : index // APPLIED: hoisted
    %quarter = arith.divui %a, %four : index // APPLIED: hoisted
    %share = arith.divui %quarter, %n : index // REFUSED: may-trap
    %seen = memref.load %cell[] : memref<index> // REFUSED: effects
    %blend = arith.addi %share, %quarter : index // REFUSED: varies
    %picked = scf.if %on -> index { // REFUSED: inner-may-trap
      %risky = arith.divui %n, %a : index // REFUSED: nested
      scf.yield %risky : index
    } else {
      scf.yield %a : index
    }
    %captured = scf.if %on -> index { // REFUSED: varies
      scf.yield %i : index
    } else {
      scf.yield %a : index
    }
    scf.if %on { // REFUSED: inner-effects
      memref.store %blend, %cell[] : memref<index>
    }
    %found = test.lookup %a : index // REFUSED: unknown-effects
  }
  return
}

func.func @out_of_a_nest(%n: index, %a: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.while (%x = %c0) : (index) -> index {
    %limit = arith.muli %n, %n : index // APPLIED: hoisted
    %goes_on = arith.cmpi ult, %x, %limit : index // REFUSED: varies
    scf.condition(%goes_on) %x : index
  } do {
  ^body(%y: index):
    %next = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %y) -> index { // REFUSED: varies
      %twice = arith.addi %a, %a : index // APPLIED: hoisted
      %more = arith.addi %sum, %twice : index
      scf.yield %more : index
    }
    scf.yield %next : index
  }
  return %last : index
}
