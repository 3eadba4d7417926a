//! Typed views of the tensor dialect's ops.

crate::ir::views! {
    Cast = "tensor.cast" {}
    Bitcast = "tensor.bitcast" {}
    Dim = "tensor.dim" {}
    Empty = "tensor.empty" {}
    Generate = "tensor.generate" {}
    FromElements = "tensor.from_elements" {}
    Extract = "tensor.extract" { operands(tensor, indices: variadic) }
    Insert = "tensor.insert" { operands(scalar, dest, indices: variadic) }
    ExtractSlice = "tensor.extract_slice" {}
    InsertSlice = "tensor.insert_slice" {}
    ParallelInsertSlice = "tensor.parallel_insert_slice" {}
    Reshape = "tensor.reshape" { operands(source, shape) }
    Pad = "tensor.pad" {}
    /// An op that takes one tensor first.
    Reader = Cast | Bitcast | Dim | Extract | ExtractSlice | Pad { operands(source) }
    Insertion = Insert | InsertSlice | ParallelInsertSlice { operands(source, dest) }
}
