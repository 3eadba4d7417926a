//! Typed views of the GPU dialect's ops.

crate::ir::views! {
    Module = "gpu.module" {}
    Binary = "gpu.binary" {}
    Func = "gpu.func" {
        attrs(workgroup_attrs: array = "workgroup_attrib_attrs", private_attrs: array = "private_attrib_attrs")
    }
    Return = "gpu.return" {}
    Yield = "gpu.yield" {}
    Terminator = "gpu.terminator" {}
    Launch = "gpu.launch" { regions(body) attrs(module, function) }
    LaunchFunc = "gpu.launch_func" { attrs(kernel) }
    AnyLaunch = Launch | LaunchFunc {
        operands(
            dependencies: variadic = "asyncDependencies",
            grid_x = "gridSizeX", grid_y = "gridSizeY", grid_z = "gridSizeZ",
            block_x = "blockSizeX", block_y = "blockSizeY", block_z = "blockSizeZ",
            cluster_x: optional = "clusterSizeX", cluster_y: optional = "clusterSizeY", cluster_z: optional = "clusterSizeZ",
            shared_bytes: optional = "dynamicSharedMemorySize",
        )
        results(token: optional = "asyncToken")
    }
    OnLaneZero = "gpu.warp_execute_on_lane_0" {
        operands(lane = "laneid", arguments: variadic = "args") regions(body = "warpRegion") attrs(warp_size: int)
    }
    AllReduce = "gpu.all_reduce" { operands(value) attrs(operation = "op") }
    SubgroupReduce = "gpu.subgroup_reduce" {
        operands(value) attrs(operation = "op", cluster_size: int, cluster_stride: int)
    }
    Broadcast = "gpu.subgroup_broadcast" { operands(source = "src", lane: optional) attrs(kind = "broadcast_type") }
    Rotate = "gpu.rotate" { attrs(offset: int, width: int) }
    Alloc = "gpu.alloc" {
        operands(dependencies: variadic = "asyncDependencies", sizes: variadic = "dynamicSizes") results(memref)
    }
    Memcpy = "gpu.memcpy" { operands(dependencies: variadic = "asyncDependencies", target = "dst", source = "src") }
    SharedMemory = "gpu.dynamic_shared_memory" { results(memref = "resultMemref") }
    MatrixCompute = "gpu.subgroup_mma_compute" { operands(a = "opA", b = "opB", c = "opC") }
    MatrixStore = "gpu.subgroup_mma_store_matrix" { operands(matrix = "src") }
}
