// RUN: symbol-dce
func.func @main() { // REFUSED: visible
  call @used() : () -> ()
  "test.launch"() {targets = [{entry = @library::@kernel}]} : () -> ()
  return
}
func.func private @used() // REFUSED: referenced
func.func private @selfish() { // APPLIED: unreferenced
  call @selfish() : () -> ()
  call @only_for_the_dead() : () -> ()
  return
}
func.func private @only_for_the_dead() // APPLIED: unreferenced
func.func nested @top_level() // APPLIED: unreferenced
func.func private @no_table() // APPLIED: unreferenced
"test.register"() {hook = @no_table::@missing} : () -> ()
func.func private @hook() // REFUSED: referenced-by-op
"test.register"() {hook = @hook} : () -> ()

module @library attributes {sym_visibility = "private"} { // REFUSED: referenced
  func.func nested @kernel() // REFUSED: referenced
  func.func nested @used() // APPLIED: unreferenced
}
