// RUN: canonicalize
func.func @elements(%t: tensor<4xi32>, %x: i32, %i: index) -> (i32, i32, i32, i32, i32, tensor<2xi32>, index) {
  %one = arith.constant 1 : index
  %nine = arith.constant 9 : index
  %seven = arith.constant 7 : i32
  %table = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %a = tensor.extract %table[%one, %one] : tensor<2x2xi32> // APPLIED: known-element
  %b = tensor.extract %table[%one, %nine] : tensor<2x2xi32> // REFUSED: out-of-bounds
  %changed = tensor.insert %x into %t[%one] : tensor<4xi32>
  %c = tensor.extract %changed[%one] : tensor<4xi32> // APPLIED: just-inserted
  %pair = tensor.from_elements %seven, %x : tensor<2xi32>
  %d = tensor.extract %pair[%one] : tensor<2xi32> // APPLIED: known-element
  %squares = tensor.generate {
  ^bb0(%k: index):
    %n = arith.index_cast %k : index to i32
    %square = arith.muli %n, %n : i32
    tensor.yield %square : i32
  } : tensor<16xi32>
  %e = tensor.extract %squares[%i] : tensor<16xi32> // APPLIED: element-computed
  %sevens = tensor.splat %seven : tensor<2xi32> // APPLIED: evaluated
  %indices = arith.index_cast %t : tensor<4xi32> to tensor<4xindex>
  %f = tensor.extract %indices[%i] : tensor<4xindex> // APPLIED: extract-first
  return %a, %b, %c, %d, %e, %sevens, %f : i32, i32, i32, i32, i32, tensor<2xi32>, index
}
func.func @shapes(%t: tensor<?x?xf32>, %known: tensor<4xf32>, %n: index, %x: f32) -> (tensor<?x?xf32>, index, tensor<4x8xf32>, tensor<?x8xf32>, tensor<?xf32>, tensor<3xf32>) {
  %one = arith.constant 1 : index
  %empty = tensor.empty(%one, %n) : tensor<?x?xf32> // APPLIED: static-size
  %size = tensor.dim %empty, %one : tensor<?x?xf32> // APPLIED: cast-skipped
  %rows = tensor.cast %t : tensor<?x?xf32> to tensor<4x?xf32>
  %both = tensor.cast %rows : tensor<4x?xf32> to tensor<4x8xf32> // APPLIED: one-cast
  %columns = tensor.cast %rows : tensor<4x?xf32> to tensor<?x8xf32> // REFUSED: cast-checks-shape
  %vague = tensor.cast %known : tensor<4xf32> to tensor<?xf32>
  %changed = tensor.insert %x into %vague[%n] : tensor<?xf32> // APPLIED: cast-skipped
  %some = tensor.empty(%n) : tensor<?xf32>
  %three = tensor.cast %some : tensor<?xf32> to tensor<3xf32> // APPLIED: static-size
  return %empty, %size, %both, %columns, %changed, %three : tensor<?x?xf32>, index, tensor<4x8xf32>, tensor<?x8xf32>, tensor<?xf32>, tensor<3xf32>
}
func.func @slices(%t: tensor<8xf32>, %part: tensor<2xf32>, %any: tensor<?xf32>, %i: index, %x: f32) -> (tensor<2xf32>, tensor<?xf32>, tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) {
  %two = arith.constant 2 : index
  %changed = tensor.insert_slice %part into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %a = tensor.extract_slice %changed[%i] [2] [1] : tensor<8xf32> to tensor<2xf32> // APPLIED: just-inserted
  %b = tensor.extract_slice %t[%two] [%two] [1] : tensor<8xf32> to tensor<?xf32> // APPLIED: static-size
  %c = tensor.insert_slice %any into %t[%i] [%two] [1] : tensor<?xf32> into tensor<8xf32> // APPLIED: static-size
  %taken = tensor.extract_slice %t[%i] [3] [2] : tensor<8xf32> to tensor<3xf32>
  %d = tensor.insert_slice %taken into %t[%i] [3] [2] : tensor<3xf32> into tensor<8xf32> // APPLIED: already-there
  %e = tensor.pad %t low[0] high[0] { // APPLIED: no-padding
  ^bb0(%k: index):
    tensor.yield %x : f32
  } : tensor<8xf32> to tensor<8xf32>
  return %a, %b, %c, %d, %e : tensor<2xf32>, tensor<?xf32>, tensor<8xf32>, tensor<8xf32>, tensor<8xf32>
}
