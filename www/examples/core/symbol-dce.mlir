// title: Functions that only keep each other alive
// pipeline: symbol-dce
// about: The two functions that call each other go, since nothing public leads to them. The one that @main calls stays.
func.func @main(%n: i32) -> i32 {
  %result = call @double(%n) : (i32) -> i32
  return %result : i32
}

func.func private @double(%n: i32) -> i32 {
  %twice = arith.addi %n, %n : i32
  return %twice : i32
}

func.func private @ping() {
  call @pong() : () -> ()
  return
}

func.func private @pong() {
  call @ping() : () -> ()
  return
}
