//! The known dialects: op tables, custom syntax, verifiers and folds.

mod affine;
pub mod arith;
mod bufferization;
pub mod builtin;
pub mod cf;
mod chlo;
mod complex;
mod fold_needs;
pub mod func;
mod gpu;
mod index;
mod inlining;
pub mod linalg;
pub mod llvm;
mod math;
pub mod memref;
pub mod mhlo;
mod ml_program;
pub mod quant;
pub mod scf;
mod shaped;
pub mod stablehlo;
mod tables;
pub mod tensor;
pub mod tf;
pub mod tf_device;
pub mod tf_executor;
mod tf_saved_model;
pub mod tfl;
pub mod triton;
mod type_rules;
pub mod ub;
mod users;
mod vector;

pub use fold_needs::fold_needs;
pub use inlining::llvm::rehome_stack_slots;
pub use inlining::{allocates_on_stack, frees_stack, inlining};
#[cfg(target_arch = "wasm32")]
pub use tables::TABLE_NAMES;
pub use users::{add_tables, import_definitions, tables_needed_by};

use crate::ir::limits::MAX_ERRORS;
use crate::ir::{Diagnostic, Ir};
use crate::rewrite::Pattern;
use crate::syntax::{self, PResult, Registry};
use std::sync::Arc;

#[rustfmt::skip]
pub static REGISTRY: Registry = Registry { built_in: tables::BUILT_IN, dialects: &[
    &builtin::DIALECT,
    &func::DIALECT,
    &arith::DIALECT,
    &math::DIALECT,
    &cf::DIALECT,
    &scf::DIALECT,
    &ub::DIALECT,
    &memref::DIALECT,
    &tensor::DIALECT,
    &affine::DIALECT,
    &linalg::DIALECT,
    &vector::DIALECT,
    &bufferization::DIALECT,
    &index::DIALECT,
    &complex::DIALECT,
    &llvm::DIALECT,
    &gpu::DIALECT,
    &triton::DIALECT,
    &triton::GPU_DIALECT,
    &quant::DIALECT,
    &quant::forks::TFLITE,
    &quant::forks::TENSORFLOW,
    &stablehlo::DIALECT,
    &tfl::DIALECT,
    &mhlo::DIALECT,
    &chlo::DIALECT,
    &mhlo::SHAPE_DIALECT,
    &ml_program::DIALECT,
    &tf::DIALECT,
    &tf::TYPE_DIALECT,
    &tf_device::DIALECT,
    &tf_executor::DIALECT,
    &tf_saved_model::DIALECT,
]};

/// The patterns that `canonicalize` applies.
#[rustfmt::skip]
pub const CANONICALIZATIONS: &[&[Pattern]] = &[
    arith::PATTERNS,
    func::PATTERNS,
    cf::PATTERNS,
    scf::PATTERNS,
    memref::PATTERNS,
    tensor::PATTERNS,
];

/// Reads and verifies a module, as strictly as mlir-opt does. Its warnings come too, even with an error.
pub fn read_with_warnings(source: impl Into<Arc<String>>) -> (PResult<Ir>, Vec<Diagnostic>) {
    let (parsed, warnings) = syntax::parse(source.into(), &REGISTRY);
    let verified = parsed.and_then(|ir| match crate::analysis::verify(&ir) {
        Ok(()) => Ok(ir),
        Err(error) => Err(error.to_diagnostic(&ir).into()),
    });
    (verified, warnings)
}

pub fn read(source: impl Into<Arc<String>>) -> PResult<Ir> {
    read_with_warnings(source).0
}

/// Reads all that can be read, with its warnings and then the errors that `read` would stop at. The module can be
/// shown, but passes need one without errors.
pub fn read_tolerantly(source: impl Into<Arc<String>>) -> (Ir, Vec<Diagnostic>) {
    let (mut ir, mut errors) = syntax::parse_tolerantly(source.into(), &REGISTRY);
    // After a syntax error, the verifier would mostly report its consequences.
    let is_well_written = !errors.iter().any(Diagnostic::is_error);
    if is_well_written {
        let Err(fault) = crate::analysis::verify(&ir) else { return (ir, errors) };
        errors.push(fault.to_diagnostic(&ir));
    }
    for fault in crate::analysis::malformed_ops(&ir) {
        let error = fault.to_diagnostic(&ir);
        if is_well_written && errors.len() < MAX_ERRORS && !errors.contains(&error) {
            errors.push(error);
        }
        if fault.op != ir.root() {
            ir.forget_def(fault.op);
        }
    }
    (ir, errors)
}

#[cfg(test)]
mod reading_tests;

#[cfg(test)]
mod tests;
