// RUN: tfl-legalize-hashtables-tf
!table = tensor<!tf_type.resource>
func.func @all_or_none() -> !table {
  %fit = "tf.HashTableV2"() {key_dtype = i64, shared_name = "a", value_dtype = !tf_type.string} : () -> !table // REFUSED: other-table
  %floats = "tf.HashTableV2"() {key_dtype = i64, shared_name = "b", value_dtype = f32} : () -> !table // REFUSED: table-types
  %returned = "tf.HashTableV2"() {key_dtype = i64, shared_name = "c", value_dtype = !tf_type.string} : () -> !table // REFUSED: table-user
  return %returned : !table
}
