// title: A result that no caller wants
// pipeline: remove-dead-values
// about: The volume goes, and with it an argument and the product that fed it. The public function keeps its signature.
func.func private @measure(%width: i32, %length: i32, %height: i32) -> (i32, i32) {
  %area = arith.muli %width, %length : i32
  %volume = arith.muli %area, %height : i32
  return %area, %volume : i32, i32
}

func.func @floor_space(%side: i32, %storeys: i32) -> i32 {
  %three = arith.constant 3 : i32
  %height = arith.muli %storeys, %three : i32
  %area, %volume = call @measure(%side, %side, %height) : (i32, i32, i32) -> (i32, i32)
  return %area : i32
}
