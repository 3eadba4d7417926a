#flat = #brew.recipe<iced = false, name = "flat white", extras = <milk>>
brew.menu @morning {
  func.func @order(%beans: tensor<4xf32>, %time: index, %good: i1) -> f32 {
    %water = brew.tap
    %fine = brew.grind %beans as fine {passes = 1} : tensor<4xf32> -> tensor<4xf16>
    %again = brew.grind %beans {passes = 1} : tensor<4xf32> -> tensor<4xf16>
    %dust = brew.grind %beans as "extra-fine" {passes = 3} : tensor<4xf32> -> tensor<?xf32>
    %cup = brew.steep %water bars = 9 by #flat stirred for %time with(%fine, %again, %dust : tensor<4xf16>, tensor<4xf16>, tensor<?xf32>) into <f32 x 2>
    %weak = brew.steep %water by #brew.recipe<name = "tea", degrees = 80, iced = true> into !brew.cup<i8 x 1>
    %first = brew.sip %cup : !brew.cup<f32 x 2>
    %same = brew.sip %cup : !brew.cup<f32 x 2>
    brew.stir %cup : <f32 x 2> adding<sugar | milk> in #brew.pours<[10, -5], "slowly">
    brew.stir %weak : <i8> alone in #brew.pours<[1]>
    %sweet = brew.sip %cup : !brew.cup<f32 x 2>
    %half:2 = brew.split %first, 0.5 <{rounding = 2}> : f32
    %rest:2 = brew.split %same, 2.5e-1 {loud} : f32
    %sum = arith.addf %half#0, %rest#1 : f32
    brew.taste %good ? ^serve : [^again, ^serve]
  ^again:
    return %sweet : f32
  ^serve:
    return %sum : f32
  }
}
