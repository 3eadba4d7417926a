//! The table of how each op is priced. `formulas` has the arithmetic, and no other file here names an op's cost.

use crate::ir::{Branch, Call, Callable, Ir, Loop, Op, OpName, RegionBranch, Trait};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// Does no work when the program runs: a constant, a terminator, an allocation.
    Free,
    /// Its results are its operands' memory, seen another way.
    View,
    /// Reads its operands and writes its results.
    Copy,
    /// Reads only as much as it writes.
    Slice,
    /// Writes only this operand, into another.
    Update(usize),
    /// Moves its result from memory to a register.
    Load,
    /// Moves its first operand from a register to memory.
    Store,
    /// So many FLOPs for each element of the result.
    Each(u8),
    /// So many FLOPs for each element of the first operand.
    EachInput(u8),
    /// Combines the first operand's elements until those of the result are left.
    Reduce,
    /// As `Reduce`, and then divides.
    Mean,
    By(Formula),
    /// Runs its body for each point of its loops.
    Structured,
    /// Runs each of its regions, or the functions that it names, once.
    Sequence,
    /// Runs one of them.
    Choice,
    /// Runs all of them as often as its trip count says.
    Repeat,
    /// Runs a condition and a body, until the first says no.
    While,
    Unknown,
}

/// An op whose FLOPs depend on its attributes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Formula {
    Dot,
    Einsum,
    Convolution,
    ReduceWindow,
    SelectAndScatter,
    Scatter,
    Map,
    Sort,
    Fft,
    Cholesky,
    TriangularSolve,
    AddMany,
    MatMul,
    FullyConnected,
    /// The filter has the output's channels last, or first.
    ConvolutionByLast,
    ConvolutionByFirst,
    Depthwise,
    /// The filter is the second operand, and the gradient or the input the third.
    TransposedConvolution,
    FilterGradient,
    Pool,
    VectorContraction,
}

use self::Formula::*;
use Rule::*;

type Table = &'static [(Rule, &'static str)];

const HLO: Table = &[
    (Free, "constant create_token after_all get_dimension_size replica_id partition_id"),
    (View, "reshape dynamic_reshape bitcast_convert tuple get_tuple_element optimization_barrier set_dimension_size"),
    (
        Copy,
        "broadcast broadcast_in_dim dynamic_broadcast_in_dim transpose reverse concatenate pad dynamic_pad iota \
         dynamic_iota constant_like copy all_gather all_to_all collective_broadcast collective_permute",
    ),
    (Slice, "slice dynamic_slice real_dynamic_slice gather dynamic_gather torch_index_select"),
    (Update(1), "dynamic_update_slice"),
    (
        Each(1),
        "abs add and atan2 cbrt ceil compare complex convert cosine count_leading_zeros divide exponential \
         exponential_minus_one floor imag is_finite log log_plus_one logistic maximum minimum multiply negate not or \
         popcnt power real reduce_precision remainder round_nearest_afz round_nearest_even rsqrt select shift_left \
         shift_right_arithmetic shift_right_logical sign sine sqrt subtract tan tanh xor clamp acos acosh asin asinh \
         atan atanh bessel_i1e conj cosh digamma erf erf_inv erfc is_inf is_neg_inf is_pos_inf lgamma mulhi next_after \
         polygamma sinh square zeta broadcast_add broadcast_and broadcast_atan2 broadcast_compare broadcast_complex \
         broadcast_divide broadcast_maximum broadcast_minimum broadcast_multiply broadcast_or broadcast_power \
         broadcast_remainder broadcast_select broadcast_subtract broadcast_xor",
    ),
    (Each(2), "uniform_quantize uniform_dequantize"),
    (Each(4), "batch_norm_inference"),
    (Each(8), "batch_norm_training"),
    (Reduce, "reduce"),
    (By(Dot), "dot dot_general"),
    (By(Einsum), "einsum"),
    (By(Convolution), "convolution"),
    (By(ReduceWindow), "reduce_window"),
    (By(SelectAndScatter), "select_and_scatter"),
    (By(Scatter), "scatter"),
    (By(Map), "map"),
    (By(Sort), "sort top_k"),
    (By(Fft), "fft"),
    (By(Cholesky), "cholesky"),
    (By(TriangularSolve), "triangular_solve"),
    (Sequence, "composite"),
    (Choice, "if case"),
    (While, "while"),
];

const TENSORFLOW: Table = &[
    (Free, "Const NoOp Placeholder VarHandleOp Shape ShapeN Rank Size Assert"),
    (
        View,
        "Identity IdentityN StopGradient PreventGradient Snapshot EnsureShape Reshape Squeeze ExpandDims Bitcast \
         ReadVariableOp XlaSharding",
    ),
    (
        Copy,
        "Transpose ConcatV2 Pack Unpack Split SplitV Pad PadV2 MirrorPad Tile BroadcastTo Fill ZerosLike OnesLike Range \
         OneHot ReverseV2 SpaceToBatchND BatchToSpaceND SpaceToDepth DepthToSpace ResizeNearestNeighbor \
         AssignVariableOp",
    ),
    (Slice, "Slice StridedSlice Gather GatherV2 GatherNd ResourceGather"),
    (
        Each(1),
        "Abs Acos Add AddV2 Asin Atan Atan2 BiasAdd BitwiseAnd BitwiseOr BitwiseXor Cast Ceil Cos Cosh Div DivNoNan Elu \
         Equal Erf Erfc Exp Expm1 Floor FloorDiv FloorMod Greater GreaterEqual IsFinite IsInf IsNan LeakyRelu Less \
         LessEqual Log Log1p LogicalAnd LogicalNot LogicalOr Maximum Minimum Mod Mul Neg NotEqual Pow RealDiv \
         Reciprocal Relu Relu6 Relu6Grad ReluGrad Rint Round Rsqrt Select SelectV2 Selu Sigmoid Sign Sin Sinh Softplus \
         Softsign Sqrt Square Sub Tan Tanh ClipByValue Cumsum Cumprod",
    ),
    (Each(2), "SquaredDifference"),
    (Each(3), "SigmoidGrad TanhGrad"),
    (Each(4), "FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3 FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars"),
    (Each(5), "Softmax LogSoftmax"),
    (Reduce, "Sum Prod Max Min All Any ArgMax ArgMin BiasAddGrad"),
    (Mean, "Mean"),
    (By(AddMany), "AddN"),
    (By(MatMul), "MatMul _FusedMatMul BatchMatMul BatchMatMulV2 BatchMatMulV3"),
    (By(Einsum), "Einsum"),
    (By(ConvolutionByLast), "Conv2D Conv3D _FusedConv2D"),
    (By(Depthwise), "DepthwiseConv2dNative"),
    (By(TransposedConvolution), "Conv2DBackpropInput"),
    (By(FilterGradient), "Conv2DBackpropFilter"),
    (By(Pool), "MaxPool AvgPool MaxPool3D AvgPool3D"),
    (By(Sort), "TopKV2"),
    (Sequence, "XlaCallModule"),
    (Choice, "If IfRegion Case CaseRegion"),
    (While, "While WhileRegion"),
];

const TFLITE: Table = &[
    (Free, "pseudo_const pseudo_qconst pseudo_sparse_const pseudo_sparse_qconst no_value shape rank var_handle"),
    (View, "reshape squeeze expand_dims bitcast read_variable"),
    (
        Copy,
        "transpose concatenation pack unpack split split_v pad padv2 mirror_pad tile broadcast_to fill zeros_like range \
         one_hot reverse_v2 space_to_batch_nd batch_to_space_nd space_to_depth depth_to_space resize_nearest_neighbor \
         densify assign_variable",
    ),
    (Slice, "slice strided_slice gather gather_nd embedding_lookup"),
    (Update(1), "dynamic_update_slice"),
    (
        Each(1),
        "abs add atan2 bitwise_xor cast ceil cos cumsum div elu equal exp floor floor_div floor_mod gelu greater \
         greater_equal hard_swish leaky_relu less less_equal log logical_and logical_not logical_or logistic maximum \
         minimum mul neg not_equal pow prelu relu relu6 relu_0_to_1 relu_n1_to_1 right_shift round rsqrt select \
         select_v2 sign sin sqrt square sub tanh",
    ),
    (Each(2), "quantize dequantize squared_difference"),
    (Each(3), "l2_normalization"),
    (Each(4), "fake_quant"),
    (Each(5), "softmax log_softmax"),
    (Reduce, "sum reduce_prod reduce_max reduce_min reduce_all reduce_any arg_max arg_min"),
    (Mean, "mean"),
    (By(AddMany), "add_n"),
    (By(MatMul), "batch_matmul"),
    (By(FullyConnected), "fully_connected"),
    (By(ConvolutionByFirst), "conv_2d"),
    (By(ConvolutionByLast), "conv_3d"),
    (By(Depthwise), "depthwise_conv_2d"),
    (By(TransposedConvolution), "transpose_conv"),
    (By(Pool), "max_pool_2d average_pool_2d"),
    (By(Sort), "topk_v2"),
    (Choice, "if"),
    (While, "while"),
];

const BUFFERS: Table = &[
    (Free, "empty alloc alloca alloc_tensor dealloc dealloc_tensor dim rank global get_global assume_alignment"),
    (
        View,
        "cast bitcast reshape expand_shape collapse_shape subview view reinterpret_cast extract_strided_metadata \
         memory_space_cast transpose to_tensor to_buffer to_memref extract_aligned_pointer_as_index",
    ),
    (Copy, "copy clone concat pad splat from_elements materialize_in_destination"),
    (Slice, "extract_slice gather"),
    (Update(0), "insert_slice parallel_insert_slice"),
    (Load, "load extract"),
    (Store, "store insert"),
];

const CASTS: &str = "bitcast extf extsi extui fptosi fptoui index_cast index_castui sitofp truncf trunci uitofp";

const VECTOR: Table = &[
    (Free, "broadcast splat extract insert extract_strided_slice insert_strided_slice from_elements to_elements step"),
    (Free, "shape_cast bitcast transpose shuffle create_mask constant_mask print"),
    (Load, "load maskedload gather transfer_read"),
    (Store, "store transfer_write"),
    (Each(2), "fma outerproduct"),
    (EachInput(1), "reduction multi_reduction"),
    (By(VectorContraction), "contract"),
];

/// A dialect's table, and the rule for its other ops.
fn table(dialect: &str) -> (Table, Rule) {
    match dialect {
        "stablehlo" | "mhlo" | "chlo" => (HLO, Unknown),
        "tf" => (TENSORFLOW, Unknown),
        "tfl" => (TFLITE, Unknown),
        "tensor" | "memref" | "bufferization" => (BUFFERS, Unknown),
        "vector" => (VECTOR, Unknown),
        "arith" => (&[(Each(0), CASTS)], Each(1)),
        "math" => (&[(Each(2), "fma")], Each(1)),
        "complex" => (&[(Each(0), "create re im bitcast")], Each(1)),
        "index" | "shape" | "ub" | "cf" => (&[], Free),
        "linalg" => (&[(Free, "index"), (Copy, "pack unpack"), (Each(5), "softmax")], Unknown),
        "affine" => (
            &[(Load, "load vector_load"), (Store, "store vector_store"), (Choice, "if"), (Free, "apply min max")],
            Unknown,
        ),
        "scf" => (
            &[(Choice, "if index_switch"), (Sequence, "execute_region reduce forall.in_parallel"), (While, "while")],
            Unknown,
        ),
        "quant" | "quantfork" | "quantization" => (&[(Each(2), "qcast dcast"), (View, "scast stats")], Unknown),
        "tf_executor" => (&[(Sequence, "graph island")], Unknown),
        "tf_device" => (&[(Sequence, "cluster launch parallel_execute")], Unknown),
        "builtin" => (&[(Sequence, "module"), (View, "unrealized_conversion_cast")], Unknown),
        "sdy" => (&[(Free, "mesh"), (View, "sharding_constraint")], Unknown),
        _ => (&[], Unknown),
    }
}

fn look_up(ir: &Ir, op: Op) -> Rule {
    let (dialect, mnemonic) = ir.name(op).split_once('.').unwrap_or_default();
    let (table, default) = table(dialect);
    let listed = table.iter().find(|(_, names)| names.split(' ').any(|name| name == mnemonic));
    match listed {
        Some(&(rule, _)) => rule,
        None if ir.interface::<Call>(op).is_some() || ir.interface::<Callable>(op).is_some() => Sequence,
        None if ir.interface::<Loop>(op).is_some() => Repeat,
        None if ir.def(op).is_some_and(|def| def.declares("LinalgOp")) => Structured,
        None if ir.interface::<RegionBranch>(op).is_some_and(|branch| branch.runs_at_most_once) => Choice,
        None if ir.interface::<Branch>(op).is_some() => Free,
        None if ir.has_trait(op, Trait::ConstantLike) || ir.has_trait(op, Trait::Terminator) => Free,
        None => default,
    }
}

/// The rule for each name that has been met.
#[derive(Default)]
pub struct Rules(FxHashMap<OpName, Rule>);

impl Rules {
    pub fn of(&mut self, ir: &Ir, op: Op) -> Rule {
        // Where the syntax is inferred, so are the operands.
        if ir.inferred_syntax(op).is_some() {
            return Unknown;
        }
        *self.0.entry(ir.op_name(op)).or_insert_with(|| look_up(ir, op))
    }
}

impl Rule {
    /// Whether the ops in its regions are priced on their own. Otherwise the regions say what it does to elements.
    pub fn is_control(self) -> bool {
        matches!(self, Sequence | Choice | Repeat | While)
    }
}
