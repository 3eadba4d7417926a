// RUN: tf-group-by-dialect
func.func @runs(%x: tensor<f32>) -> (tensor<f32>) {
  %a = "one.first"(%x) : (tensor<f32>) -> tensor<f32> // APPLIED: outlined
  %b = "one.second"(%a, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %c = "glue.pass"(%b) : (tensor<f32>) -> tensor<f32> // REFUSED: dialect-stays
  %d = "two.outer"() ({
    %e = "one.inner"(%c, %a) : (tensor<f32>, tensor<f32>) -> tensor<f32> // APPLIED: outlined
    "two.end"(%e) : (tensor<f32>) -> ()
  }, {}) : () -> tensor<f32>
  return %d : tensor<f32>
}
func.func @done() attributes {dialect = "one"} { // REFUSED: already-grouped
  "one.only"() : () -> ()
  return
}
func.func @hidden_type() {
  %a = one.custom_syntax 1 // REFUSED: unknown-type
  two.custom_syntax %a
  return
}
