// title: Two transposes cancel only if their permutations do
// pipeline: apply-patterns
// patterns: patterns/stablehlo-transpose.pdll
// about: Delete the line that compares the permutations, and press Check: the types still fit, but the numbers differ.
// step: 1
func.func @main(%x: tensor<2x2x2xf32>) -> (tensor<2x2x2xf32>, tensor<2x2x2xf32>) {
  %turned = stablehlo.transpose %x, dims = [1, 2, 0] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  %back = stablehlo.transpose %turned, dims = [2, 0, 1] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  %further = stablehlo.transpose %turned, dims = [1, 2, 0] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  return %back, %further : tensor<2x2x2xf32>, tensor<2x2x2xf32>
}
