func.func @integers(%a: i32, %v: vector<2xi32>, %m: vector<2xi1>, %p: i1, %i: index) {
  %0 = arith.constant -3 : i32
  %1 = arith.constant 8 : index
  %2 = arith.constant {note} true
  %3 = arith.addi %a, %a overflow<nuw, nsw> : i32
  %4 = arith.shli %a, %a overflow<none> : i32
  %5 = arith.divsi %a, %a exact : i32
  %6:2 = arith.addui_extended %v, %v : vector<2xi32>, vector<2xi1>
  %7:2 = arith.mului_extended %a, %a : i32
  %8 = arith.cmpi "uge", %v, %v : vector<2xi32>
  %9 = arith.select %m, %v, %v : vector<2xi1>, vector<2xi32>
  %10 = arith.select %p, %v, %v : vector<2xi32>
  %11 = arith.trunci %a overflow<nuw> : i32 to i4
  %12 = arith.index_castui %i : index to i8
  %13 = math.ctpop %a : i32
  %14 = ub.poison : vector<2xi32>
  ub.unreachable
}
func.func @floats(%x: f32, %s: f8E8M0FNU, %h: f16, %n: i32) {
  %0 = arith.constant dense<1.5> : tensor<3xf32>
  %1 = arith.mulf %x, %x fastmath<contract, nnan> : f32
  %2 = arith.negf %x fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : f32
  %3 = arith.cmpf uno, %x, %x fastmath<ninf> : f32
  %4 = arith.truncf %x toward_zero fastmath<afn> : f32 to bf16
  %5 = arith.extf %h : f16 to f32
  %6 = arith.scaling_extf %h, %s : f16, f8E8M0FNU to f32
  %7 = arith.scaling_truncf %x, %s upward : f32, f8E8M0FNU to f16
  %8 = math.clampf %x to [%x, %x] : f32
  %9 = math.fma %x, %x, %x fastmath<fast> : f32
  %10 = math.fpowi %x, %n : f32, i32
  %11:2 = math.sincos %x : f32
  %12 = math.isfinite %x : f32
  return
}
