//! CHLO, the ops that frameworks emit and that expand to StableHLO: all that its imported table lacks.

mod scan;

use super::stablehlo::numbers::RAGGED_DOT;
use super::stablehlo::subject::{Subject, fits, size_at};
use super::stablehlo::summary_in;
use super::stablehlo::verify::{checking, elementwise};
use crate::ir::*;
use crate::syntax::{CustomSyntax, Dialect};

pub static DIALECT: Dialect = Dialect {
    name: "chlo",
    refine: Some(refine),
    custom: &[CustomSyntax { op: "chlo.scan", parse: scan::parse, print: scan::print }],
    parse_attr: Some(|name, parser| (name == RAGGED_DOT.name).then(|| RAGGED_DOT.parse(parser))),
    constant_op: Some(|value, ty| (value.is_elements() && value.ty() == Some(ty)).then_some("chlo.constant")),
    ..Dialect::DEFAULT
};

fn refine(def: &mut OpDef) {
    let name = def.name.trim_start_matches("chlo.");
    def.summary = summary_in(include_str!("summaries.txt"), name);
    match name {
        "constant" => {
            def.infer_results = Some(|_, attrs| Some(vec![attrs.get("value")?.ty()?]));
            def.verify = checking!(elementwise::constant);
        }
        "constant_like" => {
            def.fold = Some(fold_constant_like);
            def.verify = checking!(verify_constant_like);
        }
        "scan" => {
            def.name_hint = Some(scan::name);
            def.verify = checking!(scan::verify);
        }
        "top_k" => def.verify = checking!(verify_top_k),
        _ if name.starts_with("broadcast_") => {
            def.summary = "Broadcasts its operands to one shape, then applies the op of its name to each element.";
            def.verify = checking!(verify_broadcast);
        }
        _ if def.declares("CompatibleOperandsAndResultType") => def.verify = checking!(elementwise::same_types),
        _ => {}
    }
}

/// The shapes are aligned at their ends, unless `broadcast_dimensions` places the shorter one.
fn verify_broadcast(op: Subject) -> PassResult {
    let operands = op.operands();
    let rank = operands.iter().filter_map(|ty| ty.rank()).max().unwrap_or(0);
    let mut shape = vec![1; rank];
    for sizes in operands.iter().filter_map(|ty| ty.shape()) {
        let mut axes: Vec<i64> = (rank - sizes.len()..rank).map(|axis| axis as i64).collect();
        if op.attr("broadcast_dimensions").is_some() && sizes.len() < rank {
            axes = op.list("broadcast_dimensions").to_vec();
            // MLIR accepts a list that does not fit, and only declines to expand the op.
            if axes.len() != sizes.len() || op.require_axes("", &[&axes], rank).is_err() {
                return Ok(());
            }
        }
        for (&size, axis) in sizes.iter().zip(axes) {
            let joined = &mut shape[axis as usize];
            op.require(
                size == 1 || *joined == 1 || fits(size, *joined),
                format_args!("cannot broadcast the sizes {joined} and {size}"),
            )?;
            if *joined == 1 || (*joined == DYNAMIC && size != 1) {
                *joined = size;
            }
        }
    }
    op.require_results(&shape)
}

fn verify_top_k(op: Subject) -> PassResult {
    let (input, count) = (op.shape(0), op.int("k"));
    let last = size_at(input, input.len() as i64 - 1);
    op.require(
        !input.is_empty() && (last == DYNAMIC || count <= last),
        format_args!("needs a last dimension of {count} or more"),
    )?;
    op.require_rearranged(&[&input[..input.len() - 1], &[count]].concat())
}

fn verify_constant_like(op: Subject) -> PassResult {
    op.attr("value").and_then(Attr::ty).map_or(Ok(()), |ty| op.require_element("its result", op.result(0), ty))
}

fn fold_constant_like(ir: &Ir, op: Op, _: &[Option<Attr>]) -> Fold {
    let ty = ir.ty(ir.result(op, 0));
    match ir.attr(op, "value") {
        Some(value) if ty.has_static_shape() && (value.as_int().is_some() || value.as_float().is_some()) => {
            Fold::Constant(Attr::dense(Dense::splat(ty, value)))
        }
        _ => Fold::NoMatch,
    }
}
