// The expected text is what mlir-opt 22 prints.
#swap = affine_map<(row, column) -> (column, row)>
!grid = memref<3x5xf16, #swap, "fast">

"t.integers"() {a = 0xff : i8, b = 200 : ui8, c = -1 : si1, d = 1 : i1, e = 7 : index, f = 340282366920938463463374607431768211455 : i128, g = -36893488147419103232 : i72, h = 0 : i0} : () -> ()
"t.floats"() {a = 0.3, b = 0.3 : f32, c = 0.3 : bf16, d = -0.0, e = 1234567.5 : f32, f = 1.2345678e-9, g = 0.00123456789, h = 33554432.0 : f32, i = 4.9e-324, j = 1.0e400, k = 9.9999995e5} : () -> ()
"t.narrow"() {a = 500.0 : f8E4M3FN, b = 0.017 : f8E5M2, c = -0.0 : f8E4M3FNUZ, d = 1.0e9 : f8E5M2FNUZ, e = 8.0 : f8E8M0FNU, f = 100.0 : f4E2M1FN, g = 0.2 : f6E3M2FN, h = 13.0 : f8E3M4, i = 3.0 : f8E4M3B11FNUZ} : () -> ()
"t.wide"() {a = 0.3 : f80, b = 0.3 : f128, c = 0x7FFF8000000000000000 : f80, d = 0x3FFE0000000000000000000000000000 : f128} : () -> ()
"t.text"() {a = "tab\t\"quoted\" \\ \C3\A9", "b c" = @"1st"::@inner, d = "x" : i4} : () -> ()
"t.lists"() {a = [3, 3 : i32, 0.5, 0x7FF8000000000000 : f64, unit, {z, y = []}], b = array<i16: -3, 65535>, c = array<f32>, d = array<i1: false, true>} : () -> ()
"t.dense"() {a = dense<[[2, 2], [2, 2]]> : tensor<2x2xi3>, b = dense<"0x0200FEFF"> : vector<2xi16>, c = dense<"0x0B01"> : tensor<9xi1>, d = dense<[(0.5, 1.0), (2.0, -4.0)]> : tensor<2xcomplex<f16>>, e = dense<[[], [], []]> : tensor<3x0xi8>, f = dense<["p", "p"]> : tensor<2x!t.text>, g = dense<[[[1], [2]], [[3], [4]]]> : tensor<2x2x1xindex>} : () -> ()
"t.sparse"() {a = sparse<[[0, 2], [1, 1]], [7, 9]> : tensor<2x3xi8>, b = sparse<[0, 3], 1.5> : tensor<4xf32>, c = dense_resource<weights> : tensor<2xi8>} : () -> ()
"t.affine"() {a = affine_map<(i, j)[n] -> (j + i, n + i * 3 - 1, (i * 4 + 8) floordiv 4, (j * 6 + i) mod 3, i - (i floordiv 5) * 5, 2 * (n * j), 9 ceildiv -2, i - (j - n))>, b = affine_set<(i)[n] : (i <= n * 2, i mod 2 == 1)>, c = #swap} : () -> ()
"t.locations"() {a = loc(fused["a.py":1:2 to 3:4, unknown, fused["step"("a.py":5:6 to :9)]]), b = loc(callsite("inner" at "b.py":8))} : () -> ()
"t.others"() {a = distinct[41]<"x">, b = [distinct[5]<>, distinct[5]<>], c = #t<plain<1>>, d = #t<two words> : f32, e = strided<[?, 1], offset: 0>} : () -> ()
%0:7 = "t.types"() : () -> (!grid, memref<2xi1, affine_map<(i) -> (i)>, 0>, memref<*xf32, 3>, tensor<0x?xui4, "sorted">, vector<2x[4]xindex>, tuple<tuple<>, complex<i8>>, (() -> none) -> (() -> !t.fn<a -> [b]>))

{-#
  dialect_resources: { builtin: { unused: "0x0100000000", weights: "0x010000000709" } },
  external_resources: { tool: { verbose: true } }
#-}
