// title: A replicated training step, from marks to host and device
// pipeline: tf-tpu-cluster-formation, tf-tpu-host-computation-expansion, tf-extract-head-tail-outside-compilation, tf-extract-outside-compilation
// about: Marked ops become a cluster in two replicas. Parsing leaves at its head and logging at its tail; a check in the middle talks to the device over a channel.
module attributes {tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
  func.func @train(%line0: tensor<!tf_type.string>, %line1: tensor<!tf_type.string>, %weights0: tensor<!tf_type.resource<tensor<4xf32>>>, %weights1: tensor<!tf_type.resource<tensor<4xf32>>>, %target: tensor<4xf32>) -> (tensor<f32>, tensor<f32>) {
    "tf.TPUReplicateMetadata"() {_replication_info = "step", _xla_compile_device_type = "TPU", num_replicas = 2, num_cores_per_replica = 1, topology = "", device_assignment = []} : () -> ()
    %line = "tf.TPUReplicatedInput"(%line0, %line1) : (tensor<!tf_type.string>, tensor<!tf_type.string>) -> tensor<!tf_type.string>
    %weights = "tf.TPUReplicatedInput"(%weights0, %weights1) {is_mirrored_variable = true} : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<!tf_type.resource<tensor<4xf32>>>
    %rate = "tf.Const"() {value = dense<0.01> : tensor<f32>} : () -> tensor<f32>
    %text = "tf.Identity"(%line) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<!tf_type.string>) -> tensor<!tf_type.string>
    %x = "tf.DecodeRaw"(%text) {_replication_info = "step", _xla_compile_device_type = "TPU", _xla_outside_compilation = "host"} : (tensor<!tf_type.string>) -> tensor<4xf32>
    %w = "tf.ReadVariableOp"(%weights) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32>
    %guess = "tf.Mul"(%w, %x) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    %error = "tf.Sub"(%guess, %target) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    %checked = "tf.CheckNumerics"(%error) {_replication_info = "step", _xla_compile_device_type = "TPU", _xla_outside_compilation = "host", message = "error"} : (tensor<4xf32>) -> tensor<4xf32>
    %gradient = "tf.Mul"(%checked, %x) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    "tf.ResourceApplyGradientDescent"(%weights, %rate, %gradient) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<f32>, tensor<4xf32>) -> ()
    %loss = "tf.L2Loss"(%checked) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<4xf32>) -> tensor<f32>
    %report = "tf.AsString"(%loss) {_replication_info = "step", _xla_compile_device_type = "TPU", _xla_outside_compilation = "host"} : (tensor<f32>) -> tensor<!tf_type.string>
    "tf.PrintV2"(%report) {_replication_info = "step", _xla_compile_device_type = "TPU", _xla_outside_compilation = "host"} : (tensor<!tf_type.string>) -> ()
    %losses:2 = "tf.TPUReplicatedOutput"(%loss) : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
    return %losses#0, %losses#1 : tensor<f32>, tensor<f32>
  }
}
