// RUN: canonicalize{region-simplify=aggressive top-down=false disable-patterns=direct-call}
func.func @twins(%p: i1, %x: i32, %y: i32) { // APPLIED: blocks-merged
  cf.cond_br %p, ^left, ^right
^left:
  "app.log"(%x) : (i32) -> ()
  return
^right:
  "app.log"(%y) : (i32) -> ()
  return
}
func.func @same_argument(%p: i1, %x: i32) { // APPLIED: redundant-argument
  cf.cond_br %p, ^detour, ^join(%x : i32)
^detour:
  "app.wait"() : () -> ()
  cf.br ^join(%x : i32)
^join(%y: i32):
  %f = func.constant @same_argument : (i1, i32) -> ()
  func.call_indirect %f(%p, %y) : (i1, i32) -> ()
  return
}
