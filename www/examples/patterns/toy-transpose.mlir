// title: transpose(transpose(x)) is x
// pipeline: apply-patterns
// patterns: patterns/toy-transpose.pdll
// about: The best-known rewrite in MLIR, on a dialect that opscope has never seen. Change the pattern and watch it match.
// step: 1
func.func @twice(%x: tensor<2x3xf64>) -> tensor<2x3xf64> {
  %once = "toy.transpose"(%x) : (tensor<2x3xf64>) -> tensor<3x2xf64>
  %twice = "toy.transpose"(%once) : (tensor<3x2xf64>) -> tensor<2x3xf64>
  return %twice : tensor<2x3xf64>
}

func.func @apart(%x: tensor<2x3xf64>) -> tensor<2x3xf64> {
  %once = "toy.transpose"(%x) : (tensor<2x3xf64>) -> tensor<3x2xf64>
  %square = "toy.mul"(%once, %once) : (tensor<3x2xf64>, tensor<3x2xf64>) -> tensor<3x2xf64>
  %back = "toy.transpose"(%square) : (tensor<3x2xf64>) -> tensor<2x3xf64>
  return %back : tensor<2x3xf64>
}
