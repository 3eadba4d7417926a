// RUN: control-flow-sink
func.func @main(%c: i1, %k: index, %a: index, %cell: memref<index>) -> index {
  %deep = arith.muli %a, %a : index // APPLIED: sunk
  %chained = arith.addi %deep, %a : index // APPLIED: sunk
  %shared = arith.subi %a, %k : index // REFUSED: used-outside
  %read = memref.load %cell[] : memref<index> // REFUSED: effects
  %looped = arith.xori %a, %k : index // REFUSED: may-repeat
  scf.if %c {
    scf.index_switch %k
    case 3 {
      "test.use"(%chained, %shared, %read) : (index, index, index) -> ()
      scf.yield
    }
    default {
    }
  }
  scf.for %i = %a to %k step %a {
    "test.use"(%looped) : (index) -> ()
  }
  return %shared : index
}
