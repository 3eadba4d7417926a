func.func private @declared(i32) -> i32
func.func @main(%n: index, %c: i1 loc("c"), %x: i32 {a.note}) -> i32 {
  cf.br ^later
^earlier:
  %called = call @declared(%sum) : (i32) -> i32
  return %called : i32
^later:
  %zero = arith.constant 0 : index
  %buffer = memref.alloc(%n) : memref<?xi32>
  %view = memref.subview %buffer[1] [%n] [1] : memref<?xi32> to memref<?xi32, strided<[1], offset: 1>>
  %sum = scf.for %i = %zero to %n step %n iter_args(%total = %x) -> i32 {
    %next = arith.addi %total, %x overflow<nsw> : i32 loc("model.py":3:7)
    scf.yield %next : i32
  }
  %pair:2 = "a.graph"(%sum) ({}, {^empty:}, {
    "a.user"(%x) {flag} : (i32) -> ()
  }) : (i32) -> (i32, i1)
  cf.cond_br %pair#1, ^earlier, ^exit(%pair#0 : i32)
^exit(%result: i32):
  return %result : i32
}
