// title: Mark the weights of StableHLO calls
// pipeline: tf-stablehlo-insert-weight-param
// about: %own gets a scale for each column. %tied is shared by two calls and stays float.
!row = tensor<1x2xf32>
!matrix = tensor<2x2xf32>
func.func @three_layers(%x: !row) -> !row {
  %own = "tf.Const"() {value = dense<[[0.5, -0.01], [-1.0, 0.033]]> : !matrix} : () -> !matrix
  %tied = "tf.Const"() {value = dense<[[1.0, 0.2], [0.2, 1.0]]> : !matrix} : () -> !matrix
  %a = "tf.XlaCallModule"(%x, %own) {Sout = [#tf_type.shape<1x2>], _entry_function = @composite_dot_general_fn, _quantization_method = "weight_only_ptq {input_quantized_types {key: 1, value {dimension_specs {}}}}", module = "", version = 5 : i64} : (!row, !matrix) -> !row
  %b = "tf.XlaCallModule"(%a, %tied) {Sout = [#tf_type.shape<1x2>], _entry_function = @composite_dot_general_fn, _quantization_method = "weight_only_ptq {}", module = "", version = 5 : i64} : (!row, !matrix) -> !row
  %c = "tf.XlaCallModule"(%b, %tied) {Sout = [#tf_type.shape<1x2>], _entry_function = @composite_dot_general_fn, _quantization_method = "weight_only_ptq {}", module = "", version = 5 : i64} : (!row, !matrix) -> !row
  return %c : !row
}

func.func private @composite_dot_general_fn(%x: !row, %w: !matrix) -> !row {
  %product = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (!row, !matrix) -> !row
  return %product : !row
}
