// Views that share memory, copies between layouts, and globals.
memref.global "private" constant @table : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>
memref.global "private" @counter : memref<i32> = dense<5>

func.func @show(%m: memref<?x?xi32, strided<[?, ?], offset: ?>>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi32, strided<[?, ?], offset: ?>>
  %columns = memref.dim %m, %c1 : memref<?x?xi32, strided<[?, ?], offset: ?>>
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %x = memref.load %m[%i, %j] : memref<?x?xi32, strided<[?, ?], offset: ?>>
      vector.print %x : i32 punctuation <comma>
    }
  }
  vector.print punctuation <newline>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %table = memref.get_global @table : memref<3x4xi32>
  %part = memref.subview %table[%c1, 1] [2, 2] [1, 2] : memref<3x4xi32> to memref<2x2xi32, strided<[4, 2], offset: ?>>
  %any = memref.cast %part : memref<2x2xi32, strided<[4, 2], offset: ?>> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  call @show(%any) : (memref<?x?xi32, strided<[?, ?], offset: ?>>) -> ()

  %turned = memref.transpose %table (i, j) -> (j, i) : memref<3x4xi32> to memref<4x3xi32, strided<[1, 4]>>
  %copy = memref.alloc() {alignment = 64} : memref<4x3xi32>
  memref.copy %turned, %copy : memref<4x3xi32, strided<[1, 4]>> to memref<4x3xi32>
  %flat = memref.collapse_shape %copy [[0, 1]] : memref<4x3xi32> into memref<12xi32>
  %hundred = arith.constant 100 : i32
  %old = memref.atomic_rmw addi %hundred, %flat[%c4] : (i32, memref<12xi32>) -> i32
  %wide = memref.expand_shape %flat [[0, 1]] output_shape [2, 6] : memref<12xi32> into memref<2x6xi32>
  %unranked = memref.cast %wide : memref<2x6xi32> to memref<*xi32>
  %rank = memref.rank %unranked : memref<*xi32>
  vector.print %rank : index
  %ranked = memref.cast %unranked : memref<*xi32> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  call @show(%ranked) : (memref<?x?xi32, strided<[?, ?], offset: ?>>) -> ()

  %windows = memref.reinterpret_cast %flat to offset: [%c1], sizes: [%c4, %c4], strides: [%c1, %c1]
    : memref<12xi32> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  call @show(%windows) : (memref<?x?xi32, strided<[?, ?], offset: ?>>) -> ()
  %column = memref.subview %copy[0, 2] [4, 1] [1, 1] : memref<4x3xi32> to memref<4xi32, strided<[3], offset: 2>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %column
    : memref<4xi32, strided<[3], offset: 2>> -> memref<i32>, index, index, index
  vector.print %stride : index
  memref.dealloc %copy : memref<4x3xi32>

  %bytes = memref.alloc() : memref<8xi8>
  %word = memref.view %bytes[%c4][] : memref<8xi8> to memref<1xi32>
  %counter = memref.get_global @counter : memref<i32>
  %before = memref.generic_atomic_rmw %counter[] : memref<i32> {
  ^bb0(%value: i32):
    %scaled = arith.muli %value, %hundred : i32
    memref.atomic_yield %scaled : i32
  }
  %after = memref.load %counter[] : memref<i32>
  memref.store %after, %word[%c0] : memref<1xi32>
  %longer = memref.realloc %bytes : memref<8xi8> to memref<16xi8>
  %tail = vector.load %longer[%c4] : memref<16xi8>, vector<4xi8>
  vector.print %tail : vector<4xi8>
  return
}
