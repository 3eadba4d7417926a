// title: Host and device run side by side
// pipeline: tf-extract-outside-compilation
// about: A host op in a branch gets a twin branch on the host, and channels for its predicate and its input. The greeting needs no channel.
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
  func.func @step(%x: tensor<4xf32>, %limit: tensor<f32>, %greeting: tensor<!tf_type.string>) -> tensor<f32> {
    %result = "tf_device.cluster"() ({
      "tf.PrintV2"(%greeting) {_xla_outside_compilation = "host"} : (tensor<!tf_type.string>) -> ()
      %loss = "tf.L2Loss"(%x) : (tensor<4xf32>) -> tensor<f32>
      %is_high = "tf.Greater"(%loss, %limit) : (tensor<f32>, tensor<f32>) -> tensor<i1>
      "tf.IfRegion"(%is_high) ({
        %text = "tf.AsString"(%loss) {_xla_outside_compilation = "host"} : (tensor<f32>) -> tensor<!tf_type.string>
        "tf.PrintV2"(%text) {_xla_outside_compilation = "host"} : (tensor<!tf_type.string>) -> ()
        "tf.Yield"() : () -> ()
      }, {
        "tf.Yield"() : () -> ()
      }) {is_stateless = false} : (tensor<i1>) -> ()
      tf_device.return %loss : tensor<f32>
    }) {num_cores_per_replica = 1, topology = "", device_assignment = []} : () -> tensor<f32>
    return %result : tensor<f32>
  }
}
