// What a customer pays, in cents. A negative price is a refund.
func.func private @discounted(%price: i32, %is_member: i1) -> i32 {
  %four = arith.constant 4 : i32
  %0 = scf.if %is_member -> i32 {
    %quarter = arith.divsi %price, %four : i32
    %less = arith.subi %price, %quarter : i32
    scf.yield %less : i32
  } else {
    scf.yield %price : i32
  }
  return %0 : i32
}

func.func @main(%price: i32, %grams: i32, %is_member: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %two = arith.constant 2 : i32
  %step = arith.constant 64 : i32
  %most = arith.constant 500 : i32
  %weight = arith.divui %grams, %step : i32
  %postage = arith.muli %weight, %two : i32
  %capped = arith.minui %postage, %most : i32
  %total = scf.for %item = %c0 to %c3 step %c1 iter_args(%sum = %capped) -> i32 {
    %due = func.call @discounted(%price, %is_member) : (i32, i1) -> i32
    %next = arith.addi %sum, %due : i32
    scf.yield %next : i32
  }
  return %total : i32
}
