func.func @branches(%p: i1, %flag: i8, %x: f32) {
  cf.assert %p, "must hold"
  cf.cond_br %p weights([9, 1]), ^a(%x : f32), ^b
^a(%y: f32):
  cf.switch %flag : i8, [default: ^b, 3: ^a(%y : f32), -1: ^c] {note}
^b:
  cf.switch %flag : i8, [default: ^c]
^c:
  cf.br ^b
}
func.func @sequential(%p: i1, %n: i32, %i: index, %x: f32) {
  scf.for unsigned %k = %n to %n step %n : i32 {
    scf.if %p {
    } else {
      "app.log"(%k) : (i32) -> ()
    } {note}
  }
  %0 = scf.for %k = %i to %i step %i iter_args(%a = %x) -> f32 {
    scf.yield %a : f32
  }
  %1 = scf.while (%a = %x) : (f32) -> i32 {
    scf.condition(%p) %n : i32
  } do {
  ^bb0(%b: i32):
    scf.yield %x : f32
  } attributes {note}
  %2:2 = scf.execute_region -> (f32, i32) no_inline {
    scf.yield %x, %n : f32, i32
  }
  scf.index_switch %i {note}
  case -4 {
    scf.yield
  }
  default {
  }
  return
}
func.func @parallel(%n: index, %x: f32, %t: tensor<4xf32>) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
  }
  %0:2 = scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) init (%x, %n) -> (f32, index) {
    scf.reduce(%x, %i : f32, index) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }, {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %b : index
    }
  }
  scf.forall (%i, %j) = (1, %n) to (%n, 8) step (2, 1) {
    "app.visit"(%i, %j) : (index, index) -> ()
  }
  %1 = scf.forall (%i) in (%n) shared_outs(%out = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %out[%i] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  return
}
