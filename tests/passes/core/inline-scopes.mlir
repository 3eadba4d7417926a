// RUN: inline
func.func private @pick() -> i32 {
  %outer = arith.constant 1 : i32
  return %outer : i32
}
mine.module @device {
  func.func private @pick() -> i32 {
    %inner = arith.constant 2 : i32
    return %inner : i32
  }
  func.func @use() -> i32 {
    %r = func.call @pick() : () -> i32 // APPLIED: inlined-last-call
    return %r : i32
  }
}
func.func private @fill(memref<8xi32>)
func.func private @scratch() {
  %slot = memref.alloca() : memref<8xi32>
  call @fill(%slot) : (memref<8xi32>) -> ()
  return
}
func.func private @opaque() attributes {no_inline} {
  "mine.log"() : () -> ()
  return
}
func.func @caller(%lo: index, %hi: index) attributes {mine.hook = #mine.hook<on_exit = @named_in_text>} {
  call @scratch() : () -> () // APPLIED: inlined
  scf.for %i = %lo to %hi step %hi {
    func.call @scratch() : () -> () // CAUTION: inlined-last-call
  }
  call @opaque() : () -> ()        // WHY-NOT: no-inline unknown-op
  call @named_in_text() : () -> () // APPLIED: inlined
  return
}
func.func private @named_in_text() { // WHY-NOT: referenced
  return
}
