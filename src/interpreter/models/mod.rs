//! The ops that models are made of: StableHLO with MHLO and CHLO, TensorFlow, TFLite and the quant dialects.
//!
//! `kernels` has the algorithms, `hlo` and `tf` read each op's settings, and `job` stands between an op and the machine.

mod control;
mod hlo;
mod job;
mod kernels;
mod pointwise;
#[cfg(test)]
mod tests;
mod tf;

use super::{Machine, OrMalformed, Outcome, Site, Tensor};
use crate::dialects::quant::Uniform;
use crate::ir::{Ir, Op, Type};
use job::Kernel;
use kernels::functions::{BINARY, UNARY};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

pub use kernels::complex::{Complex, I, ONE, complex};
pub use tf::held_by_variable;

/// An entry serves several ops if their names stand together, with spaces between them.
type Table = &'static [(&'static str, Kernel)];

static TABLES: &[Table] = &[
    control::OPS,
    hlo::algebra::OPS,
    hlo::reductions::OPS,
    hlo::shapes::OPS,
    pointwise::OPS,
    tf::OPS,
    tf::layers::OPS,
    tf::shapes::OPS,
];

static BY_NAME: LazyLock<FxHashMap<&str, Kernel>> = LazyLock::new(|| {
    let unary = UNARY.iter().map(|(names, function)| (*names, Kernel::Unary(function)));
    let binary = BINARY.iter().map(|(names, function)| (*names, Kernel::Binary(function)));
    let entries = TABLES.iter().copied().flatten().copied().chain(unary).chain(binary);
    entries.flat_map(|(names, kernel)| names.split_whitespace().map(move |name| (name, kernel))).collect()
});

/// An op of MHLO means what its namesake in StableHLO means, and CHLO's `broadcast_add` what `add` does.
fn kernel_of(ir: &Ir, op: Op) -> Option<Kernel> {
    let name = ir.name(op);
    let in_dialect = |dialect: &str, mnemonic: &str| BY_NAME.get(format!("{dialect}.{mnemonic}").as_str());
    let found = match name.strip_prefix("mhlo.").or(name.strip_prefix("chlo.broadcast_")) {
        Some(mnemonic) => in_dialect("stablehlo", mnemonic).or_else(|| in_dialect("chlo", mnemonic)),
        None => BY_NAME.get(name),
    };
    found.copied()
}

/// The generic form is exact, so such an op needs no definition.
pub fn knows(ir: &Ir, op: Op) -> bool {
    ir.inferred_syntax(op).is_none() && !ir.op_name(op).is_misfit() && kernel_of(ir, op).is_some()
}

/// The numbers that a tensor of a quantized type stands for; `None` for any other type.
pub fn real_values(machine: &mut Machine, stored: &Tensor, ty: Type) -> Option<Tensor> {
    kernels::quantize::dequantize(machine, stored, &Uniform::of(ty)?).ok()
}

pub fn prepare(site: &mut Site) -> Outcome<()> {
    kernel_of(site.ir, site.op).or_malformed()?.prepare(site)
}
