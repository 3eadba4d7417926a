// RUN: symbol-dce
func.func private @maybe_used()
"test.scope"() ({ // ERROR: unknown symbol table
  "test.use"() {target = @maybe_used} : () -> ()
}) : () -> ()
