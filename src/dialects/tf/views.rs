//! Typed views of the TensorFlow ops that passes, folds and verifiers name.

crate::ir::views! {
    Const = "tf.Const" { results(output) attrs(value) }
    NoOp = "tf.NoOp" {}
    Identity = "tf.Identity" { operands(input) results(output) }
    IdentityN = "tf.IdentityN" {}
    AnyIdentity = Identity | IdentityN {}
    StopGradient = "tf.StopGradient" {}
    Cast = "tf.Cast" { operands(x) results(y) attrs(truncate: bool = "Truncate") }

    // Arithmetic
    Add = "tf.Add" {}
    AddV2 = "tf.AddV2" {}
    Sub = "tf.Sub" {}
    Mul = "tf.Mul" {}
    Div = "tf.Div" {}
    RealDiv = "tf.RealDiv" {}
    AddN = "tf.AddN" {}
    LogicalOr = "tf.LogicalOr" {}
    ZerosLike = "tf.ZerosLike" {}

    // Shapes and moves of data
    Shape = "tf.Shape" { operands(input) }
    Rank = "tf.Rank" {}
    Size = "tf.Size" {}
    Measure = Shape | Rank | Size { operands(input) results(output) }
    Reshape = "tf.Reshape" {}
    Transpose = "tf.Transpose" { operands(x, perm) }
    ExpandDims = "tf.ExpandDims" {}
    Squeeze = "tf.Squeeze" {}
    Fill = "tf.Fill" {}
    BroadcastTo = "tf.BroadcastTo" {}
    ConcatV2 = "tf.ConcatV2" {}
    Slice = "tf.Slice" {}
    Gather = "tf.Gather" {}
    GatherV2 = "tf.GatherV2" {}
    XlaGather = "tf.XlaGather" {}
    ResourceGather = "tf.ResourceGather" {}
    XlaDynamicUpdateSlice = "tf.XlaDynamicUpdateSlice" {}
    TensorScatterUpdate = "tf.TensorScatterUpdate" { attrs(bad_indices_policy) }

    // Layers
    Conv2D = "tf.Conv2D" { operands(input, filter) attrs(data_format: str) }
    Conv3D = "tf.Conv3D" {}
    DepthwiseConv2dNative = "tf.DepthwiseConv2dNative" {}
    XlaConvV2 = "tf.XlaConvV2" {}
    MatMul = "tf.MatMul" { attrs(grad_a: bool, grad_b: bool) }
    BatchMatMulV2 = "tf.BatchMatMulV2" {}
    XlaDotV2 = "tf.XlaDotV2" {}
    Einsum = "tf.Einsum" {}
    Contraction = Conv2D | MatMul { operands(input, filter) results(output) }
    BiasAdd = "tf.BiasAdd" { operands(value, bias) results(output) attrs(data_format: str) }
    Elu = "tf.Elu" {}
    Relu = "tf.Relu" {}
    Relu6 = "tf.Relu6" {}
    Activation = Elu | Relu | Relu6 { operands(features) }
    FusedConv2D = "tf._FusedConv2D" { attrs(num_args) }
    FusedMatMul = "tf._FusedMatMul" {}
    FusedContraction = FusedConv2D | FusedMatMul { attrs(fused_ops, epsilon) }

    // Control flow and calls
    If = "tf.If" { attrs(then_branch, else_branch) }
    Case = "tf.Case" { attrs(branches: array) }
    Branch = If | Case { operands(cond, input: variadic) }
    While = "tf.While" { attrs(cond, body) }
    IfRegion = "tf.IfRegion" {
        operands(cond)
        attrs(is_stateless: bool, then_func_name = "_then_func_name", else_func_name = "_else_func_name")
    }
    CaseRegion = "tf.CaseRegion" {}
    BranchRegion = IfRegion | CaseRegion { operands(cond) }
    WhileRegion = "tf.WhileRegion" { regions(cond, body) attrs(parallel_iterations: int) }
    Loop = While | WhileRegion { attrs(shape_invariant) }
    ControlFlowRegion = IfRegion | CaseRegion | WhileRegion { attrs(is_stateless: bool) }
    Yield = "tf.Yield" {}
    PartitionedCall = "tf.PartitionedCall" { attrs(f, config, config_proto, executor_type) }
    StatefulPartitionedCall = "tf.StatefulPartitionedCall" {}
    AnyPartitionedCall = PartitionedCall | StatefulPartitionedCall { attrs(f) }
    TPUPartitionedCall = "tf.TPUPartitionedCall" {}
    LegacyCall = "tf.LegacyCall" { attrs(f) }
    XlaCallModule = "tf.XlaCallModule" { attrs(function_list: array) }

    // Resources
    VarHandleOp = "tf.VarHandleOp" { results(resource) attrs(container: str, shared_name: str) }
    MlirLocalVarOp = "tf.MlirLocalVarOp" {}
    ReadVariableOp = "tf.ReadVariableOp" { operands(resource) results(value) }
    AssignVariableOp = "tf.AssignVariableOp" { operands(resource, value) attrs(validate_shape) }
    AssignAddVariableOp = "tf.AssignAddVariableOp" {}
    AssignSubVariableOp = "tf.AssignSubVariableOp" {}
    VariableAccess = ReadVariableOp | AssignVariableOp | AssignAddVariableOp | AssignSubVariableOp { operands(resource) }
    VariableShape = "tf.VariableShape" {}
    IteratorGetNext = "tf.IteratorGetNext" { operands(iterator) }
    HashTableV2 = "tf.HashTableV2" { results(table_handle) attrs(shared_name, key_dtype: type, value_dtype: type) }
    LookupTableFindV2 = "tf.LookupTableFindV2" {}
    LookupTableImportV2 = "tf.LookupTableImportV2" {}
    LookupTableSizeV2 = "tf.LookupTableSizeV2" {}
    TableAccess = LookupTableFindV2 | LookupTableImportV2 | LookupTableSizeV2 { operands(table_handle) }

    // Stacks, tensor arrays and tensor lists
    StackV2 = "tf.StackV2" { operands(max_size) results(handle) }
    StackPushV2 = "tf.StackPushV2" { operands(handle, elem) }
    StackPopV2 = "tf.StackPopV2" { operands(handle) }
    StackCloseV2 = "tf.StackCloseV2" { operands(handle) }
    TensorArrayV3 = "tf.TensorArrayV3" {
        operands(size) results(handle) attrs(dtype: type, element_shape, dynamic_size: bool)
    }
    TensorArrayCloseV3 = "tf.TensorArrayCloseV3" {}
    TensorArrayReadV3 = "tf.TensorArrayReadV3" { operands(handle, index) results(value) }
    TensorArrayWriteV3 = "tf.TensorArrayWriteV3" { operands(handle, index, value, flow_in) }
    TensorArrayConcatV3 = "tf.TensorArrayConcatV3" { results(value) }
    TensorArraySplitV3 = "tf.TensorArraySplitV3" { operands(handle, value, lengths, flow_in) }
    TensorArraySizeV3 = "tf.TensorArraySizeV3" {}
    TensorArrayGradV3 = "tf.TensorArrayGradV3" { operands(handle, flow_in) attrs(source: str) }
    TensorArrayGatherV3 = "tf.TensorArrayGatherV3" { operands(handle, indices) results(value) attrs(element_shape) }
    TensorArrayScatterV3 = "tf.TensorArrayScatterV3" { operands(handle, indices, value, flow_in) }
    TensorArrayAccess = TensorArrayReadV3 | TensorArrayWriteV3 | TensorArrayConcatV3 | TensorArraySplitV3
        | TensorArraySizeV3 | TensorArrayGradV3 | TensorArrayGatherV3 | TensorArrayScatterV3 { operands(handle) }
    EmptyTensorList = "tf.EmptyTensorList" {}
    TensorListReserve = "tf.TensorListReserve" {}
    NewTensorList = EmptyTensorList | TensorListReserve { operands(element_shape, num_elements) results(handle) }
    TensorListFromTensor = "tf.TensorListFromTensor" { operands(tensor) }
    TensorListPushBack = "tf.TensorListPushBack" { operands(input_handle, tensor) }
    TensorListPopBack = "tf.TensorListPopBack" {}
    TensorListGetItem = "tf.TensorListGetItem" { operands(input_handle, index) }
    TensorListSetItem = "tf.TensorListSetItem" { operands(input_handle, index, item) }
    TensorListLength = "tf.TensorListLength" {}
    TensorListStack = "tf.TensorListStack" {}
    TensorListElementShape = "tf.TensorListElementShape" { results(element_shape) }
    TensorListGather = "tf.TensorListGather" { operands(input_handle, indices) }
    TensorListScatter = "tf.TensorListScatterIntoExistingList" { operands(input_handle, tensor, indices) }
    TensorListAccess = TensorListPushBack | TensorListPopBack | TensorListGetItem | TensorListSetItem | TensorListLength
        | TensorListStack | TensorListElementShape | TensorListGather | TensorListScatter { operands(input_handle) }

    // Collectives
    CollectiveAssignGroupV2 = "tf.CollectiveAssignGroupV2" { operands(group_assignment) }
    CollectiveReduceV2 = "tf.CollectiveReduceV2" { operands(input, group_size, group_key) attrs(merge_op, final_op) }
    XlaAllReduce = "tf.XlaAllReduce" { operands(input, group_assignment) attrs(reduce_op: str, mode: str) }
    AllReduce = CollectiveReduceV2 | XlaAllReduce { operands(input, groups = "group_assignment") }

    // TPUs
    TPUReplicateMetadata = "tf.TPUReplicateMetadata" { attrs(num_replicas: int) }
    TPUReplicatedInput = "tf.TPUReplicatedInput" {
        operands(inputs: variadic) attrs(is_packed: bool, is_mirrored_variable: bool)
    }
    TPUReplicatedOutput = "tf.TPUReplicatedOutput" {}
    ReplicationMarker = TPUReplicatedInput | TPUReplicatedOutput {}
    TPUPartitionedInputV2 = "tf.TPUPartitionedInputV2" { attrs(partition_dims: array, is_packed: bool) }
    TPUPartitionedOutputV2 = "tf.TPUPartitionedOutputV2" {}
    TPUCompileMlir = "tf._TPUCompileMlir" { results(compilation_status, program: variadic) attrs(metadata) }
    TPUExecute = "tf.TPUExecute" { operands(args: variadic, key) }
    TPUExecuteAndUpdateVariables = "tf.TPUExecuteAndUpdateVariables" {
        attrs(device_var_reads_indices: array, device_var_updates_indices: array)
    }
    AnyTPUExecute = TPUExecute | TPUExecuteAndUpdateVariables {}
    TPUGetLayoutOp = "tf.TPUGetLayoutOp" { attrs(index, is_output) }
    TPUCopyWithLayout = "tf.TPUCopyWithLayout" {}
    TPUCopyWithDynamicShape = "tf.TPUCopyWithDynamicShape" {}
    TPUDeviceOrdinalPlaceholder = "tf._TPUDeviceOrdinalPlaceholder" { attrs(logical_core) }
    EnqueueTPUEmbeddingArbitraryTensorBatch = "tf.EnqueueTPUEmbeddingArbitraryTensorBatch" {}
    EnqueueTPUEmbeddingRaggedTensorBatch = "tf.EnqueueTPUEmbeddingRaggedTensorBatch" {}
    EnqueueTPUEmbeddingSparseTensorBatch = "tf.EnqueueTPUEmbeddingSparseTensorBatch" {}
    RecvTPUEmbeddingActivations = "tf.RecvTPUEmbeddingActivations" {}
    SendTPUEmbeddingGradients = "tf.SendTPUEmbeddingGradients" {}
    XlaSharding = "tf.XlaSharding" {}
    XlaSpmdFullToShardShape = "tf.XlaSpmdFullToShardShape" {}
    XlaSpmdShardToFullShape = "tf.XlaSpmdShardToFullShape" { attrs(full_shape) }
    ShardConversion = XlaSpmdFullToShardShape | XlaSpmdShardToFullShape { attrs(manual_sharding, dim, unspecified_dims) }

    // Between a host and its device
    PlaceholderProgramKey = "tf._XlaCompileMlirPlaceholderProgramKey" {}
    XlaHostComputeMlir = "tf._XlaHostComputeMlir" { attrs(send_key, recv_key, host_mlir_module, manual_sharding) }
    XlaSendToHost = "tf.XlaSendToHost" { attrs(key) }
    XlaRecvAtHost = "tf._XlaRecvAtHost" {}
    XlaRecvAtHostV2 = "tf._XlaRecvAtHostV2" {}
    XlaSendFromHost = "tf._XlaSendFromHost" {}
    XlaSendFromHostV2 = "tf._XlaSendFromHostV2" {}
    HostReceive = XlaRecvAtHost | XlaRecvAtHostV2 {}
    HostTransfer = XlaRecvAtHost | XlaRecvAtHostV2 | XlaSendFromHost | XlaSendFromHostV2 { attrs(key: str, device_type) }
    /// A transfer whose core is an attribute, not an operand.
    FixedHostTransfer = XlaRecvAtHost | XlaSendFromHost { attrs(device_ordinal) }
}
