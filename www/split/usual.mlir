#start = loc("kernel.py":1:0)
module attributes {image.target = "cpu"} {
  func.func @largest(%values: memref<?xi32>, %n: index, %floor: i32 loc("floor"(#start))) -> i32 {
    %zero = arith.constant 0 : i32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %best = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %zero) -> (i32) {
      %value = memref.load %values[%i] : memref<?xi32>
      %is_larger = arith.cmpi sgt, %value, %so_far : i32
      %next = scf.if %is_larger -> (i32) {
        %low = arith.andi %value, %floor : i32
        %flipped = arith.xori %low, %value : i32
        %again = arith.xori %flipped, %low : i32
        scf.yield %again : i32
      } else {
        scf.yield %so_far : i32
      }
      scf.yield %next : i32
    }
    return %best : i32
  }
  func.func @count(%n: i32, %one: i32) -> i32 {
    cf.br ^test(%one : i32)
  ^test(%i: i32):
    %goes_on = arith.cmpi slt, %i, %n : i32
    cf.cond_br %goes_on, ^step, ^end
  ^step:
    %next = arith.addi %i, %one : i32
    cf.br ^test(%next : i32)
  ^end:
    return %i : i32
  }
  func.func @scale(%x: f32, %y: f32, %image: tensor<8x128xf32>) -> f32 {
    %product = arith.mulf %x, %y : f32 loc(#loc3)
    %square = arith.mulf %product, %x : f32 loc(#loc2)
    %sum = arith.addf %square, %y : f32 loc(#loc1)
    %0 = "tf.AddV2"(%image, %image) {device = "/CPU:0"} : (tensor<8x128xf32>, tensor<8x128xf32>) -> tensor<8x128xf32>
    %1 = "image.blur"(%0) {device = "/CPU:1"} : (tensor<8x128xf32>) -> tensor<8x128xf32>
    return %sum : f32
  }
}
#loc1 = loc("kernel.py":7:4 to :19)
#loc2 = loc(callsite(#loc1 at #start))
#loc3 = loc("scale/mul"(#loc2))
