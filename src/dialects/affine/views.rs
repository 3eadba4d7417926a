//! Typed views of the affine dialect's ops.

crate::ir::views! {
    Apply = "affine.apply" { operands(map_operands: variadic) attrs(map: map) }
    For = "affine.for" {
        operands(lower_bound_operands: variadic, upper_bound_operands: variadic, inits: variadic)
        regions(region)
        attrs(lower_map: map = "lowerBoundMap", upper_map: map = "upperBoundMap", step: int)
    }
    If = "affine.if" { regions(then_region, else_region) attrs(condition) }
    Parallel = "affine.parallel" {
        operands(map_operands: variadic)
        regions(region)
        attrs(
            lower_map: map = "lowerBoundsMap",
            lower_groups = "lowerBoundsGroups",
            upper_map: map = "upperBoundsMap",
            upper_groups = "upperBoundsGroups",
            steps: array,
            reductions: array,
        )
    }
    Load = "affine.load" {}
    VectorLoad = "affine.vector_load" {}
    AnyLoad = Load | VectorLoad { operands(memref, indices: variadic) results(result) attrs(map: map) }
    Store = "affine.store" {}
    VectorStore = "affine.vector_store" {}
    AnyStore = Store | VectorStore { operands(value, memref, indices: variadic) attrs(map: map) }
    Prefetch = "affine.prefetch" {
        operands(memref, indices: variadic)
        attrs(map: map, is_write: bool = "isWrite", locality: int = "localityHint", is_data: bool = "isDataCache")
    }
    Delinearize = "affine.delinearize_index" {
        operands(linear_index, dynamic_basis: variadic) attrs(static_basis: ints)
    }
    Linearize = "affine.linearize_index" {
        operands(multi_index: variadic, dynamic_basis: variadic) attrs(static_basis: ints)
    }
    Yield = "affine.yield" {}
}
