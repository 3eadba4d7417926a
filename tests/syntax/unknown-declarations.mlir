toy.unit @top {
  toy.extern @outside(in %unnamed : i1)
  toy.proc @main(%seed: i32 loc("main.toy":1:1), in %gate : i1) -> i32 {
    %sum, %carry = toy.loop %step = 0 to %seed carrying(%acc = %seed) {
      toy.yield %acc, %step
    }
    toy.borrow %sum as %view: !toy.view<a//b> {
      toy.touch %view
    }
    toy.grid (%x, %y) in (%width = %sum, %height = %carry) linear(%sum = %carry) {
      toy.touch %x, %y, %width, %height
    }
    toy.clocked %later {
      toy.touch %later
    }
    %pair:2 = toy.while(%left = %sum)
    cond {
      toy.yield %left
    } do {
      toy.yield %left, %gate
    }
    toy.split %pair#1 -> !toy.buffer{%pair#0} {
      toy.yield
    } count(%lanes: index) {
      toy.yield %lanes
    }
    toy.enter (%first = %sum, %second = %carry) {
    ^entry(%second: i32, %first: i32):
      toy.yield %first
    }
    %later = toy.feedback %later
    toy.isolated {
      %sum = toy.fresh
      toy.yield %sum
    }
    toy.return %sum
  }
}
