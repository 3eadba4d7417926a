// title: Ordering a circuit
// pipeline: topological-sort
// about: A module's body is a graph, so a use may come first. The sources move up, and the feedback loop has no right order.
%masked = "circuit.and"(%input, %enable) : (i1, i1) -> i1
%input = "circuit.pin"() {name = "in"} : () -> i1
%enable = "circuit.pin"() {name = "enable"} : () -> i1
%next = "circuit.xor"(%masked, %state) : (i1, i1) -> i1
%state = "circuit.register"(%next) : (i1) -> i1
