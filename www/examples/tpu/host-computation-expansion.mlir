// title: A cast follows its host op
// pipeline: tf-tpu-host-computation-expansion
// about: Only the host uses the first cast, so it is marked too. The device also needs the identity.
func.func @step(%ids: tensor<4xi32>, %x: tensor<4xf32>) -> tensor<4xf32> {
  %result = "tf_device.cluster"() ({
    %wide = "tf.Cast"(%ids) : (tensor<4xi32>) -> tensor<4xf32>
    %copy = "tf.Identity"(%x) : (tensor<4xf32>) -> tensor<4xf32>
    %zeta = "tf.Zeta"(%wide, %copy) {_xla_outside_compilation = "host"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    %sum = "tf.AddV2"(%zeta, %copy) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    tf_device.return %sum : tensor<4xf32>
  }) : () -> tensor<4xf32>
  return %result : tensor<4xf32>
}
