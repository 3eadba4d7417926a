//! Typed views of the vector dialect's ops.

crate::ir::views! {
    Bitcast = "vector.bitcast" {}
    Broadcast = "vector.broadcast" {}
    ShapeCast = "vector.shape_cast" {}
    Deinterleave = "vector.deinterleave" {}
    ToElements = "vector.to_elements" {}
    Extract = "vector.extract" { operands(source, dynamic_position: variadic) results(result) attrs(static_position: ints) }
    Insert = "vector.insert" {
        operands(value_to_store, dest, dynamic_position: variadic) attrs(static_position: ints)
    }
    ExtractSlice = "vector.extract_strided_slice" { operands(source) attrs(offsets, sizes, strides) }
    InsertSlice = "vector.insert_strided_slice" { operands(value_to_store, dest) attrs(offsets, strides) }
    Unary = Bitcast | Broadcast | ShapeCast | Deinterleave | ToElements | ExtractSlice { operands(source) }
    ScalableExtract = "vector.scalable.extract" {}
    ScalableInsert = "vector.scalable.insert" { operands(value_to_store) }
    ScalablePart = ScalableExtract | ScalableInsert { attrs(pos: int) }
    TypeCast = "vector.type_cast" { operands(memref) }
    Interleave = "vector.interleave" { operands(lhs) }
    FromElements = "vector.from_elements" { results(dest) }
    Shuffle = "vector.shuffle" { attrs(mask: ints) }
    Transpose = "vector.transpose" { operands(vector) attrs(permutation: ints) }

    Contract = "vector.contract" { operands(lhs, rhs, acc) attrs(indexing_maps: array, iterator_types: array, kind) }
    OuterProduct = "vector.outerproduct" { operands(lhs, rhs, acc: optional) }
    Reduction = "vector.reduction" { operands(vector) }
    MultiReduction = "vector.multi_reduction" { operands(source) attrs(reduction_dims: ints) }
    Scan = "vector.scan" { operands(source, initial_value) attrs(reduction_dim: int) }

    Load = "vector.load" { operands(base, indices: variadic) results(result) }
    Store = "vector.store" { operands(value_to_store, base, indices: variadic) }
    MaskedLoad = "vector.maskedload" {}
    ExpandLoad = "vector.expandload" {}
    MaskedStore = "vector.maskedstore" {}
    CompressStore = "vector.compressstore" {}
    MaskedAccess = MaskedLoad | ExpandLoad | MaskedStore | CompressStore {
        operands(base, indices: variadic, mask, vector = "pass_thru")
    }
    Gather = "vector.gather" {}
    Scatter = "vector.scatter" {}
    IndexedAccess = Gather | Scatter { operands(base, offsets: variadic, indices, mask, vector = "pass_thru") }
    TransferRead = "vector.transfer_read" { operands(base, indices: variadic, padding, mask: optional) results(vector) }
    TransferWrite = "vector.transfer_write" { operands(value_to_store, base, indices: variadic, mask: optional) }
    Transfer = TransferRead | TransferWrite { attrs(permutation_map: map, in_bounds: array) }

    Mask = "vector.mask" { operands(mask, passthru: optional) regions(mask_region) }
    ConstantMask = "vector.constant_mask" { attrs(mask_dim_sizes: ints) }
    Yield = "vector.yield" {}
}
