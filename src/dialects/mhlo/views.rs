//! Typed views of the MHLO ops, and of those of `chlo` and `shape`, that TensorFlow's passes name.

crate::ir::views! {
    Constant = "mhlo.constant" { attrs(value) }
    Add = "mhlo.add" {}
    Multiply = "mhlo.multiply" { operands(lhs, rhs) }
    Maximum = "mhlo.maximum" {}
    Minimum = "mhlo.minimum" {}
    Convolution = "mhlo.convolution" { operands(lhs, rhs) results(result) }
    BroadcastInDim = "mhlo.broadcast_in_dim" {}
    DynamicBroadcastInDim = "mhlo.dynamic_broadcast_in_dim" { operands(operand, output_dimensions) }
    Broadcast = BroadcastInDim | DynamicBroadcastInDim { operands(operand) attrs(broadcast_dimensions) }
    AllReduce = "mhlo.all_reduce" { regions(body) attrs(replica_groups, channel_handle) }
    Return = "mhlo.return" {}

    BroadcastDivide = "chlo.broadcast_divide" { attrs(broadcast_dimensions) }
    BroadcastMaximum = "chlo.broadcast_maximum" {}
    ShapeOf = "shape.shape_of" { operands(arg) }
}
