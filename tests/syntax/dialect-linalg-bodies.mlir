func.func @element_kinds(%bytes: memref<2xi8>, %bits: memref<2xi1>, %floats: memref<2xf32>, %pairs: memref<2xcomplex<f64>>, %sum: memref<f32>) {
  linalg.dot ins(%bytes, %floats : memref<2xi8>, memref<2xf32>) outs(%sum : memref<f32>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%floats : memref<2xf32>) outs(%bytes : memref<2xi8>)
  linalg.copy ins(%floats : memref<2xf32>) outs(%pairs : memref<2xcomplex<f64>>)
  linalg.add ins(%bits, %bits : memref<2xi1>, memref<2xi1>) outs(%bits : memref<2xi1>)
  linalg.div ins(%pairs, %pairs : memref<2xcomplex<f64>>, memref<2xcomplex<f64>>) outs(%pairs : memref<2xcomplex<f64>>)
  linalg.reciprocal ins(%floats : memref<2xf32>) outs(%floats : memref<2xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<min_unsigned> ins(%bytes, %bytes : memref<2xi8>, memref<2xi8>) outs(%bytes : memref<2xi8>)
  linalg.select ins(%bits, %floats, %floats : memref<2xi1>, memref<2xf32>, memref<2xf32>) outs(%floats : memref<2xf32>)
  linalg.reduce { arith.subf } ins(%floats : memref<2xf32>) outs(%sum : memref<f32>) dimensions = [0]
  return
}

func.func @windows(%image: memref<?x?x?x?xi8>, %window: memref<?x?xi8>, %out: memref<?x?x?x?xi32>, %zero: i32) {
  linalg.conv_2d_nhwc_fhwc_q {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 3]> : tensor<2xi64>}
      ins(%image, %image, %zero, %zero : memref<?x?x?x?xi8>, memref<?x?x?x?xi8>, i32, i32) outs(%out : memref<?x?x?x?xi32>)
  linalg.pooling_nhwc_max_unsigned ins(%image, %window : memref<?x?x?x?xi8>, memref<?x?xi8>) outs(%out : memref<?x?x?x?xi32>)
  return
}

func.func @random(%bound: f64, %seed: i32, %out: memref<2x2xf32>) {
  linalg.fill_rng_2d ins(%bound, %bound, %seed : f64, f64, i32) outs(%out : memref<2x2xf32>)
  return
}
