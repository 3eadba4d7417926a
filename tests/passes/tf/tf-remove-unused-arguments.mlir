// RUN: tf-remove-unused-arguments
func.func @main(%x: tensor<f32>, %ordinal: tensor<i32>) -> (tensor<f32>, tensor<f32>) { // REFUSED: public
  %r:2 = func.call @mixed(%x, %x, %x) : (tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  "tf.Dataset"() {f = @named} : () -> ()
  "tf.TPUPartitionedCall"(%x, %ordinal) {f = @ignores} : (tensor<f32>, tensor<i32>) -> ()
  return %r#0, %r#1 : tensor<f32>, tensor<f32>
}
func.func private @mixed(%unused: tensor<f32> {tf.name = "gone"}, %back: tensor<f32>, %used: tensor<f32> {tf.name = "kept"}) -> (tensor<f32>, tensor<f32>) { // APPLIED: forwarded dropped-several
  %y = "tf.Neg"(%used) : (tensor<f32>) -> tensor<f32>
  return %back, %y : tensor<f32>, tensor<f32>
}
func.func private @named(%x: tensor<f32>) { // REFUSED: referenced
  return
}
func.func private @ignores(%x: tensor<f32>) { // APPLIED: dropped
  return
}
func.func private @lean(%x: tensor<f32>) -> (tensor<f32>) { // REFUSED: all-used
  %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
ml_program.func private @other_dialect(%x: tensor<f32>) -> tensor<f32> { // APPLIED: forwarded dropped
  ml_program.return %x : tensor<f32>
}
