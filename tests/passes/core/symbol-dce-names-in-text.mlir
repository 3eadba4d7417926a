// RUN: symbol-dce
func.func private @in_attribute()       // REFUSED: referenced-by-op
func.func private @"in a type"()        // REFUSED: referenced-by-op
func.func private @in_result_type()     // REFUSED: referenced
func.func private @in_attribute_too()   // APPLIED: unreferenced
module @library attributes {sym_visibility = "private"} {
  func.func nested @inner()             // REFUSED: referenced-by-op
  func.func nested @spare()             // APPLIED: unreferenced
}
func.func @main(%handle: tensor<2x!mine.ref<@"in a type">>) attributes {mine.uses = #mine<list[@in_attribute, @library::@inner]>} {
  %made = "mine.make"() : () -> !mine.ref<@in_result_type>
  return
}
