// title: One function for each dialect
// pipeline: tf-group-by-dialect
// about: Each run of tf or mhlo ops becomes a function, with what it uses as arguments. The call stays where it is.
func.func @score(%x: tensor<4xf32>, %scale: tensor<4xf32>) -> tensor<4xf32> {
  %magnitude = "tf.Abs"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %root = "tf.Sqrt"(%magnitude) : (tensor<4xf32>) -> tensor<4xf32>
  %checked = func.call @check(%root) : (tensor<4xf32>) -> tensor<4xf32>
  %scaled = mhlo.multiply %checked, %scale : tensor<4xf32>
  %shifted = mhlo.add %scaled, %magnitude : tensor<4xf32>
  return %shifted : tensor<4xf32>
}
func.func private @check(tensor<4xf32>) -> tensor<4xf32>
