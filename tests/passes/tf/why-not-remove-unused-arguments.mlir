// RUN: tf-remove-unused-arguments
func.func private @declared(i32) // WHY-NOT: no-body
func.func @every_obstacle(%x: i32) { // WHY-NOT: public referenced all-used
  call @declared(%x) : (i32) -> () // WHY-NOT: changes-with-other
  return
}
"mine.schedule"() {job = @every_obstacle} : () -> () // WHY-NOT: never-looked-at
