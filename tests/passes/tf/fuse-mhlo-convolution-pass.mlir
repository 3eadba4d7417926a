// RUN: fuse-mhlo-convolution-pass
func.func @static(%x: tensor<1x2x2xf32>) {
  %filter = mhlo.constant dense<[[[1.0, 2.0], [3.0, 4.0]]]> : tensor<1x2x2xf32>
  %gains = mhlo.constant dense<[5.0, 7.0]> : tensor<2xf32>
  %channels = "mhlo.broadcast_in_dim"(%gains) {broadcast_dimensions = dense<2> : tensor<1xi64>} : (tensor<2xf32>) -> tensor<1x2x2xf32>
  %positions = "mhlo.broadcast_in_dim"(%gains) {broadcast_dimensions = dense<1> : tensor<1xi64>} : (tensor<2xf32>) -> tensor<1x2x2xf32>
  %a = mhlo.convolution(%x, %filter) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  %ma = mhlo.multiply %a, %channels : tensor<1x2x2xf32> // APPLIED: fused
  %b = mhlo.convolution(%x, %filter) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  %mb = mhlo.multiply %b, %positions : tensor<1x2x2xf32> // REFUSED: not-per-channel
  %c = mhlo.convolution(%x, %x) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  %mc = mhlo.multiply %c, %channels : tensor<1x2x2xf32> // REFUSED: filter-not-constant
  %d = mhlo.convolution(%x, %filter) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  %md = mhlo.multiply %d, %x : tensor<1x2x2xf32> // REFUSED: scale-not-constant
  %e = mhlo.convolution(%x, %filter) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  %me = mhlo.multiply %e, %channels : tensor<1x2x2xf32> // REFUSED: several-uses
  "tf.Keep"(%ma, %mb, %mc, %md, %me, %e) : (tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> ()
  return
}
func.func @shape_needed_early(%x: tensor<?x2x2xf32>) {
  %filter = mhlo.constant dense<[[[1.0, 2.0], [3.0, 4.0]]]> : tensor<1x2x2xf32>
  %gains = mhlo.constant dense<[5.0, 7.0]> : tensor<2xf32>
  %a = mhlo.convolution(%x, %filter) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<?x2x2xf32>, tensor<1x2x2xf32>) -> tensor<?x2x2xf32>
  %shape = shape.shape_of %a : tensor<?x2x2xf32> -> tensor<3xindex>
  "tf.Keep"(%shape) : (tensor<3xindex>) -> ()
  %scale = "mhlo.dynamic_broadcast_in_dim"(%gains, %shape) {broadcast_dimensions = dense<2> : tensor<1xi64>} : (tensor<2xf32>, tensor<3xindex>) -> tensor<?x2x2xf32>
  %m = mhlo.multiply %a, %scale : tensor<?x2x2xf32> // APPLIED: fused
  "tf.Keep"(%m) : (tensor<?x2x2xf32>) -> ()
  return
}
