//! The options of `tfl-quantize`.

use super::super::kernels;
use crate::ir::{Ir, Op};
use crate::rewrite::{OptionDef, OptionKind, Options};

const VERIFY: &str = "numeric-verify";
const TOLERANCE: &str = "error-tolerance";
pub const WHOLE_MODEL: &str = "whole-model-verify";
const LOG: &str = "log-if-failed";
const DYNAMIC_RANGE: &str = "enable-dynamic-range-quantization";
pub const WEIGHTS_ONLY: &str = "enable-weight-only-quantization";
pub const LEGACY: &str = "legacy-quantize";
pub const BLOCKED_OPS: &str = "ops-blocklist";
pub const BLOCKED_LOCATIONS: &str = "locs-blocklist";
pub const CUSTOM_OPS: &str = "enable-custom-op-weight-only";
pub const FLOAT16: &str = "enable-float16-quantization";
const MODE: &str = "qdq-conversion-mode";

pub const OPTIONS: &[OptionDef] = &[
    OptionDef::new(VERIFY, OptionKind::Bool, "false", "Keeps each float op, and compares it with the quantized one."),
    OptionDef::new(TOLERANCE, OptionKind::Float, "5.0", "The difference, in steps, that the comparison allows."),
    OptionDef::new(WHOLE_MODEL, OptionKind::Bool, "false", "Feeds the float ops from each other, so errors add up."),
    OptionDef::new(LOG, OptionKind::Bool, "false", "Makes the comparison log a difference past the tolerance."),
    OptionDef::new(DYNAMIC_RANGE, OptionKind::Bool, "false", "Gives ops 8-bit weights beside float activations."),
    OptionDef::new(WEIGHTS_ONLY, OptionKind::Bool, "false", "With dynamic range, dequantizes each weight before use."),
    OptionDef::new(LEGACY, OptionKind::Bool, "false", "Rounds constants in single precision, as TOCO did."),
    OptionDef::new(BLOCKED_OPS, OptionKind::List, "", "The names of ops that stay float."),
    OptionDef::new(BLOCKED_LOCATIONS, OptionKind::List, "", "The location names of ops that stay float."),
    OptionDef::new(CUSTOM_OPS, OptionKind::Text, "", "Custom ops, and whether each needs float weights: Op=true."),
    OptionDef::new(FLOAT16, OptionKind::Bool, "false", "The weights are f16, and stay behind their dequantize ops."),
    OptionDef::new(
        MODE,
        OptionKind::Choice(&["NoQDQ", "Static", "Dynamic"]),
        "NoQDQ",
        "How the model was marked. Dynamic implies dynamic range; Static never mixes float and quantized operands.",
    ),
];

/// The attributes of each `tfl.NumericVerify`.
#[derive(Clone, Copy)]
pub struct Verifier {
    pub tolerance: f32,
    pub logs: bool,
}

pub struct Settings<'a> {
    pub options: &'a Options,
    pub verifier: Option<Verifier>,
    pub is_dynamic_range: bool,
    pub folds_weights: bool,
    custom_ops: Vec<(&'a str, bool)>,
}

impl<'a> Settings<'a> {
    pub fn read(options: &'a Options) -> Result<Self, String> {
        let verifier = Verifier { tolerance: options.float(TOLERANCE) as f32, logs: options.flag(LOG) };
        let is_dynamic_range = options.flag(DYNAMIC_RANGE) || options.text(MODE) == "Dynamic";
        Ok(Self {
            options,
            verifier: options.flag(VERIFY).then_some(verifier),
            is_dynamic_range,
            folds_weights: is_dynamic_range || options.text(MODE) != "Static",
            custom_ops: kernels::custom_settings(CUSTOM_OPS, options.text(CUSTOM_OPS), |text| text.parse().ok())?,
        })
    }

    pub fn verifies_whole_model(&self) -> bool {
        self.verifier.is_some() && self.options.flag(WHOLE_MODEL)
    }

    /// For a custom op that the options list, whether it needs its weights dequantized.
    pub fn custom_op(&self, ir: &Ir, op: Op) -> Option<bool> {
        let code = kernels::custom_code(ir, op)?;
        self.custom_ops.iter().rfind(|entry| entry.0 == code).map(|entry| entry.1)
    }

    pub fn is_quantizable(&self, ir: &Ir, op: Op) -> bool {
        kernels::is_quantizable(ir, op) || self.custom_op(ir, op).is_some()
    }

    pub fn lists(&self, option: &str, name: &str) -> bool {
        self.options.list(option).contains(&name)
    }
}
