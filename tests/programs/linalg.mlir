// Named and generic ops, with windows, broadcasts, reductions and a map that is not linear.
func.func @show(%t: tensor<2x2xf32>) {
  %c0 = arith.constant 0 : index
  %none = arith.constant 0.0 : f32
  %v = vector.transfer_read %t[%c0, %c0], %none {in_bounds = [true, true]} : tensor<2x2xf32>, vector<2x2xf32>
  %bits = arith.bitcast %v : vector<2x2xf32> to vector<2x2xi32>
  vector.print %v : vector<2x2xf32>
  vector.print %bits : vector<2x2xi32>
  return
}

func.func @main() {
  %a = arith.constant dense<[[0.1, 2.0e6, -2.0e6], [4.0, 0.5, -6.25]]> : tensor<2x3xf32>
  %b = arith.constant dense<[[1.0, -2.0], [0.3, 4.0], [0.3, 4.5]]> : tensor<3x2xf32>
  %one = arith.constant 1.0 : f32
  %blank = tensor.empty() : tensor<2x2xf32>
  %ones = linalg.fill ins(%one : f32) outs(%blank : tensor<2x2xf32>) -> tensor<2x2xf32>
  %product = linalg.matmul ins(%a, %b : tensor<2x3xf32>, tensor<3x2xf32>) outs(%ones : tensor<2x2xf32>) -> tensor<2x2xf32>
  call @show(%product) : (tensor<2x2xf32>) -> ()
  %gram = linalg.matmul
    indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
    ins(%b, %a : tensor<3x2xf32>, tensor<2x3xf32>) outs(%ones : tensor<2x2xf32>) -> tensor<2x2xf32>
  call @show(%gram) : (tensor<2x2xf32>) -> ()

  %plane = tensor.empty() : tensor<1x5x5x1xf32>
  %image = linalg.generic {indexing_maps = [affine_map<(n, h, w, c) -> ((h + w) mod 3, w mod 2)>,
                                            affine_map<(n, h, w, c) -> (n, h, w, c)>],
                           iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%b : tensor<3x2xf32>) outs(%plane : tensor<1x5x5x1xf32>) {
  ^bb0(%x: f32, %out: f32):
    %h = linalg.index 1 : index
    %int = arith.index_cast %h : index to i32
    %height = arith.sitofp %int : i32 to f32
    %y = arith.addf %x, %height : f32
    linalg.yield %y : f32
  } -> tensor<1x5x5x1xf32>
  %filter = tensor.expand_shape %b [[0], [1, 2, 3]] output_shape [3, 2, 1, 1] : tensor<3x2xf32> into tensor<3x2x1x1xf32>
  %start = tensor.expand_shape %ones [[0, 1], [2, 3]] output_shape [1, 2, 2, 1] : tensor<2x2xf32> into tensor<1x2x2x1xf32>
  %conv = linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 3]> : tensor<2xi64>}
    ins(%image, %filter : tensor<1x5x5x1xf32>, tensor<3x2x1x1xf32>) outs(%start : tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
  %pooled = linalg.pooling_nhwc_sum {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
    ins(%image, %blank : tensor<1x5x5x1xf32>, tensor<2x2xf32>) outs(%conv : tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
  %features = tensor.collapse_shape %pooled [[0, 1], [2, 3]] : tensor<1x2x2x1xf32> into tensor<2x2xf32>
  call @show(%features) : (tensor<2x2xf32>) -> ()

  %cube = tensor.empty() : tensor<3x4x2xf32>
  %repeated = linalg.broadcast ins(%b : tensor<3x2xf32>) outs(%cube : tensor<3x4x2xf32>) dimensions = [1]
  %other = tensor.empty() : tensor<4x2x3xf32>
  %turned = linalg.transpose ins(%repeated : tensor<3x4x2xf32>) outs(%other : tensor<4x2x3xf32>) permutation = [1, 2, 0]
  %cut = tensor.extract_slice %turned[0, 0, 1] [4, 2, 2] [1, 1, 1] : tensor<4x2x3xf32> to tensor<4x2x2xf32>
  %sums = linalg.reduce { arith.addf } ins(%cut : tensor<4x2x2xf32>) outs(%ones : tensor<2x2xf32>) dimensions = [0]
  %mapped = linalg.map { arith.subf } ins(%sums, %features : tensor<2x2xf32>, tensor<2x2xf32>) outs(%blank : tensor<2x2xf32>)
  %most = linalg.max ins(%mapped, %sums : tensor<2x2xf32>, tensor<2x2xf32>) outs(%blank : tensor<2x2xf32>) -> tensor<2x2xf32>
  call @show(%most) : (tensor<2x2xf32>) -> ()
  return
}
