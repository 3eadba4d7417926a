// RUN: apply-patterns
// patterns: patterns/toy-transpose.pdll
toy.func @in_its_own_syntax(%x: tensor<*xf64>) -> tensor<*xf64> {
  %0 = toy.transpose(%x : tensor<*xf64>) to tensor<*xf64> // REFUSED: pattern-block-argument
  %1 = toy.transpose(%0 : tensor<*xf64>) to tensor<*xf64> // APPLIED: pattern-applied
  %2 = toy.mul %1, %1 : tensor<*xf64>                     // WHY-NOT: no-patterns
  %3 = toy.transpose(%2 : tensor<*xf64>) to tensor<*xf64> // WHY-NOT: pattern-op-name pattern-constraint
  toy.return %3 : tensor<*xf64>
}
