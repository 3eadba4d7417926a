// RUN: tf-hoist-loop-invariant
func.func @every_obstacle(%handle: tensor<!tf_type.resource>, %go: tensor<i1>, %x: tensor<f32>) {
  %outside = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32> // WHY-NOT: never-looked-at
  %last = "tf.WhileRegion"(%outside) ({ // WHY-NOT: resource-argument
  ^bb0(%now: tensor<f32>):
    %unused = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32> // WHY-NOT: resource-argument in-condition
    "tf.Yield"(%go) : (tensor<i1>) -> () // WHY-NOT: terminator
  }, {
  ^bb0(%now: tensor<f32>):
    %next = "mine.step"(%now) : (tensor<f32>) -> tensor<f32> // WHY-NOT: resource-argument effects varies
    "tf.Yield"(%next) : (tensor<f32>) -> ()
  }) {is_stateless = false} : (tensor<f32>) -> tensor<f32>
  return
}
