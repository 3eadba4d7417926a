// What lowerings seldom make: padded structs, initializers, function pointers and intrinsics.
llvm.func @printI64(i64)
llvm.func @printF64(f64)
llvm.func @printNewline()
llvm.func @printString(!llvm.ptr)
llvm.func @calloc(i64, i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @erf(f64) -> f64

llvm.mlir.global internal constant @greeting("hello\0A\00")
llvm.mlir.global internal @squares(dense<[[0, 1], [4, 9]]> : tensor<2x2xi16>) : !llvm.array<2 x array<2 x i16>>
llvm.mlir.global internal constant @printer() : !llvm.struct<(i8, ptr)> {
  %blank = llvm.mlir.zero : !llvm.struct<(i8, ptr)>
  %function = llvm.mlir.addressof @show : !llvm.ptr
  %filled = llvm.insertvalue %function, %blank[1] : !llvm.struct<(i8, ptr)>
  llvm.return %filled : !llvm.struct<(i8, ptr)>
}

llvm.func @show(%x: i16) {
  %wide = llvm.sext %x : i16 to i64
  llvm.call @printI64(%wide) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}

llvm.func @main() {
  %greeting = llvm.mlir.addressof @greeting : !llvm.ptr
  llvm.call @printString(%greeting) : (!llvm.ptr) -> ()
  %printer = llvm.mlir.addressof @printer : !llvm.ptr
  %field = llvm.getelementptr %printer[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, ptr)>
  %show = llvm.load %field : !llvm.ptr -> !llvm.ptr

  %null = llvm.mlir.zero : !llvm.ptr
  %padded = llvm.getelementptr %null[1, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, f64, i16, array<3 x i8>)>
  %offset = llvm.ptrtoint %padded : !llvm.ptr to i16
  llvm.call %show(%offset) : !llvm.ptr, (i16) -> ()
  %packed = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<packed (i8, f64)>
  %size = llvm.ptrtoint %packed : !llvm.ptr to i16
  llvm.call %show(%size) : !llvm.ptr, (i16) -> ()

  %two = llvm.mlir.constant(2 : i64) : i64
  %six = llvm.mlir.constant(6 : index) : i64
  %heap = llvm.call @calloc(%six, %two) : (i64, i64) -> !llvm.ptr
  %squares = llvm.mlir.addressof @squares : !llvm.ptr
  %second = llvm.getelementptr %heap[%two] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  "llvm.intr.memcpy"(%second, %squares, %six) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %old = llvm.atomicrmw sub %heap, %offset monotonic : !llvm.ptr, i16
  %lanes = llvm.load %heap {alignment = 2} : !llvm.ptr -> vector<4xi16>
  %sum = "llvm.intr.vector.reduce.add"(%lanes) : (vector<4xi16>) -> i16
  llvm.call %show(%sum) : !llvm.ptr, (i16) -> ()
  llvm.call @free(%heap) : (!llvm.ptr) -> ()

  %swapped = llvm.intr.bswap(%sum) : (i16) -> i16
  %rotated = llvm.intr.fshl(%swapped, %sum, %size) : (i16, i16, i16) -> i16
  llvm.call %show(%rotated) : !llvm.ptr, (i16) -> ()
  %checked = "llvm.intr.smul.with.overflow"(%swapped, %offset) : (i16, i16) -> !llvm.struct<(i16, i1)>
  %overflows = llvm.extractvalue %checked[1] : !llvm.struct<(i16, i1)>
  %limited = llvm.intr.uadd.sat(%swapped, %sum) : (i16, i16) -> i16
  %chosen = llvm.select %overflows, %limited, %size : i1, i16
  llvm.call %show(%chosen) : !llvm.ptr, (i16) -> ()

  %half = llvm.mlir.constant(0.5 : f64) : f64
  %erf = llvm.call @erf(%half) : (f64) -> f64
  llvm.call @printF64(%erf) : (f64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}
