// RUN: tf-extract-head-tail-outside-compilation
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
  func.func @step(%x: tensor<4xf32>) {
    "tf_device.cluster"() ({ // ERROR: failed to parse the 'topology'
      %y = "tf.Exp"(%x) {_xla_outside_compilation = "host"} : (tensor<4xf32>) -> tensor<4xf32>
      tf_device.return
    }) {topology = "\0A\09", device_assignment = [0, 0, 0, 0]} : () -> ()
    return
  }
}
