// title: Testing a condition once
// pipeline: tf-merge-control-flow
// about: The first two ifs merge, and the op between them moves behind. The third needs that op, so it stays apart.
func.func @layer(%training: tensor<i1>, %x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %out:2 = "tf_device.cluster"() ({
    %first = "tf.IfRegion"(%training) ({
      %rounded = "tf.Round"(%x) : (tensor<f32>) -> tensor<f32>
      "tf.Yield"(%rounded) : (tensor<f32>) -> ()
    }, {
      "tf.Yield"(%x) : (tensor<f32>) -> ()
    }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
    %squashed = "tf.Tanh"(%first) : (tensor<f32>) -> tensor<f32>
    %second = "tf.IfRegion"(%training) ({
      %negated = "tf.Neg"(%first) : (tensor<f32>) -> tensor<f32>
      "tf.Yield"(%negated) : (tensor<f32>) -> ()
    }, {
      "tf.Yield"(%first) : (tensor<f32>) -> ()
    }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
    %third = "tf.IfRegion"(%training) ({
      %squared = "tf.Square"(%squashed) : (tensor<f32>) -> tensor<f32>
      "tf.Yield"(%squared) : (tensor<f32>) -> ()
    }, {
      "tf.Yield"(%squashed) : (tensor<f32>) -> ()
    }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
    tf_device.return %second, %third : tensor<f32>, tensor<f32>
  }) : () -> (tensor<f32>, tensor<f32>)
  return %out#0, %out#1 : tensor<f32>, tensor<f32>
}
