//! Typed views of the memref dialect's ops.

crate::ir::views! {
    Alloc = "memref.alloc" {}
    Alloca = "memref.alloca" {}
    Realloc = "memref.realloc" {}
    Dealloc = "memref.dealloc" {}
    AllocaScope = "memref.alloca_scope" {}
    Dim = "memref.dim" {}
    Load = "memref.load" {}
    Store = "memref.store" { operands(value, memref) }
    AtomicRmw = "memref.atomic_rmw" {}
    Write = Store | AtomicRmw { operands(value, memref) }
    CopyOp = "memref.copy" { operands(source, target) }
    Cast = "memref.cast" {}
    MemorySpaceCast = "memref.memory_space_cast" {}
    ReinterpretCast = "memref.reinterpret_cast" {}
    SubView = "memref.subview" {}
    ByteView = "memref.view" {}
    AssumeAlignment = "memref.assume_alignment" {}
    /// An op that gives another view of the memory of its first operand.
    Alias = Cast | MemorySpaceCast | ReinterpretCast | SubView | AssumeAlignment { operands(source) }
}
