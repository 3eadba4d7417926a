// RUN: topological-sort
%first = "test.source"() : () -> i32 // REFUSED: in-order
"test.group"() ({ // REFUSED: not-a-graph
  "test.use"(%late) : (i32) -> ()
}) : () -> ()
%late = "test.source"() : () -> i32 // APPLIED: overtakes
%later = "test.node"(%first) : (i32) -> i32 // APPLIED: same-sweep
%hen = "test.node"(%egg) : (i32) -> i32 // REFUSED: cycle
%egg = "test.node"(%hen) : (i32) -> i32
