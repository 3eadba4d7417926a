!m = tensor<2x4xf32>
!s = tensor<f32>
func.func private @twice(%x: !m) -> !m {
  %0 = stablehlo.add %x, %x : !m
  return %0 : !m
}
func.func @types(%x: !m, %open: tensor<?x4xf32, #stablehlo.type_extensions<bounds = [8, ?]>>, %token: !stablehlo.token) {
  %0 = stablehlo.subtract %x, %open : (!m, tensor<?x4xf32, #stablehlo.bounds<8, ?>>) -> !m
  %1 = stablehlo.complex %x, %x : tensor<2x4xcomplex<f32>>
  %2 = stablehlo.compare LT, %x, %x, FLOAT : (!m, !m) -> tensor<2x4xi1>
  %3 = stablehlo.select %2, %x, %x : tensor<2x4xi1>, !m
  %4 = stablehlo.tuple %x, %token : tuple<!m, !stablehlo.token>
  %5:2 = stablehlo.optimization_barrier %x, %token : !m, !stablehlo.token
  stablehlo.optimization_barrier()
  %6 = stablehlo.after_all %token, %token : !stablehlo.token
  %7 = stablehlo.reduce_precision %x, format = e5m10 : !m
  %8 = stablehlo.exponential %x {result_accuracy = #stablehlo.result_accuracy<atol = 1.0e-5, rtol = 0.0, ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : !m
  %9 = stablehlo.fft %x, type = RFFT, length = [4] : (!m) -> tensor<2x3xcomplex<f32>>
  return
}
func.func @axes(%x: !m, %i: tensor<i32>, %rows: tensor<3x1xi32>) {
  %0 = stablehlo.slice %x [0:2, 1:4:2] : (!m) -> tensor<2x2xf32>
  %1 = stablehlo.dynamic_slice %x, %i, %i, sizes = [1, 2] : (!m, tensor<i32>, tensor<i32>) -> tensor<1x2xf32>
  %2 = stablehlo.concatenate %x, %0, dim = 1 : (!m, tensor<2x2xf32>) -> tensor<2x6xf32>
  %3 = stablehlo.dot %0, %x, precision = [HIGH, DEFAULT] : (tensor<2x2xf32>, !m) -> !m
  %4 = stablehlo.dot_general %x, %x, batching_dims = [0] x [0], contracting_dims = [1] x [1], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false> : (!m, !m) -> tensor<2xf32>
  %5 = "stablehlo.gather"(%x, %rows) <{dimension_numbers = #stablehlo.gather<index_vector_dim = 1, offset_dims = [1], operand_batching_dims = [], collapsed_slice_dims = [0], start_index_map = [0]>, slice_sizes = array<i64: 1, 4>}> : (!m, tensor<3x1xi32>) -> tensor<3x4xf32>
  %6 = stablehlo.custom_call @"my kernel"(%x) {has_side_effect = false, output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]} : (!m) -> !m
  %7 = stablehlo.composite "my.twice" %x {decomposition = @twice} : (!m) -> !m
  return
}
func.func @regions(%x: !m, %go: tensor<i1>) {
  %zero = stablehlo.constant dense<0.0> : !s
  %0 = stablehlo.reduce(%x init: %zero) applies stablehlo.maximum across dimensions = [1] : (!m, !s) -> tensor<2xf32>
  %1 = stablehlo.reduce(%x init: %zero) across dimensions = [0, 1] : (!m, !s) -> !s
    reducer(%a: !s, %b: !s) {
      %difference = stablehlo.subtract %a, %b : !s
      stablehlo.return %difference : !s
    }
  %2 = stablehlo.while(%sum = %zero) : !s cond {
    stablehlo.return %go : tensor<i1>
  } do {
    stablehlo.return %sum : !s
  }
  return
}
func.func @chlo(%x: !m, %row: tensor<4xf32>) {
  %0 = chlo.constant dense<1.0> : !s
  %1 = chlo.broadcast_add %x, %row {broadcast_dimensions = array<i64: 1>} : (!m, tensor<4xf32>) -> !m
  %2 = chlo.erf %x : !m -> !m
  %3:2 = chlo.top_k(%x, k = 3) : !m -> (tensor<2x3xf32>, tensor<2x3xi32>)
  %4:2 = chlo.scan(%row) inits (%0) dimension=0 {
  ^bb0(%element: !s, %sum: !s):
    %next = stablehlo.add %element, %sum : !s
    stablehlo.return %next, %next : !s, !s
  } : (tensor<4xf32>, !s) -> (tensor<4xf32>, !s)
  return
}
