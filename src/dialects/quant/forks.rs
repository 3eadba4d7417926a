//! TFLite's and TensorFlow's copies of the quant dialect's ops. They have only the generic form.

use super::{Stats, fold_round_trip};
use crate::ir::*;
use crate::syntax::Dialect;

pub static TFLITE: Dialect = Dialect { name: "quantfork", lookup: Some(lookup), ..Dialect::DEFAULT };
pub static TENSORFLOW: Dialect = Dialect { name: "quantization", ..TFLITE };

const ELEMENTS: AttrRule = AttrRule::new("constant vector/tensor attribute", Attr::is_elements);
const CAST: OpDef =
    OpDef { operands: &[one("arg", ANY)], results: &[one("result", ANY)], traits: &[Trait::Pure], ..OpDef::DEFAULT };

static OPS: &[OpDef] = &[
    OpDef { name: "qcast", summary: "Rounds floats to a quantized type.", ..CAST },
    OpDef { name: "dcast", summary: "Gives the floats that quantized values stand for.", ..CAST },
    OpDef {
        name: "scast",
        summary: "Reads quantized values as the integers that store them, or the reverse.",
        fold: Some(fold_round_trip),
        ..CAST
    },
    OpDef {
        name: "stats",
        summary: "Passes a tensor on, and records the range that it was seen to have.",
        attrs: &[
            required_attr("layerStats", ELEMENTS),
            optional_attr("axisStats", ELEMENTS),
            optional_attr("axis", ANY_ATTR),
        ],
        traits: &[],
        verify: Some(verify_statistics),
        ..CAST
    },
];

fn lookup(name: &str) -> Option<&'static OpDef> {
    let short_name = name.split_once('.')?.1;
    let def = OPS.iter().find(|def| def.name == short_name)?;
    Some(Context::keep(OpDef { name: Ident::new(name).as_str(), ..*def }))
}

fn verify_statistics(ir: &Ir, op: Op) -> PassResult {
    let stats = Stats::wrap(op);
    ir.require(op, ir.ty(stats.arg(ir)).is_tensor(), "arg needs to be a tensor")?;
    let range = stats.layer_stats(ir).and_then(Attr::ty);
    let is_range = range.is_some_and(|ty| ty.shape() == Some(&[2]) && ty.element_or_self().is_float());
    ir.require(op, is_range, "layerStats must have shape [2] and a floating point element type")?;
    ir.require(op, stats.axis(ir).is_some() || stats.axis_stats(ir).is_none(), "axis must be specified for axisStats")
}
