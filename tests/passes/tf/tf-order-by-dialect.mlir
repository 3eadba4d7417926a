// RUN: tf-order-by-dialect
!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @values(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %a = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  %b = mhlo.add %a, %x : tensor<f32>
  %c = "tf.Abs"(%a) : (tensor<f32>) -> tensor<f32> // APPLIED: joined-dialect
  %d = "tf.Exp"(%b) : (tensor<f32>) -> tensor<f32> // REFUSED: needs-value
  return %c, %d : tensor<f32>, tensor<f32>
}
func.func @effects(%x: tensor<f32>, %v_a: !var, %v_b: !var) -> (tensor<f32>) {
  "tf.AssignVariableOp"(%v_a, %x) : (!var, tensor<f32>) -> ()
  "other.anything"() : () -> ()
  %a = "tf.ReadVariableOp"(%v_b) : (!var) -> tensor<f32> // REFUSED: effect-order
  return %a : tensor<f32>
}
func.func @distinct_variables(%x: tensor<f32>, %v_a: !var, %v_b: !var) -> (tensor<f32>, tensor<f32>) {
  %a = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  %b = mhlo.add %a, %x : tensor<f32>
  "tf.AssignVariableOp"(%v_a, %b) : (!var, tensor<f32>) -> ()
  %c = "tf.ReadVariableOp"(%v_a) : (!var) -> tensor<f32>
  %d = "tf.ReadVariableOp"(%v_b) : (!var) -> tensor<f32> // APPLIED: joined-dialect
  return %c, %d : tensor<f32>, tensor<f32>
}
