//! The ops that the analysis knows by name. Analyses come before dialects, so they cannot use the dialects' views.

crate::ir::views! {
    Func = "func.func" { attrs(arg_attrs: array) }

    Assert = "tf.Assert" {}
    Cast = "tf.Cast" {}
    Identity = "tf.Identity" {}
    IdentityN = "tf.IdentityN" {}
    TPUReplicatedInput = "tf.TPUReplicatedInput" {}

    If = "tf.If" { attrs(then_branch, else_branch) }
    Case = "tf.Case" { attrs(branches: array) }
    Branch = If | Case { operands(cond, input: variadic) }
    While = "tf.While" { attrs(body) }
    XlaCallModule = "tf.XlaCallModule" { attrs(function_list: array) }
    IfRegion = "tf.IfRegion" {}
    CaseRegion = "tf.CaseRegion" {}
    WhileRegion = "tf.WhileRegion" { regions(cond, body) }

    Launch = "tf_device.launch" {}
    Cluster = "tf_device.cluster" {}
    Graph = "tf_executor.graph" {}
    Island = "tf_executor.island" {}
    /// Runs its one region once, and gives what that yields.
    Wrapper = Launch | Cluster | Graph | Island { regions(body) }
    /// Does just what the ops inside it do.
    Transparent = Launch | Cluster | Graph | Island | IfRegion | CaseRegion | WhileRegion {}
    Fetch = "tf_executor.fetch" {}
    Yield = "tf_executor.yield" {}

    StackV2 = "tf.StackV2" {}
    VarHandleOp = "tf.VarHandleOp" {}
    SummaryWriter = "tf.SummaryWriter" {}
    TfrtGetResource = "tf._TfrtGetResource" {}
    NamedResource = VarHandleOp | SummaryWriter | TfrtGetResource { attrs(container, shared_name) }

    GlobalIterId = "tf.GlobalIterId" {}
    RandomUniform = "tf.RandomUniform" {}
    CollectiveAllToAllV2 = "tf.CollectiveAllToAllV2" {}
    CollectiveGatherV2 = "tf.CollectiveGatherV2" {}
    CollectiveReduceScatterV2 = "tf.CollectiveReduceScatterV2" {}
    CollectiveReduceV2 = "tf.CollectiveReduceV2" {}
    Collective = CollectiveAllToAllV2 | CollectiveGatherV2 | CollectiveReduceScatterV2 | CollectiveReduceV2 {
        operands(input, group_size, group_key, instance_key, ordering_token: variadic)
    }
    NcclAllReduce = "tf.NcclAllReduce" {}
    XlaLaunch = "tf.XlaLaunch" {}
    XlaRecvAtHost = "tf._XlaRecvAtHost" {}
    XlaRecvAtHostV2 = "tf._XlaRecvAtHostV2" {}
    XlaSendFromHost = "tf._XlaSendFromHost" {}
    XlaSendFromHostV2 = "tf._XlaSendFromHostV2" {}
    HostTransfer = XlaRecvAtHost | XlaRecvAtHostV2 | XlaSendFromHost | XlaSendFromHostV2 { attrs(key: str) }
    HostRecv = "tf._HostRecv" {}
    HostSend = "tf._HostSend" {}
    Recv = "tf._Recv" {}
    Send = "tf._Send" {}
    Rendezvous = HostRecv | HostSend | Recv | Send {
        attrs(tensor_name: str, send_device: str, send_device_incarnation: int, recv_device: str)
    }
}
