// RUN: cse
func.func @scopes(%c: i1, %a: i32, %b: i32) -> (i32, i32, i32) {
  %sum = arith.addi %a, %b : i32 // REFUSED: first-of-its-kind
  %swapped = arith.addi %b, %a : i32 // APPLIED: merged
  %idle = arith.subi %a, %b : i32 // APPLIED: unused
  cf.cond_br %c, ^left, ^right
^left:
  %early = arith.muli %sum, %a : i32
  return %early, %sum, %swapped : i32, i32, i32
^right:
  %late = arith.muli %swapped, %a : i32 // REFUSED: not-dominated
  %later = arith.muli %sum, %a : i32 // APPLIED: merged
  return %late, %later, %sum : i32, i32, i32
^orphan:
  %lost = arith.addi %a, %b : i32 // REFUSED: unreachable
  return %lost, %lost, %lost : i32, i32, i32
}

func.func @reads(%c: i1, %cell: memref<i32>) -> (i32, i32, i32) {
  %first = memref.load %cell[] : memref<i32>
  scf.if %c {
    %inner = memref.load %cell[] : memref<i32> // REFUSED: read-in-other-block
    %idle = memref.alloca() : memref<i32> // APPLIED: unused
    %fresh = memref.alloca() : memref<i32> // REFUSED: effects
    memref.store %inner, %fresh[] : memref<i32>
  }
  %second = memref.load %cell[] : memref<i32> // REFUSED: write-between
  %third = memref.load %cell[] : memref<i32> // APPLIED: merged-read
  "test.opaque"() : () -> () // REFUSED: unknown-effects
  return %first, %second, %third : i32, i32, i32
}

func.func @regions(%c: i1, %a: i32, %b: i32) -> (i32, i32, i32) {
  %first = scf.if %c -> i32 {
    %x = arith.muli %a, %b : i32
    scf.yield %x : i32
  } else {
    scf.yield %a : i32
  }
  %same = scf.if %c -> i32 { // APPLIED: merged
    %y = arith.muli %b, %a : i32
    scf.yield %y : i32
  } else {
    scf.yield %a : i32
  }
  %other = scf.if %c -> i32 { // REFUSED: first-of-its-kind
    %z = arith.muli %a, %b : i32
    scf.yield %z : i32
  } else {
    scf.yield %b : i32
  }
  return %first, %same, %other : i32, i32, i32
}

// In a graph region, a user that came first keeps its operand.
%early = arith.addi %two, %two : i32
%one = arith.constant 1 : i32
%two = arith.constant 1 : i32 // APPLIED: merged
"test.use"(%early, %one, %two) : (i32, i32, i32) -> ()
