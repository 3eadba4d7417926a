// title: A batch is copied in the layout that the program wants
// pipeline: tf-tpu-dynamic-layout-pass
// about: The batch comes from an iterator on the CPU, and the bias does not. Select the compile op to see its metadata decoded.
func.func @step(%iterator: tensor<!tf_type.resource> {tf.device = "/device:CPU:0"}, %bias: tensor<4xf32>) -> tensor<4xf32> {
  %compiled:2 = "tf_device.launch"() ({
    %status, %program = "tf._TPUCompileMlir"() {metadata = "\0A\14\08\01\12\04\12\02\08\04\18\01\22\08\08\01\1A\01\01\22\01\00\0A\14\08\01\12\04\12\02\08\04\18\01\22\08\08\01\1A\01\01\22\01\00\18\01 \01"} : () -> (tensor<!tf_type.string>, tensor<3x!tf_type.string>)
    tf_device.return %status, %program : tensor<!tf_type.string>, tensor<3x!tf_type.string>
  }) {device = "/device:CPU:0"} : () -> (tensor<!tf_type.string>, tensor<3x!tf_type.string>)
  %batch = "tf.IteratorGetNext"(%iterator) : (tensor<!tf_type.resource>) -> tensor<4xf32>
  %result = "tf_device.launch"() ({
    %out = "tf.TPUExecute"(%batch, %bias, %compiled#1) : (tensor<4xf32>, tensor<4xf32>, tensor<3x!tf_type.string>) -> tensor<4xf32>
    tf_device.return %out : tensor<4xf32>
  }) {device = "/device:TPU:0"} : () -> tensor<4xf32>
  return %result : tensor<4xf32>
}
