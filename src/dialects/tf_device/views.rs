//! Typed views of the tf_device dialect's ops.

crate::ir::views! {
    Launch = "tf_device.launch" { regions(body) attrs(device) }
    Cluster = "tf_device.cluster" { regions(body) }
    ClusterFunc = "tf_device.cluster_func" { attrs(func) }
    ParallelExecute = "tf_device.parallel_execute" {}
    Replicate = "tf_device.replicate" {
        operands(replicated_inputs: variadic, packed_inputs: variadic) regions(body) attrs(n: int, devices)
    }
    Return = "tf_device.return" {}
}
