// RUN: tf-merge-control-flow
!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @forwards_and_sinks(%x: tensor<f32>, %c: tensor<i1>, %other: tensor<i1>) {
  %out:3 = "tf_device.cluster"() ({
    %a = "tf.IfRegion"(%c) ({ // APPLIED: merged
      %p = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
      "tf.Yield"(%p) : (tensor<f32>) -> ()
    }, {
      "tf.Yield"(%x) : (tensor<f32>) -> ()
    }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
    %m = "tf.Abs"(%a) : (tensor<f32>) -> tensor<f32>
    %b = "tf.IfRegion"(%c) ({
      %q = "tf.Exp"(%a) : (tensor<f32>) -> tensor<f32>
      "tf.Yield"(%q) : (tensor<f32>) -> ()
    }, {
      "tf.Yield"(%a) : (tensor<f32>) -> ()
    }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
    %d = "tf.IfRegion"(%c) ({ // REFUSED: value-between
      "tf.Yield"(%m) : (tensor<f32>) -> ()
    }, {
      "tf.Yield"(%x) : (tensor<f32>) -> ()
    }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
    %e = "tf.IfRegion"(%other) ({ // REFUSED: only-if
      "tf.Yield"(%x) : (tensor<f32>) -> ()
    }, {
      "tf.Yield"(%x) : (tensor<f32>) -> ()
    }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
    tf_device.return %b, %d, %e : tensor<f32>, tensor<f32>, tensor<f32>
  }) : () -> (tensor<f32>, tensor<f32>, tensor<f32>)
  return
}
func.func @effects(%x: tensor<f32>, %c: tensor<i1>, %v_a: !var) {
  %out:3 = "tf_device.cluster"() ({
    %a = "tf.IfRegion"(%c) ({
      "tf.AssignVariableOp"(%v_a, %x) : (!var, tensor<f32>) -> ()
      "tf.Yield"(%x) : (tensor<f32>) -> ()
    }, {
      "tf.Yield"(%x) : (tensor<f32>) -> ()
    }) {is_stateless = false} : (tensor<i1>) -> tensor<f32>
    %m = "tf.ReadVariableOp"(%v_a) : (!var) -> tensor<f32>
    %b = "tf.IfRegion"(%c) ({ // REFUSED: effect-between
      "tf.AssignVariableOp"(%v_a, %x) : (!var, tensor<f32>) -> ()
      "tf.Yield"(%x) : (tensor<f32>) -> ()
    }, {
      "tf.Yield"(%x) : (tensor<f32>) -> ()
    }) {is_stateless = false} : (tensor<i1>) -> tensor<f32>
    tf_device.return %a, %b, %m : tensor<f32>, tensor<f32>, tensor<f32>
  }) : () -> (tensor<f32>, tensor<f32>, tensor<f32>)
  return
}
