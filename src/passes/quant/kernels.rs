//! What TFLite's kernels can do with quantized tensors.

use crate::dialects::{arith, func, quant, tfl};
use crate::ir::{Ir, Op, Trait, View};
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// The tfl ops that can give a quantized result.
const INTEGER_KERNELS: &str = "\
    NumericVerify abs add arg_max arg_min average_pool_2d basic_lstm batch_matmul batch_to_space_nd \
    bidirectional_sequence_lstm broadcast_to concatenation conv_2d depth_to_space depthwise_conv_2d div \
    dynamic_update_slice embedding_lookup equal exp expand_dims external_const fake_quant fill fully_connected \
    gather gather_nd gelu greater greater_equal hard_swish l2_normalization leaky_relu less less_equal log \
    log_softmax logistic lstm matrix_diag matrix_set_diag max_pool_2d maximum mean minimum mirror_pad mul one_hot \
    pack pad padv2 prelu pseudo_const pseudo_sparse_const rank reduce_max reduce_min reduce_prod relu relu6 \
    relu_0_to_1 relu_n1_to_1 reshape resize_bilinear resize_nearest_neighbor reverse_sequence reverse_v2 rsqrt \
    scatter_nd select select_v2 shape slice softmax space_to_batch_nd space_to_depth sparse_to_dense split split_v \
    sqrt squared_difference squeeze strided_slice sub sum svdf tanh tile topk_v2 transpose transpose_conv \
    unidirectional_sequence_lstm unidirectional_sequence_rnn unique unpack";

pub fn is_quantizable(ir: &Ir, op: Op) -> bool {
    static KERNELS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| INTEGER_KERNELS.split_whitespace().collect());
    let name = ir.name(op);
    if ir.has_trait(op, Trait::Terminator) || matches!(name, quant::TflQCast::NAME | quant::TflDCast::NAME) {
        return false;
    }
    matches!(name, arith::Constant::NAME | func::Constant::NAME | quant::TflStats::NAME)
        || name.strip_prefix("tfl.").is_some_and(|name| KERNELS.contains(name))
        || ir.str_attr(op, "_tfl_quant_trait") == Some("fully_quantizable")
        || keeps_float_results(ir, op)
}

/// Whether the op's attributes say that it takes quantized operands and still gives the results it has.
pub fn keeps_float_results(ir: &Ir, op: Op) -> bool {
    let is_set = |name| ir.bool_attr(op, name) == Some(true);
    let declared = || ir.attr(op, "_output_types").and_then(|types| types.as_array());
    is_set("_output_quantized")
        && is_set("_support_output_type_float_in_quantized_op")
        && declared()
            .is_some_and(|types| types.iter().map(|ty| ty.as_type()).eq(ir.result_types(op).map(|ty| ty.element())))
}

/// How an op takes 8-bit weights beside float activations.
#[derive(Clone, Copy)]
pub struct DynamicRange {
    pub weights: &'static [usize],
    /// The weight's axis of output channels, if each channel can have its own scale.
    pub channel_axis: Option<usize>,
    /// Without such a kernel, the weight is only stored small, and dequantized before use.
    pub has_kernel: bool,
    /// Whether it has the attribute `asymmetric_quantize_inputs`.
    pub has_asymmetric_inputs: bool,
}

pub fn dynamic_range(name: &str) -> Option<DynamicRange> {
    const LSTM: &[usize] = &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 16];
    const TWO_WAY_LSTM: &[usize] = &[
        1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 16, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 33, 40, 41, 42, 43, 44, 45,
        46, 47,
    ];
    let stored = DynamicRange { weights: &[1], channel_axis: None, has_kernel: false, has_asymmetric_inputs: false };
    let product = DynamicRange { has_kernel: true, has_asymmetric_inputs: true, ..stored };
    Some(match name {
        tfl::Conv2D::NAME => DynamicRange { channel_axis: Some(0), has_kernel: true, ..stored },
        tfl::DepthwiseConv2D::NAME => DynamicRange { channel_axis: Some(3), has_kernel: true, ..stored },
        tfl::FullyConnected::NAME => DynamicRange { channel_axis: Some(0), ..product },
        tfl::BatchMatMul::NAME => product,
        tfl::TransposeConv::NAME | tfl::EmbeddingLookup::NAME => DynamicRange { channel_axis: Some(0), ..stored },
        tfl::Gather::NAME => DynamicRange { weights: &[0], ..stored },
        tfl::Lstm::NAME | tfl::UnidirectionalSequenceLstm::NAME => DynamicRange { weights: LSTM, ..product },
        tfl::BidirectionalSequenceLstm::NAME => DynamicRange { weights: TWO_WAY_LSTM, ..product },
        tfl::UnidirectionalSequenceRnn::NAME | tfl::Svdf::NAME => DynamicRange { weights: &[1, 2], ..product },
        _ => return None,
    })
}

/// The operand that is a bias, and the two whose products it is added to.
pub fn bias(name: &str) -> Option<(usize, [usize; 2])> {
    match name {
        tfl::Conv2D::NAME
        | tfl::DepthwiseConv2D::NAME
        | tfl::FullyConnected::NAME
        | tfl::Conv3D::NAME
        | tfl::Conv3DTranspose::NAME => Some((2, [0, 1])),
        tfl::TransposeConv::NAME => Some((3, [1, 2])),
        tfl::Svdf::NAME => Some((3, [2, 4])),
        _ => None,
    }
}

/// The name of a `tfl.custom` op's kernel.
pub fn custom_code(ir: &Ir, op: Op) -> Option<&'static str> {
    tfl::Custom::cast(ir, op)?.custom_code(ir)
}

/// Reads an option of the form `Name=setting,Other=setting`, each setting by `read`.
pub fn custom_settings<'a, T>(
    option: &str,
    text: &'a str,
    read: impl Fn(&str) -> Option<T>,
) -> Result<Vec<(&'a str, T)>, String> {
    let entry = |entry: &'a str| {
        let setting = entry.split_once('=').and_then(|(name, setting)| Some((name, read(setting)?)));
        setting.ok_or_else(|| format!("the option '{option}' cannot take '{entry}'"))
    };
    text.split_terminator(',').map(entry).collect()
}
