#kept = affine_map<(i) -> (i * 2)>
#dropped = affine_map<(i) -> (i * 3)>
func.func @layout(%input: i32) -> i32 {
  %folded = toy.fold %input {flag} {map = #kept, weights = dense_resource<table>}
    bound = [1, 2],
    %input = dense<1> : i32
    (%item: i32)
  {
    %twice = double %item
    repeat %twice {
      emit %item
    }
    yield %twice
  }
  toy.match %folded {
    case Some(%inner) {
      toy.touch %inner
    }
    case None {
    }
  }
  toy.teams(%folded)
  default {
    toy.yield
  }
  team0(%own: i32) size(4) {
    toy.yield %own
  }
  toy.copy {
    read %folded[%input],
    write %input[%folded]
  }
  toy.idle %turn = 0 to %input {}
  toy.await %input as %ready: !toy.future<i32> {
    %sum = arith.addi %ready, %ready : i32
  }
  %masked = toy.mask %input { toy.load %folded[%input] : i32 } : i32
  %wrapped = toy.guard wraps "toy.add"(%masked, %input) : (i32, i32) -> i32
  %a = toy.one %b = toy.next %a
  toy.switch_to ^next(%b), [
    1: ^last
  ]
^next(%got: i32):
  toy.jump ^last
^last:
  return %wrapped : i32
}

{-# dialect_resources: { builtin: { table: "0x0100000001" } } #-}
