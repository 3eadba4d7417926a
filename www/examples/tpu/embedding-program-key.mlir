// title: Preprocessing waits for the program key
// pipeline: tf-embedding-program-key
// about: The split needs the key of a program that is compiled later, so it moves behind the compile op. In the second function nothing is compiled.
func.func @step(%raw: tensor<64xi64>) -> tensor<64xi32> {
  %result = "tf_device.launch"() ({
    %blank = "tf.Const"() {value = dense<""> : tensor<3x!tf_type.string>} : () -> tensor<3x!tf_type.string>
    %ids = "tf.Cast"(%raw) : (tensor<64xi64>) -> tensor<64xi32>
    %splits = "tf.SplitBatch"(%blank, %ids) {mini_batch_splits = ""} : (tensor<3x!tf_type.string>, tensor<64xi32>) -> tensor<64xi32>
    %rows = "tf.BatchToRows"(%blank, %splits) {mini_batch_in_csr = ""} : (tensor<3x!tf_type.string>, tensor<64xi32>) -> tensor<64xi32>
    tf_device.return %rows : tensor<64xi32>
  }) {device = "/device:CPU:0"} : () -> tensor<64xi32>
  %compiled:2 = "tf_device.launch"() ({
    %status, %program = "tf._TPUCompileMlir"() {metadata = ""} : () -> (tensor<!tf_type.string>, tensor<3x!tf_type.string>)
    tf_device.return %status, %program : tensor<!tf_type.string>, tensor<3x!tf_type.string>
  }) {device = "/device:CPU:0"} : () -> (tensor<!tf_type.string>, tensor<3x!tf_type.string>)
  return %result : tensor<64xi32>
}

func.func @given(%key: tensor<3x!tf_type.string>, %ids: tensor<64xi32>) -> tensor<64xi32> {
  %rows = "tf.BatchToRows"(%key, %ids) {mini_batch_in_csr = ""} : (tensor<3x!tf_type.string>, tensor<64xi32>) -> tensor<64xi32>
  return %rows : tensor<64xi32>
}
