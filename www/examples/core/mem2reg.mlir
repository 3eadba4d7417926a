// title: A variable becomes a block argument
// pipeline: mem2reg
// about: The larger value reaches the last block as an argument, not through memory. The slot that a call can see stays.
func.func private @report(memref<i32>)

func.func @larger(%a: i32, %b: i32) -> i32 {
  %best = memref.alloca() : memref<i32>
  %shown = memref.alloca() : memref<i32>
  memref.store %a, %best[] : memref<i32>
  %b_wins = arith.cmpi sgt, %b, %a : i32
  cf.cond_br %b_wins, ^swap, ^done
^swap:
  memref.store %b, %best[] : memref<i32>
  cf.br ^done
^done:
  %result = memref.load %best[] : memref<i32>
  memref.store %result, %shown[] : memref<i32>
  call @report(%shown) : (memref<i32>) -> ()
  return %result : i32
}
