// RUN: tf-extract-outside-compilation
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
  func.func @straight(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
    %stray = "tf.Neg"(%x) {_xla_outside_compilation = "host"} : (tensor<4xf32>) -> tensor<4xf32> // APPLIED: mark-dropped
    %results:2 = "tf_device.cluster"() ({ // APPLIED: split
      %y = "tf.Relu"(%stray) : (tensor<4xf32>) -> tensor<4xf32>
      %first = "tf.Exp"(%y) {_xla_outside_compilation = "host", device = "/device:TPU:0"} : (tensor<4xf32>) -> tensor<4xf32> // APPLIED: channel-opened
      %z = "tf.Tanh"(%first) : (tensor<4xf32>) -> tensor<4xf32>
      %second = "tf.Zeta"(%y, %first) {_xla_outside_compilation = "host"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> // APPLIED: already-received // REFUSED: no-exchange
      tf_device.return %z, %second : tensor<4xf32>, tensor<4xf32>
    }) {num_cores_per_replica = 1, topology = "", device_assignment = []} : () -> (tensor<4xf32>, tensor<4xf32>)
    return %results#0, %results#1 : tensor<4xf32>, tensor<4xf32>
  }

  func.func @dynamic_shapes(%x: tensor<?xf32>) {
    tf_device.replicate([%x, %x] as %own: tensor<?xf32>) {n = 2 : i32} {
      %result = "tf_device.cluster"() ({
        %y = "tf.Relu"(%own) : (tensor<?xf32>) -> tensor<?xf32>
        %first = "tf.Exp"(%y) {_xla_outside_compilation = "host"} : (tensor<?xf32>) -> tensor<?xf32> // REFUSED: shape-unsettled
        %second = "tf.Zeta"(%first, %own) {_xla_outside_compilation = "host"} : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32> // APPLIED: channel-opened
        %z = "tf.Tanh"(%second) : (tensor<?xf32>) -> tensor<?xf32>
        tf_device.return %z : tensor<?xf32>
      }) {num_cores_per_replica = 2} : () -> tensor<?xf32>
      tf_device.return
    }
    return
  }

  func.func @loop(%start: tensor<f32>, %limit: tensor<f32>) -> tensor<f32> {
    %result = "tf_device.cluster"() ({
      %end = "tf.WhileRegion"(%start) ({ // APPLIED: loop-mirrored moved-to-twin
      ^bb0(%now: tensor<f32>):
        %more = "tf.Less"(%now, %limit) : (tensor<f32>, tensor<f32>) -> tensor<i1>
        "tf.Yield"(%more) : (tensor<i1>) -> ()
      }, {
      ^bb0(%now: tensor<f32>):
        %is_odd = "tf.IsNan"(%now) : (tensor<f32>) -> tensor<i1>
        %next = "tf.IfRegion"(%is_odd) ({ // APPLIED: branch-mirrored
          %fixed = "tf.Exp"(%now) {_xla_outside_compilation = "host"} : (tensor<f32>) -> tensor<f32> // APPLIED: channel-opened
          "tf.Yield"(%fixed) : (tensor<f32>) -> ()
        }, {
          "tf.Yield"(%now) : (tensor<f32>) -> ()
        }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
        "tf.Yield"(%next) : (tensor<f32>) -> ()
      }) {is_stateless = true} : (tensor<f32>) -> tensor<f32>
      tf_device.return %end : tensor<f32>
    }) {num_cores_per_replica = 1, topology = "", device_assignment = []} : () -> tensor<f32>
    return %result : tensor<f32>
  }
}
