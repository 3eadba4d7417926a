// RUN: tf-tpu-cluster-formation
func.func @bystanders(%x: tensor<4xf32>, %var: tensor<!tf_type.resource<tensor<4xf32>>>) -> (tensor<4xf32>, tensor<4xf32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "step", _xla_compile_device_type = "TPU", name = "m", num_replicas = 1} : () -> () // APPLIED: cluster-formed // REFUSED: one-replica
  %one = "tf.Const"() {_replication_info = "step", _xla_compile_device_type = "TPU", value = dense<1.0> : tensor<4xf32>} : () -> tensor<4xf32> // APPLIED: constant-scrubbed
  %in = "tf.TPUReplicatedInput"(%x) : (tensor<4xf32>) -> tensor<4xf32> // APPLIED: single-replica
  "tf.AssignVariableOp"(%var, %in) {_replication_info = "step", _xla_compile_device_type = "TPU", device = "/device:TPU_REPLICATED_CORE:0"} : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> ()
  %seen = "tf.ReadVariableOp"(%var) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32> // APPLIED: effect-moved-behind
  %twice = "tf.AddV2"(%seen, %seen) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> // APPLIED: user-moved-behind
  %stray = "tf.Neg"(%x) {_replication_info = "eval", _xla_compile_device_type = "TPU"} : (tensor<4xf32>) -> tensor<4xf32> // REFUSED: no-metadata
  %y = "tf.Mul"(%stray, %one) {_replication_info = "step", _xla_compile_device_type = "TPU", device = "/device:TPU:0"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %y, %twice : tensor<4xf32>, tensor<4xf32>
}

func.func @packed_inputs_go_last(%var: tensor<!tf_type.resource<tensor<4xf32>>>, %x0: tensor<4xf32>, %x1: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %out:2 = tf_executor.graph {
    %island:3 = tf_executor.island {
      "tf.TPUReplicateMetadata"() {_replication_info = "step", _xla_compile_device_type = "TPU", num_replicas = 2} : () -> () // APPLIED: replicated
      %v = "tf.TPUReplicatedInput"(%var) {is_mirrored_variable = true, is_packed = true} : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<!tf_type.resource<tensor<4xf32>>> // APPLIED: unused
      %x = "tf.TPUReplicatedInput"(%x0, %x1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
      %w = "tf.ReadVariableOp"(%v) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32>
      %y = "tf.Mul"(%w, %x) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
      %ys:2 = "tf.TPUReplicatedOutput"(%y) : (tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
      tf_executor.yield %ys#1, %w : tensor<4xf32>, tensor<4xf32>
    }
    tf_executor.fetch %island#0, %island#1 : tensor<4xf32>, tensor<4xf32>
  }
  return %out#0, %out#1 : tensor<4xf32>, tensor<4xf32>
}

func.func @partitioned(%a: tensor<4xf32>, %b: tensor<4xf32>, %c: tensor<4xf32>, %d: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "step", _xla_compile_device_type = "TPU", num_cores_per_replica = 2, num_replicas = 2} : () -> ()
  %top = "tf.TPUReplicatedInput"(%a, %b) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %bottom = "tf.TPUReplicatedInput"(%c, %d) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %x = "tf.TPUPartitionedInputV2"(%top, %bottom) {partition_dims = [2]} : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  %y = "tf.Relu"(%x) {_replication_info = "step", _xla_compile_device_type = "TPU"} : (tensor<8xf32>) -> tensor<8xf32>
  %ys:2 = "tf.TPUReplicatedOutput"(%y) : (tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>)
  %copy = "tf.Identity"(%ys#0) : (tensor<8xf32>) -> tensor<8xf32>
  %first:2 = "tf.TPUPartitionedOutputV2"(%copy) {_XlaSharding = "\08\03\1A\01\02\22\02\00\01", partition_dims = [2]} : (tensor<8xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  %second:2 = "tf.TPUPartitionedOutputV2"(%ys#1) {_XlaSharding = "\08\03\1A\01\02\22\02\00\01", partition_dims = [2]} : (tensor<8xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  return %first#0, %first#1, %second#0, %second#1 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}
