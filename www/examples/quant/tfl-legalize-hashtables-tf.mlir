// title: Turn hash tables into TFLite's
// pipeline: tfl-legalize-hashtables-tf
// about: The vocabulary is converted with its accesses. A table that comes in as an argument is not.
!table = tensor<!tf_type.resource>
func.func @word_ids(%words: tensor<2x!tf_type.string>, %other: !table) -> (tensor<2xi64>, tensor<i64>) {
  %keys = "tf.Const"() {value = dense<["red", "green", "blue"]> : tensor<3x!tf_type.string>} : () -> tensor<3x!tf_type.string>
  %ids = "tf.Const"() {value = dense<[1, 2, 3]> : tensor<3xi64>} : () -> tensor<3xi64>
  %missing = "tf.Const"() {value = dense<0> : tensor<i64>} : () -> tensor<i64>
  %colours = "tf.HashTableV2"() {key_dtype = !tf_type.string, shared_name = "colours", value_dtype = i64} : () -> !table
  "tf.LookupTableImportV2"(%colours, %keys, %ids) : (!table, tensor<3x!tf_type.string>, tensor<3xi64>) -> ()
  %found = "tf.LookupTableFindV2"(%colours, %words, %missing) : (!table, tensor<2x!tf_type.string>, tensor<i64>) -> tensor<2xi64>
  %size = "tf.LookupTableSizeV2"(%other) : (!table) -> tensor<i64>
  return %found, %size : tensor<2xi64>, tensor<i64>
}
