// RUN: tf-guarantee-all-funcs-one-use
func.func @main() { // WHY-NOT: no-user
  call @middle() : () -> () // WHY-NOT: first-user
  call @middle() : () -> ()
  return // WHY-NOT: never-looked-at
}
func.func private @middle() { // WHY-NOT: kept-for-first
  call @leaf() : () -> ()
  return
}
// It has one user at first, but the copy of @middle is another.
func.func private @leaf() { // WHY-NOT: kept-for-first
  return
}
module @inner {
  func.func @apart() { // WHY-NOT: not-entered
    return
  }
}
