// RUN: tf-extract-outside-compilation
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
  func.func @step(%x: tensor<8xf32>) -> tensor<8xf32> {
    %result = "tf_device.cluster"() ({ // APPLIED: copied-for-core
      %rows = "tf.XlaSharding"(%x) {_XlaSharding = "\08\03\1A\01\02\22\02\00\01"} : (tensor<8xf32>) -> tensor<8xf32>
      %y = "tf.Exp"(%rows) {_xla_map_outside_compilation = true, _xla_outside_compilation = "host"} : (tensor<8xf32>) -> tensor<8xf32> // APPLIED: channel-opened
      %z = "tf.Tanh"(%y) : (tensor<8xf32>) -> tensor<8xf32>
      tf_device.return %z : tensor<8xf32>
    }) {num_cores_per_replica = 2, topology = "\0A\04\01\01\01\02\10\01\18\02\22\08\00\00\00\00\00\00\00\01", device_assignment = [0, 0, 0, 0, 0, 0, 0, 1]} : () -> tensor<8xf32>
    return %result : tensor<8xf32>
  }
}
