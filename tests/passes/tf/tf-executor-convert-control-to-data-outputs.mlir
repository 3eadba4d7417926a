// RUN: tf-executor-convert-control-to-data-outputs{composite-tpuexecute-side-effects}
!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%v_a: !var, %v_b: !var {tf._composite_device = "all"}, %x: tensor<f32>) {
  tf_executor.graph {
    %r:3, %done = tf_executor.island wraps "tf.While"(%v_a, %v_b, %x) {body = @body, cond = @cond, is_stateless = false} : (!var, !var, tensor<f32>) -> (!var, !var, tensor<f32>)
    tf_executor.fetch %done : !tf_executor.control
  }
  return
}
func.func private @body(%v_a: !var, %v_b: !var, %x: tensor<f32>) -> (!var, !var, tensor<f32>) { // APPLIED: chains-added
  %out:3 = tf_executor.graph {
    %a0 = tf_executor.island wraps "tf.AssignVariableOp"(%v_a, %x) {device = "tpu0"} : (!var, tensor<f32>) -> () // APPLIED: chained
    %a1 = tf_executor.island wraps "tf.AssignVariableOp"(%v_a, %x) {device = "tpu1"} : (!var, tensor<f32>) -> ()
    %b0 = tf_executor.island wraps "tf.AssignVariableOp"(%v_b, %x) {device = "tpu0"} : (!var, tensor<f32>) -> () // APPLIED: chained
    %b1 = tf_executor.island wraps "tf.AssignVariableOp"(%v_b, %x) {device = "tpu1"} : (!var, tensor<f32>) -> () // APPLIED: chained
    %all = tf_executor.island(%a1, %b0, %b1) wraps "tf.NoOp"() : () -> () // APPLIED: barrier-erased
    tf_executor.fetch %v_a, %v_b, %x, %all : !var, !var, tensor<f32>, !tf_executor.control // APPLIED: controls-dropped
  }
  return %out#0, %out#1, %out#2 : !var, !var, tensor<f32>
}
func.func private @cond(%v_a: !var, %v_b: !var, %x: tensor<f32>) -> tensor<f32> { // REFUSED: is-condition
  %out = tf_executor.graph {
    tf_executor.fetch %x : tensor<f32>
  }
  return %out : tensor<f32>
}
