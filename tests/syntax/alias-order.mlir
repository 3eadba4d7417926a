// The expected text is what mlir-opt 22 prints.
func.func @signature_first(%m: memref<4xf32, affine_map<(i) -> (i + 1)>>) attributes {a = affine_map<(i) -> (i + 2)>} {
  "t.regions_first"() ({
    "t.types_first"(%m) {a = affine_map<(i) -> (i + 3)>} : (memref<4xf32, affine_map<(i) -> (i + 1)>>) -> memref<4xf32, affine_map<(i) -> (i + 4)>>
  }) {a = affine_map<(i) -> (i + 5)>} : () -> ()
  "t.properties_in_full"() <{a = affine_map<(i) -> (i + 6)>}> : () -> ()
  return
}
