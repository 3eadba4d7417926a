// Loops of each kind, branches and calls.
func.func @fibonacci(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  cf.switch %n : i32, [default: ^recur, 0: ^done(%n : i32), 1: ^done(%n : i32)]
^recur:
  %a = arith.subi %n, %one : i32
  %b = arith.subi %a, %one : i32
  %self = func.constant @fibonacci : (i32) -> i32
  %x = func.call_indirect %self(%a) : (i32) -> i32
  %y = func.call @fibonacci(%b) : (i32) -> i32
  %sum = arith.addi %x, %y : i32
  cf.br ^done(%sum : i32)
^done(%result: i32):
  return %result : i32
}

func.func @structured() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %turned:3 = scf.for %i = %c0 to %c5 step %c1 iter_args(%a = %c0, %b = %c1, %c = %c2) -> (index, index, index) {
    scf.yield %b, %c, %a : index, index, index
  }
  vector.print %turned#0 : index
  vector.print %turned#2 : index
  %steps:2 = scf.while (%n = %c5, %count = %c0) : (index, index) -> (index, index) {
    %goes_on = arith.cmpi ne, %n, %c1 : index
    scf.condition(%goes_on) %count, %n : index, index
  } do {
  ^bb0(%count: index, %n: index):
    %parity = arith.remui %n, %c2 : index
    %next = scf.index_switch %parity -> index
    case 0 {
      %half = arith.divui %n, %c2 : index
      scf.yield %half : index
    }
    default {
      %tripled = affine.apply affine_map<()[s] -> (s * 3 + 1)>()[%n]
      scf.yield %tripled : index
    }
    %more = arith.addi %count, %c1 : index
    scf.yield %next, %more : index, index
  }
  vector.print %steps#0 : index
  %total = scf.parallel (%i, %j) = (%c1, %c0) to (%c5, %c5) step (%c1, %c2) init (%c0) -> index {
    %product = arith.muli %i, %j : index
    scf.reduce(%product : index) {
    ^bb0(%x: index, %y: index):
      %sum = arith.addi %x, %y : index
      scf.reduce.return %sum : index
    }
  }
  vector.print %total : index
  return
}

func.func @polyhedral(%n: index) {
  %zero = arith.constant 0 : i64
  %grid = memref.alloca() : memref<4x6xi64>
  affine.for %i = 0 to 24 {
    %at = affine.apply affine_map<(i) -> ((i - 7) floordiv 4 + (i - 7) mod 5 + (i - 9) ceildiv 2)>(%i)
    %value = arith.index_cast %at : index to i64
    affine.store %value, %grid[%i floordiv 6, %i mod 6] : memref<4x6xi64>
  }
  %sum = affine.for %i = 1 to min affine_map<()[n] -> (n, 4)>()[%n] step 2 iter_args(%total = %zero) -> i64 {
    %term = affine.if affine_set<(i) : (i - 2 >= 0)>(%i) -> i64 {
      %x = affine.load %grid[%i, %i + 2] : memref<4x6xi64>
      affine.yield %x : i64
    } else {
      %x = affine.load %grid[0, 0] : memref<4x6xi64>
      affine.yield %x : i64
    }
    %next = arith.addi %total, %term : i64
    affine.yield %next : i64
  }
  vector.print %sum : i64
  %odd_columns = affine.parallel (%i, %j) = (0, 1) to (4, 6) step (1, 2) reduce ("addi") -> i64 {
    %x = affine.load %grid[%i, %j] : memref<4x6xi64>
    affine.yield %x : i64
  }
  vector.print %odd_columns : i64
  %row = affine.vector_load %grid[2, 1] : memref<4x6xi64>, vector<4xi64>
  vector.print %row : vector<4xi64>
  %digits:3 = affine.delinearize_index %n into (2, 3) : index, index, index
  %again = affine.linearize_index [%digits#0, %digits#1, %digits#2] by (5, 10, 10) : index
  vector.print %again : index
  return
}

func.func @main() {
  %n = arith.constant 10 : i32
  %f = call @fibonacci(%n) : (i32) -> i32
  vector.print %f : i32
  call @structured() : () -> ()
  %size = arith.constant 17 : index
  call @polyhedral(%size) : (index) -> ()
  return
}
