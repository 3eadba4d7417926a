// RUN: tf-embedding-program-key
func.func @step() {
  %blank = "tf.Const"() {value = dense<""> : tensor<3x!tf_type.string>} : () -> tensor<3x!tf_type.string>
  "tf.SplitBatch"(%blank) {mini_batch_splits = ""} : (tensor<3x!tf_type.string>) -> () // ERROR: find a program key
  return
}
