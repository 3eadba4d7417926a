// title: Work that only one branch needs
// pipeline: control-flow-sink
// about: The discount and the product behind it sink into the branch that uses them. The total stays, as both branches need it.
func.func @price(%is_member: i1, %unit: i32, %count: i32, %rate: i32, %years: i32) -> i32 {
  %total = arith.muli %unit, %count : i32
  %loyalty = arith.muli %rate, %years : i32
  %discount = arith.minsi %loyalty, %unit : i32
  %due = scf.if %is_member -> i32 {
    %reduced = arith.subi %total, %discount : i32
    scf.yield %reduced : i32
  } else {
    scf.yield %total : i32
  }
  return %due : i32
}
