// RUN: canonicalize{region-simplify=aggressive max-iterations=1}
func.func @twin_chains(%p: i1, %q: i1, %x: i32, %y: i32) { // APPLIED: blocks-merged
  cf.cond_br %p, ^left, ^right
^left:
  "app.log"(%x) : (i32) -> ()
  cf.cond_br %q, ^left_end, ^end
^right:
  "app.log"(%y) : (i32) -> ()
  cf.cond_br %q, ^right_end, ^end
^left_end:
  "app.flush"() : () -> ()
  return
^right_end:
  "app.flush"() : () -> ()
  return
^end:
  return
}
