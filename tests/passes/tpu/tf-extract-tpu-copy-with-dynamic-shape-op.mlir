// RUN: tf-extract-tpu-copy-with-dynamic-shape-op
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
  func.func @step(%raw: tensor<64xi64>, %size: tensor<i32>) -> (tensor<64xi32>, tensor<64xi32>) {
    %results:2 = "tf_device.launch"() ({
      %ids = "tf.Cast"(%raw) : (tensor<64xi64>) -> tensor<64xi32>
      %copy = "tf.TPUCopyWithDynamicShape"(%ids, %size) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<64xi32>, tensor<i32>) -> tensor<64xi32> // APPLIED: left-host-launch launched-on-tpu
      %other = "tf.TPUCopyWithDynamicShape"(%ids, %size) {operandSegmentSizes = array<i32: 1, 1>} : (tensor<64xi32>, tensor<i32>) -> tensor<64xi32> // REFUSED: used-on-host
      %negated = "tf.Neg"(%other) : (tensor<64xi32>) -> tensor<64xi32>
      tf_device.return %copy, %negated : tensor<64xi32>, tensor<64xi32>
    }) {device = "/job:w/replica:0/task:0/device:CPU:0"} : () -> (tensor<64xi32>, tensor<64xi32>)
    return %results#0, %results#1 : tensor<64xi32>, tensor<64xi32>
  }
}
