//! Typed views of the TFLite ops that passes, folds and verifiers name.

crate::ir::views! {
    PseudoConst = "tfl.pseudo_const" { results(output) attrs(value) }
    PseudoQConst = "tfl.pseudo_qconst" { attrs(qtype, value) }
    NoValue = "tfl.no_value" {}
    Quantize = "tfl.quantize" { operands(input) results(output) attrs(qtype) }
    Dequantize = "tfl.dequantize" { operands(input) results(output) }
    NumericVerify = "tfl.NumericVerify" { attrs(tolerance, log_if_failed) }
    Custom = "tfl.custom" { attrs(custom_code: str) }
    CustomTf = "tfl.custom_tf" {}

    Add = "tfl.add" {}
    Sub = "tfl.sub" {}
    Mul = "tfl.mul" {}
    Div = "tfl.div" {}
    Binary = Add | Sub | Mul | Div { operands(lhs, rhs) attrs(fused_activation_function: str) }
    Shape = "tfl.shape" {}
    Rank = "tfl.rank" {}
    Reshape = "tfl.reshape" {}
    Squeeze = "tfl.squeeze" {}
    Slice = "tfl.slice" { operands(input, begin, size) results(output) }
    ShapeOp = Shape | Rank | Reshape | Squeeze | Slice { operands(input) }
    Transpose = "tfl.transpose" {}
    Concatenation = "tfl.concatenation" {}
    TopKV2 = "tfl.topk_v2" { operands(input, k) results(values, indices) }

    Conv2D = "tfl.conv_2d" {}
    DepthwiseConv2D = "tfl.depthwise_conv_2d" {}
    Conv3D = "tfl.conv_3d" {}
    Conv3DTranspose = "tfl.conv_3d_transpose" {}
    BatchMatMul = "tfl.batch_matmul" {}
    Gather = "tfl.gather" {}
    Lstm = "tfl.lstm" {}
    BidirectionalSequenceLstm = "tfl.bidirectional_sequence_lstm" {}
    UnidirectionalSequenceRnn = "tfl.unidirectional_sequence_rnn" {}
    Svdf = "tfl.svdf" {}
    FullyConnected = "tfl.fully_connected" { attrs(asymmetric_quantize_inputs: bool) }
    UnidirectionalSequenceLstm = "tfl.unidirectional_sequence_lstm" {}
    TransposeConv = "tfl.transpose_conv" {}
    EmbeddingLookup = "tfl.embedding_lookup" { results(output) }
    /// The kernels that accept a quantized weight beside float operands.
    SelfDequantizing = TransposeConv | EmbeddingLookup { operands(output_shape, weights) }

    Hashtable = "tfl.hashtable" { attrs(table_id, key_dtype, value_dtype) }
    HashtableFind = "tfl.hashtable_find" {}
    HashtableImport = "tfl.hashtable_import" {}
    HashtableSize = "tfl.hashtable_size" {}
}
