// RUN: remove-dead-values
func.func @ignores(%x: i32) {
  return
}

func.func private @callback(%x: i32) { // REFUSED: not-only-called
  return
}

func.func @main(%a: i32) -> ((i32) -> ()) {
  %square = arith.muli %a, %a : i32 // APPLIED: dead-op
  call @ignores(%square) : (i32) -> ()
  %callback = constant @callback : (i32) -> ()
  return %callback : (i32) -> ()
}
