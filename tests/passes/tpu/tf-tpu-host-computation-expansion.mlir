// RUN: tf-tpu-host-computation-expansion
func.func @step(%ids: tensor<4xi32>, %x: tensor<4xf32>) -> tensor<4xf32> {
  %result = "tf_device.cluster"() ({
    %wide = "tf.Cast"(%ids) : (tensor<4xi32>) -> tensor<4xf32> // APPLIED: marked-for-host
    %copy = "tf.Identity"(%x) : (tensor<4xf32>) -> tensor<4xf32> // REFUSED: device-user
    %zeta = "tf.Zeta"(%wide, %copy) {_xla_outside_compilation = "host"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    %sum = "tf.AddV2"(%zeta, %copy) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    tf_device.return %sum : tensor<4xf32>
  }) : () -> tensor<4xf32>
  return %result : tensor<4xf32>
}

func.func @chain(%x: tensor<4xf32>) {
  "tf_device.cluster"() ({
    %first = "tf.Identity"(%x) : (tensor<4xf32>) -> tensor<4xf32> // APPLIED: marked-for-host
    %second = "tf.Identity"(%first) : (tensor<4xf32>) -> tensor<4xf32> // APPLIED: marked-for-host
    %idle = "tf.Identity"(%x) : (tensor<4xf32>) -> tensor<4xf32> // REFUSED: unused
    %device = "tf.Relu"(%x) : (tensor<4xf32>) -> tensor<4xf32>
    %late = "tf.Identity"(%device) : (tensor<4xf32>) -> tensor<4xf32> // REFUSED: not-at-head
    %zeta = "tf.Zeta"(%second, %late) {_xla_outside_compilation = "host"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    tf_device.return
  }) : () -> ()
  return
}
