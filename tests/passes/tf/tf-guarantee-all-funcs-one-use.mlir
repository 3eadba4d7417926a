// RUN: tf-guarantee-all-funcs-one-use
func.func @main() { // REFUSED: no-user
  func.call @outer() : () -> ()
  func.call @outer() : () -> () // APPLIED: copied
  "tf.Dataset"() {nested = [{f = @leaf}]} : () -> ()
  return
}
func.func @outer() {
  func.call @leaf() : () -> () // APPLIED: copied
  return
}
func.func @leaf() {
  return
}
func.func @outer_0() {
  return
}
