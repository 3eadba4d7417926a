// RUN: tf-hoist-loop-invariant
!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @variables(%x: tensor<f32>) {
  %v_fixed = "tf.VarHandleOp"() {shared_name = "fixed"} : () -> !var
  %v_first = "tf.VarHandleOp"() {shared_name = "changed"} : () -> !var
  %v_second = "tf.VarHandleOp"() {shared_name = "changed"} : () -> !var
  %v_copy = "tf.Opaque"() : () -> !var
  "tf.WhileRegion"() ({
    %go = "tf.Const"() {value = dense<true> : tensor<i1>} : () -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
    %a = "tf.ReadVariableOp"(%v_fixed) : (!var) -> tensor<f32> // APPLIED: hoisted-read
    %b = "tf.Mul"(%a, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32> // APPLIED: hoisted
    %c = "tf.ReadVariableOp"(%v_first) : (!var) -> tensor<f32> // REFUSED: variable-written
    %d = "tf.ReadVariableOp"(%v_copy) : (!var) -> tensor<f32> // REFUSED: unknown-variable
    %e = "tf.Mul"(%c, %d) : (tensor<f32>, tensor<f32>) -> tensor<f32> // REFUSED: varies
    %f = "tf.AccumulateNV2"(%x) : (tensor<f32>) -> tensor<f32> // REFUSED: may-trap
    "tf.AssignVariableOp"(%v_second, %e) : (!var, tensor<f32>) -> () // REFUSED: effects
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : () -> ()
  return
}
func.func @takes_a_handle(%x: tensor<f32>, %v_any: !var) {
  "tf.WhileRegion"() ({ // REFUSED: resource-argument
    %go = "tf.Const"() {value = dense<true> : tensor<i1>} : () -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
    %a = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : () -> ()
  return
}
