// RUN: tf-guarantee-all-funcs-one-use
module { // ERROR: recursive call graph
func.func @ping() {
  "tf.Dataset"() {f = @pong} : () -> ()
  return
}
func.func @pong() {
  func.call @ping() : () -> ()
  return
}
}
