// RUN: mem2reg
func.func @loop(%c: i1, %a: i32) -> (i32, i32) {
  %sum = memref.alloca() : memref<i32> // APPLIED: joined, slot-erased
  %blank = memref.alloca() : memref<i32>
  %nothing = memref.load %blank[] : memref<i32> // APPLIED: load-of-nothing
  memref.store %a, %sum[] : memref<i32>
  cf.br ^again
^again:
  %so_far = memref.load %sum[] : memref<i32> // APPLIED: load-from-argument
  %more = arith.addi %so_far, %a : i32
  memref.store %more, %sum[] : memref<i32>
  cf.cond_br %c, ^again, ^done
^done:
  %total = memref.load %sum[] : memref<i32> // APPLIED: load-forwarded
  return %total, %nothing : i32, i32
}

func.func @slot_in_a_slot(%a: i32) -> i32 {
  %inner = memref.alloca() : memref<i32> // APPLIED: slot-erased
  %outer = memref.alloca() : memref<memref<i32>>
  memref.store %inner, %outer[] : memref<memref<i32>>
  %alias = memref.load %outer[] : memref<memref<i32>>
  memref.store %a, %alias[] : memref<i32>
  %result = memref.load %inner[] : memref<i32>
  return %result : i32
}

func.func @staying(%c: i1, %a: i32) -> i32 {
  %pair = memref.alloca() : memref<2xi32> // REFUSED: not-one-element
  %spare = memref.alloca() : memref<i32> // REFUSED: never-accessed
  %shown = memref.alloca() : memref<i32> // REFUSED: escapes
  %nested = memref.alloca() : memref<i32> // REFUSED: used-in-region
  %joined = memref.alloca() : memref<i32> // REFUSED: unknown-branch
  "test.use"(%shown) : (memref<i32>) -> ()
  scf.if %c {
    memref.store %a, %nested[] : memref<i32>
  }
  "test.branch"()[^set, ^done] : () -> ()
^set:
  memref.store %a, %joined[] : memref<i32>
  cf.br ^done
^done:
  %result = memref.load %joined[] : memref<i32>
  return %result : i32
}
