// title: Scaling the filter instead of the result
// pipeline: fuse-mhlo-convolution-pass
// about: A constant scale for each channel moves into the first filter. The second filter is an argument, so its scale stays.
func.func @scaled(%signal: tensor<1x16x2xf32>, %learned: tensor<1x2x2xf32>) -> tensor<1x16x2xf32> {
  %filter = mhlo.constant dense<[[[1.0, -1.0], [0.5, 2.0]]]> : tensor<1x2x2xf32>
  %gains = mhlo.constant dense<[0.25, 4.0]> : tensor<2xf32>
  %scale = "mhlo.broadcast_in_dim"(%gains) <{broadcast_dimensions = dense<2> : tensor<1xi64>}> : (tensor<2xf32>) -> tensor<1x16x2xf32>
  %first = mhlo.convolution(%signal, %filter) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x16x2xf32>, tensor<1x2x2xf32>) -> tensor<1x16x2xf32>
  %hidden = mhlo.multiply %first, %scale : tensor<1x16x2xf32>
  %second = mhlo.convolution(%hidden, %learned) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x16x2xf32>, tensor<1x2x2xf32>) -> tensor<1x16x2xf32>
  %output = mhlo.multiply %second, %scale : tensor<1x16x2xf32>
  return %output : tensor<1x16x2xf32>
}
