// RUN: symbol-dce
func.func private @target() // REFUSED: referenced
func.func private @spare() // APPLIED: unreferenced
func.func @main() {
  test.region {
    test.spawn @target on 4
  }
  return
}
