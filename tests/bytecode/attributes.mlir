module attributes {
  a.arrays = [array<i1: true, false>, array<i8>, array<i64: -1, 2>, array<f32: 1.5>],
  a.bits = [dense<[true, false, true]> : tensor<3xi1>, dense<true> : tensor<9xi1>, dense<[true]> : tensor<1xi1>],
  a.dense = [dense<[[1, -2], [3, 4]]> : tensor<2x2xi4>, dense<(1.0, 2.0)> : tensor<3xcomplex<f16>>, dense<> : tensor<0x2xf32>],
  a.distinct = [distinct[0]<>, distinct[1]<1 : i8>, distinct[0]<>],
  a.floats = [0.1 : f64, 0x7FC00001 : f32, 1.5 : f8E4M3FN, -2.0 : f80, 3.0 : f128],
  a.integers = [true, -1 : i8, 255 : ui8, -9223372036854775808, 7 : index, -18446744073709551617 : i128, 1 : si2],
  a.locations = [loc("f":1:2 to 3:4), loc("f":1:2 to :9), loc(fused<"m">["f":1:1, "n"("g":2:2)]), loc(callsite("a" at "b"))],
  a.maps = [affine_map<(d0, d1)[s0] -> (d0 + s0 * 2, d1 floordiv 3, d0 mod 7, d1 ceildiv 5, -4)>, affine_map<(d0, d1) -> (d1, d0)>,
            affine_map<(d0, d1) -> (d1)>, affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 == 0)>, strided<[1, ?], offset: 3>],
  a.quantized = [!quant.uniform<i8<-127:127>:f32, 0.5:3>, !quant.uniform<u4:f32:1, {0.25, 2.0:1}>],
  a.resources = [dense_resource<weights> : tensor<2xi32>, dense_resource<elided> : tensor<2xi32>],
  a.sparse = [sparse<[[0, 1], [1, 0]], [1.0, 2.0]> : tensor<2x2xf32>, sparse<> : tensor<4xi8>],
  a.strings = ["caf\C3\A9 \00\"", "typed" : i32, dense<["a", "b"]> : tensor<2x!a.string>, @outer::@"in ner"],
  a.types = [tf32, none, tuple<>, (i1) -> (() -> i2), vector<2x[4]xbf16>, tensor<?x2xf32, "e">, tensor<*xindex>,
             memref<2xf32, strided<[2]>, 1>, memref<f64>, memref<*xi8, 2>, !a.unknown<"[">],
  "a.with space" = {inner, other = #a.unknown<[1]>}
} {
}

{-#
  dialect_resources: {builtin: {weights: "0x400000000100000002000000"}},
  external_resources: {tool: {enabled: true, note: "kept"}}
#-}
