// title: Host ops leave at both ends of a cluster
// pipeline: tf-extract-head-tail-outside-compilation
// about: Decoding can run before the cluster and formatting after it. The host op in the middle has device ops on both sides.
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
  func.func @step(%line: tensor<!tf_type.string>) -> tensor<!tf_type.string> {
    %result = "tf_device.cluster"() ({
      %x = "tf.DecodeRaw"(%line) {_xla_outside_compilation = "host"} : (tensor<!tf_type.string>) -> tensor<4xf32>
      %y = "tf.Relu"(%x) : (tensor<4xf32>) -> tensor<4xf32>
      %gamma = "tf.Digamma"(%y) {_xla_outside_compilation = "host"} : (tensor<4xf32>) -> tensor<4xf32>
      %loss = "tf.L2Loss"(%gamma) : (tensor<4xf32>) -> tensor<f32>
      %text = "tf.AsString"(%loss) {_xla_outside_compilation = "host"} : (tensor<f32>) -> tensor<!tf_type.string>
      tf_device.return %text : tensor<!tf_type.string>
    }) {num_cores_per_replica = 1, topology = "", device_assignment = []} : () -> tensor<!tf_type.string>
    return %result : tensor<!tf_type.string>
  }
}
