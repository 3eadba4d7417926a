//! The tables that say how each op is compiled.

mod affine;
mod arith;
mod combining;
mod complex;
mod control;
mod conversion;
mod library;
mod linalg;
mod llvm;
mod math;
mod memref;
mod parallel;
mod printing;
mod scf;
mod tensor;
mod vector;
mod views;
mod wide;

use super::{Outcome, Site, cannot_run, models};
use crate::dialects::linalg::views::Structured;
use crate::ir::{Ir, Op};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

pub use library::library_call;

/// Reads the op once, and compiles it.
pub type Prepare = fn(&mut Site) -> Outcome<()>;

/// An entry serves several ops if their names stand together, with spaces between them.
pub type Table = &'static [(&'static str, Prepare)];

#[rustfmt::skip]
static TABLES: &[Table] = &[
    arith::OPS,
    complex::OPS,
    control::OPS,
    math::FUNCTIONS,
    math::OPS,
    scf::OPS,
    affine::OPS,
    parallel::OPS,
    memref::OPS,
    views::OPS,
    tensor::OPS,
    conversion::OPS,
    linalg::OPS,
    vector::OPS,
    vector::memory::OPS,
    vector::reductions::OPS,
    vector::shapes::OPS,
    llvm::OPS,
    llvm::constants::OPS,
    llvm::intrinsics::OPS,
    llvm::memory::OPS,
];

fn entries(table: Table) -> impl Iterator<Item = (&'static str, Prepare)> {
    table.iter().flat_map(|&(names, prepare)| names.split_whitespace().map(move |name| (name, prepare)))
}

static BY_NAME: LazyLock<FxHashMap<&str, Prepare>> =
    LazyLock::new(|| TABLES.iter().copied().flat_map(entries).collect());

pub fn find(ir: &Ir, op: Op) -> Outcome<Prepare> {
    match (BY_NAME.get(ir.name(op)), ir.def(op)) {
        (Some(&prepare), Some(_)) => Ok(wide::find(ir, op).unwrap_or(prepare)),
        (None, _) if Structured::cast(ir, op).is_some() => Ok(linalg::structured),
        (Some(_), None) => Err(cannot_run("is not written as its known definition has it")),
        (None, _) if models::knows(ir, op) => Ok(models::prepare),
        (None, _) => Err(cannot_run("is not among the ops that the interpreter knows")),
    }
}

#[test]
fn the_tables_name_only_known_ops_and_each_once() {
    use crate::ir::OpRegistry;
    assert_eq!(TABLES.iter().copied().flat_map(entries).count(), BY_NAME.len());
    let unknown: Vec<_> =
        BY_NAME.keys().filter(|name| crate::dialects::REGISTRY.resolve(name).def().is_none()).collect();
    assert!(unknown.is_empty(), "{unknown:?}");
}
