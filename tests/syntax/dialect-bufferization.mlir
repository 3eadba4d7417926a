func.func @buffers(%t: tensor<?xf32>, %m: memref<?xf32>, %n: index, %p: i1) {
  %0 = bufferization.alloc_tensor(%n) size_hint = %n {memory_space = 1} : tensor<?xf32>
  %1 = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  %2 = bufferization.to_buffer %t read_only : tensor<?xf32> to memref<?xf32>
  %3 = bufferization.to_tensor %m restrict writable : memref<?xf32> to tensor<?xf32>
  %4 = bufferization.clone %m : memref<?xf32> to memref<?xf32>
  %5 = bufferization.materialize_in_destination %t in %0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %t in restrict writable %m : (tensor<?xf32>, memref<?xf32>) -> ()
  %6:2 = bufferization.dealloc (%4 : memref<?xf32>) if (%p) retain (%m, %2 : memref<?xf32>, memref<?xf32>)
  bufferization.dealloc (%4 : memref<?xf32>) if (%6#0)
  bufferization.dealloc_tensor %1 : tensor<?xf32>
  return
}
