// RUN: remove-dead-values
func.func private @observe(i32)
func.func @main(%m: memref<i32>, %a: i32) {
  %never = arith.constant false
  %lo = arith.constant 0 : index
  %hi = arith.constant 3 : index
  %last = scf.for %i = %lo to %hi step %hi iter_args(%carried = %a) -> i32 { // APPLIED: dead-op
    %read = memref.load %m[] : memref<i32>
    scf.yield %read : i32
  }
  scf.if %never {
    func.call @observe(%last) : (i32) -> ()
  }
  return
}
