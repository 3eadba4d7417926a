func.func @main(%x: tensor<1x4x4x1xf32>, %k: tensor<2x2x1x1xf32>, %m: tensor<4x4xf32>, %i: tensor<2x1xi32>) -> (tensor<1x2x2x1xf32>, tensor<2xf32>) {
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [2, 2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x4x1xf32>, tensor<2x2x1x1xf32>) -> tensor<1x2x2x1xf32>
  %1 = stablehlo.dot_general %m, %m, contracting_dims = [1] x [0], precision = [HIGH, DEFAULT] : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  %2 = "stablehlo.gather"(%1, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 4>}> : (tensor<4x4xf32>, tensor<2x1xi32>) -> tensor<2x4xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %3 = "stablehlo.reduce"(%2, %zero) <{dimensions = array<i64: 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    "stablehlo.return"(%sum) : (tensor<f32>) -> ()
  }) : (tensor<2x4xf32>, tensor<f32>) -> tensor<2xf32>
  %4 = call @outside(%3) : (tensor<2xf32>) -> tensor<2xf32>
  return %0, %4 : tensor<1x2x2x1xf32>, tensor<2xf32>
}
func.func private @outside(%v: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "stablehlo.custom_call"(%v) <{api_version = 2 : i32, call_target_name = "kernel", has_side_effect = true}> {a.note = "kept"} : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "stablehlo.tanh"(%0) : (tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
