// RUN: canonicalize
func.func @constant_condition(%x: i32) -> i32 {
  %no = arith.constant false
  %yes = arith.constant true
  cf.assert %yes, "holds" // APPLIED: assertion-holds
  cf.cond_br %no, ^never, ^always(%x : i32) // APPLIED: constant-branch
^never:
  %other = "app.read"() : () -> i32
  return %other : i32
^always(%y: i32):
  return %y : i32
}
func.func @diamond(%p: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %p, ^left, ^right // APPLIED: block-bypassed
^left:
  cf.br ^join(%x : i32)
^right:
  cf.br ^join(%y : i32)
^join(%z: i32):
  return %z : i32
}
func.func @known_condition(%p: i1, %q: i1) {
  cf.cond_br %p, ^then, ^else // APPLIED: condition-known
^then:
  "app.log"(%p) : (i1) -> ()
  return
^else:
  cf.cond_br %q, ^impossible, ^then_again // APPLIED: unreachable-target
^impossible:
  ub.unreachable
^then_again:
  "app.log"(%q) : (i1) -> ()
  return
}
func.func @switches(%flag: i32) {
  cf.switch %flag : i32, [default: ^rest, 1: ^one, 2: ^rest] // APPLIED: same-as-default
^one:
  "app.one"() : () -> ()
  return
^rest:
  "app.rest"() : () -> ()
  cf.switch %flag : i32, [default: ^done, 1: ^one] // APPLIED: already-decided
^done:
  return
}
func.func @counter_that_nobody_reads(%start: i32) { // APPLIED: dead-argument
  cf.br ^loop(%start : i32)
^loop(%count: i32):
  %next = arith.addi %count, %start : i32
  %again = "app.poll"() : () -> i1
  cf.cond_br %again, ^loop(%next : i32), ^done
^done:
  return
}
func.func @endless_jumps(%p: i1) {
  cf.cond_br %p, ^ping, ^pong
^ping:
  cf.br ^pong
^pong:
  cf.br ^ping
}
func.func @calls(%x: i32, %y: i32) -> i32 {
  %f = func.constant @calls : (i32, i32) -> i32
  %there = builtin.unrealized_conversion_cast %x : i32 to f32
  %back = builtin.unrealized_conversion_cast %there : f32 to i32 // APPLIED: undone
  %unread = "app.read"() : () -> i32 // REFUSED: effects
  %r = func.call_indirect %f(%back, %y) : (i32, i32) -> i32 // APPLIED: direct-call
  return %r : i32
}
