func.func @pick(%x: i32, %y: i32, %n: index) -> (i32, i32) {
  %true = arith.constant true
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = scf.if %true -> i32 {
    %product = arith.muli %x, %y : i32
    scf.yield %product : i32
  } else {
    scf.yield %x : i32
  }
  %b = scf.for %i = %c0 to %c1 step %c1 iter_args(%sum = %a) -> i32 {
    %next = arith.xori %sum, %y : i32
    scf.yield %next : i32
  }
  %c = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %b) -> i32 {
    %next = arith.divsi %sum, %y : i32
    scf.yield %next : i32
  }
  return %b, %c : i32, i32
}
