// RUN: tf-extract-head-tail-outside-compilation
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
  func.func @step(%x: tensor<4xf32>) {
    "tf_device.cluster"() ({ // ERROR: outside of the mesh shape
      %y = "tf.Exp"(%x) {_xla_outside_compilation = "host"} : (tensor<4xf32>) -> tensor<4xf32>
      tf_device.return
    }) {topology = "\0A\04\01\01\01\02\10\01\18\02\22\08\00\00\00\00\00\00\00\01", device_assignment = [0, 0, 0, 2]} : () -> ()
    return
  }
}
