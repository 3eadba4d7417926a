// RUN: canonicalize
func.func @trip_counts(%from: index, %x: index) -> (index, index) {
  %four = arith.constant 4 : index
  %never = scf.for %i = %from to %from step %four iter_args(%a = %x) -> index { // APPLIED: trivial-loop
    scf.yield %i : index
  }
  %to = arith.addi %from, %four overflow<nsw> : index
  %once = scf.for %i = %from to %to step %four iter_args(%a = %x) -> index { // APPLIED: trivial-loop
    %b = arith.muli %a, %i : index
    scf.yield %b : index
  }
  return %never, %once : index, index
}
func.func @carried(%n: index, %x: i32, %y: i32) -> (i32, i32, i32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %r:3 = scf.for %i = %zero to %n step %one iter_args(%same = %x, %a = %y, %b = %y) -> (i32, i32, i32) { // APPLIED: one-source
    %next = "app.step"(%same, %a, %b) : (i32, i32, i32) -> i32
    scf.yield %same, %next, %next : i32, i32, i32
  }
  return %r#0, %r#1, %r#2 : i32, i32, i32
}
func.func @precise_type(%n: index, %t: tensor<4xf32>) -> tensor<?xf32> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %vague = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r = scf.for %i = %zero to %n step %one iter_args(%a = %vague) -> tensor<?xf32> { // APPLIED: cast-into-loop
    %b = "app.step"(%a) : (tensor<?xf32>) -> tensor<?xf32>
    scf.yield %b : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}
func.func @test_is_known(%start: i32, %limit: i32) -> i32 {
  %r:2 = scf.while (%i = %start) : (i32) -> (i32, i1) { // APPLIED: condition-known
    %more = arith.cmpi slt, %i, %limit : i32
    scf.condition(%more) %i, %more : i32, i1
  } do {
  ^bb0(%j: i32, %held: i1):
    %done = arith.cmpi sge, %j, %limit : i32 // APPLIED: comparison-known
    %next = "app.step"(%j, %held, %done) : (i32, i1, i1) -> i32
    scf.yield %next : i32
  }
  return %r#0 : i32
}
func.func @crossed_arguments(%x: i32, %y: f32) -> (f32, i32) {
  %r:2 = scf.while (%a = %x, %b = %y) : (i32, f32) -> (f32, i32) { // APPLIED: arguments-aligned
    %more = "app.poll"() : () -> i1
    scf.condition(%more) %b, %a : f32, i32
  } do {
  ^bb0(%c: f32, %d: i32):
    %next:2 = "app.step"(%c, %d) : (f32, i32) -> (i32, f32)
    scf.yield %next#0, %next#1 : i32, f32
  }
  return %r#0, %r#1 : f32, i32
}
func.func @body_behind_the_test(%x: i32) -> i32 {
  %r = scf.while (%a = %x) : (i32) -> i32 { // APPLIED: if-moved-down
    %more, %seen = "app.poll"(%a) : (i32) -> (i1, i32)
    %b = scf.if %more -> i32 {
      %next = "app.step"(%seen) : (i32) -> i32
      scf.yield %next : i32
    } else {
      scf.yield %a : i32
    }
    scf.condition(%more) %b : i32
  } do {
  ^bb0(%c: i32):
    scf.yield %c : i32
  }
  return %r : i32
}
func.func @grids(%n: index, %x: f32) -> f32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.parallel (%i) = (%zero) to (%n) step (%one) { // APPLIED: loops-merged
    scf.parallel (%j, %k) = (%zero, %zero) to (%one, %n) step (%one, %one) {
      "app.visit"(%i, %j, %k) : (index, index, index) -> ()
    }
  }
  %r = scf.parallel (%i) = (%zero) to (%one) step (%one) init (%x) -> f32 { // APPLIED: trivial-loop
    %v = "app.read"(%i) : (index) -> f32
    scf.reduce(%v : f32) {
    ^bb0(%a: f32, %b: f32):
      %c = arith.subf %a, %b : f32
      scf.reduce.return %c : f32
    }
  }
  return %r : f32
}
func.func @threads(%n: index, %t: tensor<?xf32>, %part: tensor<1xf32>) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %r:2 = scf.forall (%i, %j) in (%one, %n) shared_outs(%a = %t, %b = %t) -> (tensor<?xf32>, tensor<?xf32>) { // APPLIED: static-size
    "app.visit"(%i, %b) : (index, tensor<?xf32>) -> ()
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %a[%j] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  %s = scf.forall (%i) = (2) to (3) step (1) shared_outs(%a = %t) -> tensor<?xf32> { // APPLIED: trivial-loop
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %a[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  %size = tensor.dim %r#0, %zero : tensor<?xf32> // APPLIED: same-shape
  return %r#0, %r#1, %s, %size : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, index
}
