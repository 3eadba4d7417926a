// RUN: canonicalize
!fine = !quant.uniform<i8:f32, 0.01>
!coarse = !quant.uniform<i8:f32, 0.5:3>
func.func @reinterpret(%x: !fine) -> (!fine, !coarse) {
  %bits = quant.scast %x : !fine to i8
  %same = quant.scast %bits : i8 to !fine // APPLIED: round-trip
  %other = quant.scast %bits : i8 to !coarse // REFUSED: other-type
  return %same, %other : !fine, !coarse
}

!blocks = tensor<2x4x!quant.uniform<u4<1:15>:f32:{0:1, 1:2}, {{1.0, 2.0:1}, {0.5, 4.0}}>>
func.func @there_and_back(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %q = quant.qcast %x : tensor<2x4xf32> to !blocks
  %y = quant.dcast %q : !blocks to tensor<2x4xf32> // APPLIED: round-trip
  return %y : tensor<2x4xf32>
}
