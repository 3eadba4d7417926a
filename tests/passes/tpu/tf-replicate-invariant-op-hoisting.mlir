// RUN: tf-replicate-invariant-op-hoisting
func.func @step(%x0: tensor<?xf32>, %x1: tensor<?xf32>, %gain: tensor<f32>) {
  %results:4 = tf_device.replicate([%x0, %x1] as %x: tensor<?xf32>) {n = 2 : i32} {
    %shape = "tf.Shape"(%x) : (tensor<?xf32>) -> tensor<1xi32> // APPLIED: first-replica-shape hoisted
    %scale = "tf.Sqrt"(%gain) : (tensor<f32>) -> tensor<f32> // APPLIED: hoisted
    %y = "tf.Mul"(%x, %scale) : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32> // REFUSED: varies
    tf_device.return %y, %shape : tensor<?xf32>, tensor<1xi32>
  }
  return
}

func.func @devices(%x: tensor<4xf32>, %var: tensor<!tf_type.resource<tensor<4xf32>>>) {
  tf_device.replicate([%x, %x] as %own: tensor<4xf32>, %var as %packed: tensor<!tf_type.resource<tensor<4xf32>>>) {devices = {CORE = ["/device:TPU:0", "/device:TPU:1"]}, n = 2 : i32} {
    %w = "tf.ReadVariableOp"(%packed) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32> // REFUSED: varies
    %size = "tf.Shape"(%w) : (tensor<4xf32>) -> tensor<1xi32> // APPLIED: variable-shape hoisted
    %ordinal = "tf._TPUDeviceOrdinalPlaceholder"() {logical_core = 0} : () -> tensor<i64> // REFUSED: device-ordinal
    "tf_device.launch"() ({ // REFUSED: virtual-device
      %shape = "tf.Shape"(%own) : (tensor<4xf32>) -> tensor<1xi32> // REFUSED: virtual-device
      tf_device.return
    }) {device = "CORE"} : () -> ()
    tf_device.return
  }
  return
}
