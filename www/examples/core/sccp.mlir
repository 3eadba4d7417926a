// title: A constant that survives a loop and a call
// pipeline: sccp, canonicalize
// about: No single op shows that the scale stays 1, but no path changes it. The total really does vary.
func.func @accumulate(%count: index, %amount: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %scale, %total = scf.for %i = %c0 to %count step %c1 iter_args(%s = %one, %sum = %amount) -> (i32, i32) {
    %next_scale = func.call @square(%s) : (i32) -> i32
    %next_sum = arith.addi %sum, %next_scale : i32
    scf.yield %next_scale, %next_sum : i32, i32
  }
  return %scale, %total : i32, i32
}
func.func private @square(%x: i32) -> i32 {
  %y = arith.muli %x, %x : i32
  return %y : i32
}
