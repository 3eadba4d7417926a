// title: Inlining lets constants fold
// pipeline: inline
// about: The helper is copied to one call and moved to the other, where it folds away. The recursive function stays.
func.func private @square(%x: i32) -> i32 {
  %product = arith.muli %x, %x : i32
  return %product : i32
}

func.func private @gcd(%a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %is_done = arith.cmpi eq, %b, %zero : i32
  %result = scf.if %is_done -> i32 {
    scf.yield %a : i32
  } else {
    %rest = arith.remui %a, %b : i32
    %deeper = func.call @gcd(%b, %rest) : (i32, i32) -> i32
    scf.yield %deeper : i32
  }
  return %result : i32
}

func.func @main(%n: i32) -> i32 {
  %six = arith.constant 6 : i32
  %big = call @square(%n) : (i32) -> i32
  %small = call @square(%six) : (i32) -> i32
  %common = call @gcd(%big, %small) : (i32, i32) -> i32
  return %common : i32
}
