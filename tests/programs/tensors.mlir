// Tensors are values: an update never shows through an older name.
func.func @show(%t: tensor<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %t, %c0 : tensor<?x?xf32>
  %columns = tensor.dim %t, %c1 : tensor<?x?xf32>
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %x = tensor.extract %t[%i, %j] : tensor<?x?xf32>
      vector.print %x : f32 punctuation <comma>
    }
  }
  vector.print punctuation <newline>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %half = arith.constant 0.5 : f32
  %grid = tensor.generate %c2, %c3 {
  ^bb0(%i: index, %j: index):
    %n = affine.apply affine_map<(i, j) -> (i * 10 + j)>(%i, %j)
    %int = arith.index_cast %n : index to i32
    %x = arith.sitofp %int : i32 to f32
    tensor.yield %x : f32
  } : tensor<?x?xf32>
  %marked = scf.for %i = %c0 to %c2 step %c1 iter_args(%t = %grid) -> tensor<?x?xf32> {
    %next = tensor.insert %half into %t[%i, %i] : tensor<?x?xf32>
    scf.yield %next : tensor<?x?xf32>
  }
  call @show(%marked) : (tensor<?x?xf32>) -> ()
  call @show(%grid) : (tensor<?x?xf32>) -> ()

  %padded = tensor.pad %grid low[%c1, 0] high[0, %c1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %half : f32
  } : tensor<?x?xf32> to tensor<?x?xf32>
  %column = tensor.extract_slice %padded[0, 1] [2, 1] [2, 1] : tensor<?x?xf32> to tensor<2xf32>
  %moved = tensor.insert_slice %column into %padded[1, 0] [1, 2] [1, 3] : tensor<2xf32> into tensor<?x?xf32>
  call @show(%moved) : (tensor<?x?xf32>) -> ()

  %flat = tensor.collapse_shape %grid [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %shape = tensor.from_elements %c3, %c2 : tensor<2xindex>
  %tall = tensor.reshape %flat(%shape) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  %joined = tensor.concat dim(1) %tall, %padded : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  call @show(%joined) : (tensor<?x?xf32>) -> ()

  %blank = tensor.empty(%c3, %c2) : tensor<?x?xf32>
  %squares = scf.forall (%i) in (3) shared_outs(%out = %blank) -> tensor<?x?xf32> {
    %row = tensor.extract_slice %tall[%i, 0] [1, 2] [1, 1] : tensor<?x?xf32> to tensor<2xf32>
    %square = arith.mulf %row, %row : tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %square into %out[%i, 0] [1, 2] [1, 1] : tensor<2xf32> into tensor<?x?xf32>
    }
  }
  call @show(%squares) : (tensor<?x?xf32>) -> ()
  return
}
