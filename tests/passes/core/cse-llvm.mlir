// RUN: cse
llvm.func @loads(%p: !llvm.ptr) -> i32 {
  %first = llvm.load %p : !llvm.ptr -> i32
  %again = llvm.load %p : !llvm.ptr -> i32 // APPLIED: merged-read
  %ordered = llvm.load %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  %after_ordered = llvm.load %p : !llvm.ptr -> i32
  %volatile = llvm.load volatile %p : !llvm.ptr -> i32
  %after_volatile = llvm.load %p : !llvm.ptr -> i32
  %idle = llvm.inline_asm "nop", "=r" : () -> i32 // APPLIED: unused
  %busy = llvm.inline_asm has_side_effects "nop", "=r" : () -> i32
  %a = llvm.sub %first, %again : i32
  %b = llvm.sub %after_ordered, %after_volatile : i32
  %c = llvm.sub %a, %b : i32
  llvm.return %c : i32
}
