// RUN: tf-extract-head-tail-outside-compilation
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
  func.func @values(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
    %results:3 = "tf_device.cluster"() ({ // APPLIED: head-launched tail-launched
      %first = "tf.Exp"(%x) {_xla_outside_compilation = "host"} : (tensor<4xf32>) -> tensor<4xf32> // APPLIED: head
      %y = "tf.Relu"(%first) : (tensor<4xf32>) -> tensor<4xf32>
      %middle = "tf.Digamma"(%y) {_xla_outside_compilation = "host"} : (tensor<4xf32>) -> tensor<4xf32> // REFUSED: needs-device-value feeds-device
      %z = "tf.Tanh"(%middle) : (tensor<4xf32>) -> tensor<4xf32>
      %last = "tf.Zeta"(%z, %first) {_xla_outside_compilation = "host"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> // APPLIED: tail
      %mapped = "tf.Neg"(%x) {_xla_map_outside_compilation = true, _xla_outside_compilation = "host"} : (tensor<4xf32>) -> tensor<4xf32> // REFUSED: mapped
      tf_device.return %last, %first, %y : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
    }) {num_cores_per_replica = 2, topology = "\0A\04\01\01\01\02\10\01\18\02\22\08\00\00\00\00\00\00\00\01", device_assignment = [0, 0, 0, 1, 0, 0, 0, 0]} : () -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>)
    return %results#0, %results#1, %results#2 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
  }

  func.func @effects(%x: tensor<4xf32>, %var: tensor<!tf_type.resource<tensor<4xf32>>>) {
    %copies:2 = tf_device.replicate([%x, %x] as %own: tensor<4xf32>) {n = 2 : i32} {
      %result = "tf_device.cluster"() ({ // APPLIED: results-forwarded
        %first = "tf.Exp"(%own) {_xla_outside_compilation = "host"} : (tensor<4xf32>) -> tensor<4xf32> // APPLIED: head
        "tf.AssignVariableOp"(%var, %first) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> ()
        %seen = "tf.ReadVariableOp"(%var) {_xla_outside_compilation = "host"} : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32> // REFUSED: ordered-after ordered-before
        "tf.AssignVariableOp"(%var, %own) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> ()
        tf_device.return %first : tensor<4xf32>
      }) : () -> tensor<4xf32>
      tf_device.return %result : tensor<4xf32>
    }
    return
  }
}
