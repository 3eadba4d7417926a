// RUN: cluster-ops-by-policy{oplist=tf.Neg,tf.Mul,tf.Print min-cluster-size=2}
func.func @early_user(%x: tensor<f32>) -> (tensor<f32>) {
  %a = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  %b = "tf.Neg"(%a) : (tensor<f32>) -> tensor<f32> // APPLIED: clustered // REFUSED: early-user
  %c = "tf.Abs"(%b) : (tensor<f32>) -> tensor<f32> // REFUSED: not-listed
  %d = "tf.Mul"(%b, %c) : (tensor<f32>, tensor<f32>) -> tensor<f32> // REFUSED: too-small
  %e = "tf.Print"(%d) : (tensor<f32>) -> tensor<f32> // REFUSED: effects
  return %e : tensor<f32>
}
func.func @shared_argument(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
  %a = "tf.Neg"(%x) {device = "gpu"} : (tensor<f32>) -> tensor<f32>
  %b = "tf.Neg"(%x) {device = "cpu"} : (tensor<f32>) -> tensor<f32> // REFUSED: other-device
  %c = "tf.Mul"(%x, %b) {device = "gpu"} : (tensor<f32>, tensor<f32>) -> tensor<f32> // APPLIED: clustered
  return %a, %b, %c : tensor<f32>, tensor<f32>, tensor<f32>
}
func.func @user_in_a_region(%x: tensor<f32>) -> (tensor<f32>) {
  %a = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32> // REFUSED: early-user
  "other.region"() ({
    "other.use"(%a) : (tensor<f32>) -> ()
  }) : () -> ()
  %b = "tf.Neg"(%a) : (tensor<f32>) -> tensor<f32>
  return %b : tensor<f32>
}
