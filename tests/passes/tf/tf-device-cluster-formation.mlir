// RUN: tf-device-cluster-formation
!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @users_sink(%x: tensor<f32>) -> (tensor<f32>) {
  %a = "tf.Neg"(%x) {device = "gpu"} : (tensor<f32>) -> tensor<f32> // APPLIED: launched
  %early = "tf.Abs"(%a) : (tensor<f32>) -> tensor<f32> // REFUSED: no-device
  %b = "tf.Exp"(%a) {device = "gpu"} : (tensor<f32>) -> tensor<f32>
  %c = "tf.Mul"(%b, %early) {device = "gpu"} : (tensor<f32>, tensor<f32>) -> tensor<f32> // REFUSED: dependence-cycle // APPLIED: launched-alone
  return %c : tensor<f32>
}
func.func @effects(%x: tensor<f32>, %v_a: !var) -> (tensor<f32>, tensor<f32>) {
  %a = "tf.ReadVariableOp"(%v_a) {device = "gpu"} : (!var) -> tensor<f32>
  "tf.AssignVariableOp"(%v_a, %x) : (!var, tensor<f32>) -> ()
  %b = "tf.ReadVariableOp"(%v_a) {device = "gpu"} : (!var) -> tensor<f32> // REFUSED: effect-between
  return %a, %b : tensor<f32>, tensor<f32>
}
func.func @two_devices(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %a = "tf.Neg"(%x) {device = "gpu"} : (tensor<f32>) -> tensor<f32>
  %b = "tf.Abs"(%x) {device = "cpu"} : (tensor<f32>) -> tensor<f32>
  %c = "tf.Exp"(%a) {device = "cpu"} : (tensor<f32>) -> tensor<f32>
  %d = "tf.Log"(%b) {device = "gpu"} : (tensor<f32>) -> tensor<f32> // REFUSED: launch-cycle
  return %c, %d : tensor<f32>, tensor<f32>
}
func.func @launch_sinks_behind_another(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
  %a = "tf.Neg"(%x) {device = "gpu"} : (tensor<f32>) -> tensor<f32>
  %b = "tf.Abs"(%a) {device = "cpu"} : (tensor<f32>) -> tensor<f32>
  %c = "tf.Exp"(%x) {device = "cpu"} : (tensor<f32>) -> tensor<f32>
  %d = "tf.Log"(%x) {device = "gpu"} : (tensor<f32>) -> tensor<f32>
  return %b, %c, %d : tensor<f32>, tensor<f32>, tensor<f32>
}
func.func @cycle_by_way_of_an_op_without_device(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %a = "tf.Neg"(%x) {device = "cpu"} : (tensor<f32>) -> tensor<f32>
  %b = "tf.Abs"(%a) {device = "gpu"} : (tensor<f32>) -> tensor<f32>
  %c = "tf.Exp"(%x) {device = "gpu"} : (tensor<f32>) -> tensor<f32>
  %d = "tf.Log"(%c) : (tensor<f32>) -> tensor<f32>
  %e = "tf.Sin"(%d) {device = "cpu"} : (tensor<f32>) -> tensor<f32> // REFUSED: launch-cycle
  return %b, %e : tensor<f32>, tensor<f32>
}
