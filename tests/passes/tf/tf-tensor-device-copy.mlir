// RUN: tf-tensor-device-copy
func.func @copies(%x: tensor<f32> {tf.device = "cpu"}) -> (tensor<f32>, tensor<f32>) {
  %a = "tf.Identity"(%x) {device = "cpu"} : (tensor<f32>) -> tensor<f32> // APPLIED: no-copy
  %b = "tf.Identity"(%a) {device = "gpu"} : (tensor<f32>) -> tensor<f32> // REFUSED: copies
  %c = "tf.Identity"(%b) {device = "/device:TPU:0"} : (tensor<f32>) -> tensor<f32> // APPLIED: on-tpu
  %n:2 = "tf.IdentityN"(%b, %x) {device = "gpu"} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>) // REFUSED: copies
  "other.region"() ({
  ^bb0(%inner: tensor<f32>):
    %d = "tf.Identity"(%inner) : (tensor<f32>) -> tensor<f32> // REFUSED: unknown-source
    "other.end"(%d) : (tensor<f32>) -> ()
  }) : () -> ()
  return %c, %n#0 : tensor<f32>, tensor<f32>
}
