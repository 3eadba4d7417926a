// RUN: canonicalize
func.func @decided(%x: i32) -> i32 {
  %two = arith.constant 2 : index
  %r = scf.index_switch %two -> i32 // APPLIED: constant-case
  case 2 {
    %square = arith.muli %x, %x : i32
    scf.yield %square : i32
  }
  default {
    scf.yield %x : i32
  }
  return %r : i32
}
func.func @results(%p: i1, %x: i32, %y: i32) -> (i32, i32) {
  %true = arith.constant true
  %not = arith.xori %p, %true : i1
  %chosen, %read, %unused = scf.if %not -> (i32, i32, i32) { // APPLIED: branches-swapped
    %v = "app.read"(%p) : (i1) -> i32
    scf.yield %x, %v, %v : i32, i32, i32
  } else {
    scf.yield %y, %y, %y : i32, i32, i32
  }
  return %chosen, %read : i32, i32
}
func.func @neighbours(%p: i1, %x: i32) {
  %r = scf.if %p -> i32 {
    %v = "app.read"() : () -> i32
    scf.yield %v : i32
  } else {
    scf.yield %x : i32
  }
  scf.if %p { // APPLIED: ifs-joined
    "app.log"(%r) : (i32) -> ()
  }
  return
}
func.func @nested(%p: i1, %q: i1, %x: i32, %y: i32) -> i32 {
  scf.if %p { // APPLIED: ifs-nested
    scf.if %q {
      "app.both"() : () -> ()
    }
  }
  %r = scf.if %q -> i32 { // REFUSED: else-differs
    %s = scf.if %p -> i32 {
      %v = "app.read"() : () -> i32
      scf.yield %v : i32
    } else {
      scf.yield %x : i32
    }
    scf.yield %s : i32
  } else {
    scf.yield %y : i32
  }
  return %r : i32
}
func.func @regions(%p: i1, %x: i32) -> i32 {
  scf.execute_region no_inline { // REFUSED: no-inline
    "app.log"(%x) : (i32) -> ()
    scf.yield
  }
  %r = scf.execute_region -> i32 { // APPLIED: region-inlined
    cf.cond_br %p, ^read, ^keep
  ^read:
    %v = "app.read"() : () -> i32
    scf.yield %v : i32
  ^keep:
    scf.yield %x : i32
  }
  return %r : i32
}
