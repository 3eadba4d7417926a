// RUN: tf-tpu-merge-variables-with-execute
func.func @step(%weights: tensor<!tf_type.resource<tensor<4xf32>>> {tf.device = "/device:TPU:0"}, %table: tensor<!tf_type.resource<tensor<4xf32>>> {tf.device = "/device:CPU:0"}, %key: tensor<3x!tf_type.string>) -> tensor<4xf32> {
  %w = "tf.ReadVariableOp"(%weights) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32> // APPLIED: read-merged
  %t = "tf.ReadVariableOp"(%table) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32> // REFUSED: other-device
  %results:2 = "tf_device.launch"() ({
    %out:2 = "tf.TPUExecute"(%w, %t, %key) : (tensor<4xf32>, tensor<4xf32>, tensor<3x!tf_type.string>) -> (tensor<4xf32>, tensor<4xf32>) // APPLIED: merged
    tf_device.return %out#0, %out#1 : tensor<4xf32>, tensor<4xf32>
  }) {device = "/device:TPU:0"} : () -> (tensor<4xf32>, tensor<4xf32>)
  "tf.AssignVariableOp"(%weights, %results#0) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> ()
  return %results#1 : tensor<4xf32>
}

func.func @interference(%a: tensor<!tf_type.resource<tensor<4xf32>>> {tf.device = "/device:TPU:0"}, %b: tensor<!tf_type.resource<tensor<4xf32>>> {tf.device = "/device:TPU:0"}, %key: tensor<3x!tf_type.string>) -> tensor<4xf32> {
  %old = "tf.ReadVariableOp"(%a) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32> // REFUSED: access-between
  %w = "tf.ReadVariableOp"(%b) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32> // APPLIED: read-merged
  "tf.AssignAddVariableOp"(%a, %old) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> ()
  %results:2 = "tf_device.launch"() ({
    %out:2 = "tf.TPUExecute"(%old, %w, %key) : (tensor<4xf32>, tensor<4xf32>, tensor<3x!tf_type.string>) -> (tensor<4xf32>, tensor<4xf32>)
    tf_device.return %out#0, %out#1 : tensor<4xf32>, tensor<4xf32>
  }) {device = "/device:TPU:0"} : () -> (tensor<4xf32>, tensor<4xf32>)
  %seen = "tf.ReadVariableOp"(%b) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32>
  "tf.AssignVariableOp"(%a, %results#0) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> () // REFUSED: not-read
  "tf.AssignVariableOp"(%b, %results#1) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> () // REFUSED: access-between
  return %seen : tensor<4xf32>
}

func.func @two_cores(%a: tensor<!tf_type.resource<tensor<4xf32>>>, %b: tensor<!tf_type.resource<tensor<4xf32>>>, %key: tensor<3x!tf_type.string>) {
  %shared = "tf.ReadVariableOp"(%a) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32> // REFUSED: other-block
  %copies:2 = tf_device.replicate([%a, %b] as %left: tensor<!tf_type.resource<tensor<4xf32>>>, [%b, %a] as %right: tensor<!tf_type.resource<tensor<4xf32>>>) {n = 2 : i32} {
    %l = "tf.ReadVariableOp"(%left) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32> // APPLIED: read-merged
    %r = "tf.ReadVariableOp"(%right) : (tensor<!tf_type.resource<tensor<4xf32>>>) -> tensor<4xf32> // APPLIED: read-merged
    %results:3 = "tf_device.parallel_execute"() ({
      %first:2 = "tf_device.launch"() ({
        %out:2 = "tf.TPUExecute"(%l, %shared, %key) : (tensor<4xf32>, tensor<4xf32>, tensor<3x!tf_type.string>) -> (tensor<4xf32>, tensor<4xf32>)
        tf_device.return %out#0, %out#1 : tensor<4xf32>, tensor<4xf32>
      }) {device = "CORE_0"} : () -> (tensor<4xf32>, tensor<4xf32>)
      tf_device.return %first#0, %first#1 : tensor<4xf32>, tensor<4xf32>
    }, {
      %second = "tf_device.launch"() ({
        %out = "tf.TPUExecute"(%r, %key) : (tensor<4xf32>, tensor<3x!tf_type.string>) -> tensor<4xf32>
        tf_device.return %out : tensor<4xf32>
      }) {device = "CORE_1"} : () -> tensor<4xf32>
      tf_device.return %second : tensor<4xf32>
    }) : () -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>)
    "tf.AssignVariableOp"(%left, %results#0) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> ()
    "tf.AssignVariableOp"(%right, %results#2) : (tensor<!tf_type.resource<tensor<4xf32>>>, tensor<4xf32>) -> ()
    tf_device.return %results#1 : tensor<4xf32>
  }
  return
}
