func.func @f(%a: tensor<4x2xf32>, %z: tensor<f32>, %i: tensor<i32>, %s: tensor<2xindex>) -> tensor<4xf32> {
  %0 = mhlo.reduce(%a init: %z) applies mhlo.add across dimensions = [1] : (tensor<4x2xf32>, tensor<f32>) -> tensor<4xf32>
  %1:2 = "mhlo.reduce"(%a, %a, %z, %z) ({^bb0(%x: tensor<f32>, %y: tensor<f32>, %v: tensor<f32>, %w: tensor<f32>):
   mhlo.return %x, %w : tensor<f32>, tensor<f32>}) {dimensions = dense<1> : tensor<1xi64>, foo} : (tensor<4x2xf32>, tensor<4x2xf32>, tensor<f32>, tensor<f32>) -> (tensor<4xf32>, tensor<4xf32>)
  %3:2 = mhlo.while(%p = %i, %q = %z) : tensor<i32>, tensor<f32> attributes {bar}
   cond { %c = mhlo.compare LT, %p, %i, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
   %d = mhlo.compare LT, %p, %i : (tensor<i32>, tensor<i32>) -> tensor<i1>
   mhlo.return %c : tensor<i1> } do { mhlo.return %p, %q : tensor<i32>, tensor<f32> }
  %4 = "mhlo.reshape"(%a) : (tensor<4x2xf32>) -> tensor<2x4xf32>
  %5 = "mhlo.dot"(%a, %4) : (tensor<4x2xf32>, tensor<2x4xf32>) -> tensor<4x4xf32>
  return %0 : tensor<4xf32>
}
ml_program.func private @g(%a: i32) -> i32 { ml_program.return %a : i32 }
