// RUN: builtin.module(func.func(cse, loop-invariant-code-motion))
func.func @pure_ops_merge(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.custom_call @pure(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = stablehlo.custom_call @pure(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = stablehlo.custom_call @loud(%x) {has_side_effect = true} : (tensor<4xf32>) -> tensor<4xf32>
  %3 = stablehlo.custom_call @loud(%x) {has_side_effect = true} : (tensor<4xf32>) -> tensor<4xf32>
  return %0, %1, %2, %3 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

func.func @dynamic_sizes_may_not_fit(%n: index, %x: tensor<4xf32>, %open: tensor<?xf32>) {
  scf.for %i = %n to %n step %n {
    %0 = stablehlo.subtract %x, %x : tensor<4xf32> // APPLIED: hoisted
    %1 = stablehlo.subtract %open, %open : tensor<?xf32> // REFUSED: may-trap
    %2 = stablehlo.tanh %open : tensor<?xf32> // APPLIED: hoisted
    %3 = stablehlo.tanh %open : (tensor<?xf32>) -> tensor<4xf32> // REFUSED: may-trap
    stablehlo.custom_call @use(%0, %1, %2, %3) {has_side_effect = true} : (tensor<4xf32>, tensor<?xf32>, tensor<?xf32>, tensor<4xf32>) -> ()
  }
  return
}
