// title: Fold a storage cast of a storage cast
// pipeline: canonicalize
// about: Casting back to the same type does nothing. Casting to another scale changes the meaning.
!fine = !quant.uniform<i8:f32, 0.01>
!coarse = !quant.uniform<i8:f32, 0.5:3>
func.func @reinterpret(%x: !fine) -> (!fine, !coarse) {
  %bits = quant.scast %x : !fine to i8
  %same = quant.scast %bits : i8 to !fine
  %other = quant.scast %bits : i8 to !coarse
  return %same, %other : !fine, !coarse
}
