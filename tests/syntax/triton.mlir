#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
module attributes {"ttg.num-warps" = 4 : i32} {
  tt.func private @twice(%x: f32) -> f32 attributes {noinline = false} {
    %0 = arith.addf %x, %x : f32
    tt.return %0 : f32
  }
  tt.func public @kernel(%p: !tt.ptr<f32> {tt.divisibility = 16 : i32}, %q: !tt.ptr<f32, 3>, %mask: tensor<128xi1, #blocked>) {
    %range = tt.make_range {end = 128 : i32, start = 0 : i32} : tensor<128xi32, #blocked>
    %base = tt.splat %p : !tt.ptr<f32> -> tensor<128x!tt.ptr<f32>, #blocked>
    %at = tt.addptr %base, %range : tensor<128x!tt.ptr<f32>, #blocked>, tensor<128xi32, #blocked>
    %a = tt.load %at, %mask : tensor<128x!tt.ptr<f32>, #blocked>
    %b = tt.load %at, %mask : tensor<128x!tt.ptr<f32>, #blocked>
    tt.store %at, %a, %mask : tensor<128x!tt.ptr<f32>, #blocked>
    tt.store %at, %b : tensor<128x!tt.ptr<f32>, #blocked>
    %x = tt.load %q {isVolatile = true} : !tt.ptr<f32, 3>
    %y = tt.call @twice(%x) : (f32) -> f32
    ttg.barrier local|global_read
    ttg.barrier all
    tt.return
  }
}
