// RUN: tf-stablehlo-insert-weight-param
!row = tensor<1x2xf32>
!matrix = tensor<2x2xf32>
func.func @three_layers(%x: !row) -> !row {
  %own = "tf.Const"() {value = dense<[[0.5, -0.01], [-1.0, 0.033]]> : !matrix} : () -> !matrix // APPLIED: marked-weight
  %tied = "tf.Const"() {value = dense<[[1.0, 0.2], [0.2, 1.0]]> : !matrix} : () -> !matrix // REFUSED: shared
  %a = "tf.XlaCallModule"(%x, %own) {Sout = [#tf_type.shape<1x2>], _entry_function = @composite_dot_general_fn, _quantization_method = "weight_only_ptq {input_quantized_types {key: 1, value {dimension_specs {}}}}", module = "", version = 5 : i64} : (!row, !matrix) -> !row
  %b = "tf.XlaCallModule"(%a, %tied) {Sout = [#tf_type.shape<1x2>], _entry_function = @composite_dot_general_fn, _quantization_method = "weight_only_ptq {}", module = "", version = 5 : i64} : (!row, !matrix) -> !row
  %c = "tf.XlaCallModule"(%b, %tied) {Sout = [#tf_type.shape<1x2>], _entry_function = @composite_dot_general_fn, _quantization_method = "weight_only_ptq {}", module = "", version = 5 : i64} : (!row, !matrix) -> !row
  return %c : !row
}

func.func private @composite_dot_general_fn(%x: !row, %w: !matrix) -> !row {
  %product = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (!row, !matrix) -> !row
  return %product : !row
}

!image = tensor<1x2x2x1xf32>
!kernel = tensor<2x1x1x1xf32>
!features = tensor<1x2x2x2xf32>
func.func @methods(%x: !row, %image: !image) -> (!row, !features) {
  %static = stablehlo.constant dense<1.0> : !matrix // REFUSED: other-method
  %flat = stablehlo.constant dense<2.0> : !matrix // REFUSED: no-such-dimension
  %kernel = stablehlo.constant dense<[[[[1.0]]], [[[-3.0]]]]> : !kernel // APPLIED: marked-weight
  %a = "tf.XlaCallModule"(%x, %static) {Sout = [#tf_type.shape<1x2>], _entry_function = @composite_dot_general_fn, _quantization_method = "static_range_ptq {}", module = "", version = 5 : i64} : (!row, !matrix) -> !row
  %b = "tf.XlaCallModule"(%a, %flat) {Sout = [#tf_type.shape<1x2>], _entry_function = @composite_dot_general_fn, _quantization_method = "weight_only_ptq {input_quantized_types {key: 1, value {dimension_specs {dimension: 2}}}}", module = "", version = 5 : i64} : (!row, !matrix) -> !row
  %c = "tf.XlaCallModule"(%image, %kernel) {Sout = [#tf_type.shape<1x2x2x2>], _entry_function = @composite_conv_fn, _quantization_method = "weight_only_ptq {input_quantized_types {key: 1, value {dimension_specs {}}}}", module = "", version = 5 : i64} : (!image, !kernel) -> !features
  return %b, %c : !row, !features
}

func.func private @composite_conv_fn(%x: !image, %w: !kernel) -> !features {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window = {stride = [1, 1], pad = [[0, 0], [0, 0]], reverse = [false, true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (!image, !kernel) -> !features
  return %y : !features
}
