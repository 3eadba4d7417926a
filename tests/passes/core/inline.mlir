// RUN: inline{default-pipeline=}
func.func private @magnitude(%x: i32, %is_negative: i1) -> i32 {
  cf.cond_br %is_negative, ^flip, ^keep
^flip:
  %flipped = call @negate(%x) : (i32) -> i32 // APPLIED: inlined-last-call
  return %flipped : i32
^keep:
  return %x : i32
}

func.func private @negate(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %negated = arith.subi %zero, %x : i32
  return %negated : i32
}

func.func private @forgotten() { // APPLIED: unused-function
  return
}

func.func private @elsewhere()

func.func @forever() {
  call @forever() : () -> () // REFUSED: recursive
  return
}

func.func @ping() {
  call @pong() : () -> () // REFUSED: calls-back
  return
}

func.func @pong() {
  call @ping() : () -> ()
  return
}

func.func @opaque() {
  "test.effect"() : () -> ()
  return
}

func.func @main(%a: i32, %c: i1, %f: () -> ()) -> i32 {
  %first = call @magnitude(%a, %c) : (i32, i1) -> i32 // APPLIED: inlined
  %second = call @magnitude(%first, %c) {no_inline} : (i32, i1) -> i32 // REFUSED: no-inline
  scf.if %c {
    %third = func.call @magnitude(%a, %c) : (i32, i1) -> i32 // REFUSED: needs-blocks
  }
  "test.region"() ({
    %fourth = func.call @magnitude(%a, %c) : (i32, i1) -> i32 // REFUSED: unknown-parent
  }) : () -> ()
  call @elsewhere() : () -> () // REFUSED: no-body
  call @opaque() : () -> () // REFUSED: unknown-op
  call_indirect %f() : () -> () // REFUSED: indirect-call
  return %second : i32
}
