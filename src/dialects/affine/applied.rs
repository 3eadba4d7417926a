//! The ops that compute indices.

use super::subscripts::{parse_applied_map, print_applied};
use super::validity::is_counter_for;
use super::views::{Apply, Delinearize, Linearize};
use crate::dialects::type_rules::dynamic_count;
use crate::ir::*;
use crate::syntax::CustomSyntax;

const EXTREMUM: OpDef = OpDef { verify: Some(verify_extremum), ..OpDef::DEFAULT };

pub static OPS: &[OpDef] = &[
    OpDef { verify: Some(verify_apply), ..OpDef::DEFAULT }.named(Apply::NAME, "Evaluates an affine expression."),
    EXTREMUM.named("affine.max", "Gives the greatest of a map's results."),
    EXTREMUM.named("affine.min", "Gives the least of a map's results."),
    OpDef { verify: Some(verify_delinearize), ..OpDef::DEFAULT }
        .named(Delinearize::NAME, "Splits a linear index into one index for each size of a basis."),
    OpDef { verify: Some(verify_linearize), ..OpDef::DEFAULT }
        .named(Linearize::NAME, "Joins one index for each size of a basis into a linear index."),
];

pub const SYNTAX: CustomSyntax = CustomSyntax {
    op: "",
    parse: |parser, state| {
        let map = parse_applied_map(parser, state)?;
        state.set_attr(Apply::ATTR.map, map);
        state.results.push(Type::index());
        parser.attr_dict(state)
    },
    print: |printer, op| {
        let ir = printer.ir;
        if let Some((attr, map)) = ir.attr(op, Apply::ATTR.map).zip(Apply::wrap(op).map(ir)) {
            printer.write(" ");
            print_applied(printer, attr, map.dims, ir.operands(op));
        }
        printer.attr_dict(op, &[Apply::ATTR.map]);
    },
};

fn checked_map(ir: &Ir, op: Op) -> PassResult<&'static AffineMap> {
    let map = Apply::wrap(op).map(ir).filter(|map| map.input_count() == ir.operand_count(op));
    map.ok_or_else(|| ir.op_error(op, "operand count and affine map dimension and symbol count must match"))
}

fn verify_apply(ir: &Ir, op: Op) -> PassResult {
    let map = checked_map(ir, op)?;
    ir.require(op, map.results.len() == 1, "mapping must produce one value")?;
    let mut symbols = ir.operands(op).skip(map.dims as usize);
    ir.require(op, !symbols.any(|it| is_counter_for(ir, op, it)), "dimensional operand cannot be used as a symbol")
}

fn verify_extremum(ir: &Ir, op: Op) -> PassResult {
    ir.require(op, !checked_map(ir, op)?.results.is_empty(), "affine map expects at least one result")
}

/// The outermost index needs no size.
fn verify_basis(ir: &Ir, op: Op, basis: &[i64], dynamic: usize, indices: usize) -> PassResult {
    let is_matched = indices == basis.len() || indices == basis.len() + 1;
    ir.require(op, is_matched, "needs an index for each basis element, and at most one more")?;
    ir.require(op, dynamic_count(basis) == dynamic, "mismatch between dynamic and static basis")
}

fn verify_delinearize(ir: &Ir, op: Op) -> PassResult {
    let view = Delinearize::wrap(op);
    let basis = view.static_basis(ir).unwrap_or_default();
    verify_basis(ir, op, basis, view.dynamic_basis(ir).len(), ir.result_count(op))?;
    let is_positive = basis.iter().all(|&size| size > 0 || size == DYNAMIC);
    ir.require(op, is_positive, "no basis element may be statically non-positive")
}

fn verify_linearize(ir: &Ir, op: Op) -> PassResult {
    let view = Linearize::wrap(op);
    let basis = view.static_basis(ir).unwrap_or_default();
    verify_basis(ir, op, basis, view.dynamic_basis(ir).len(), view.multi_index(ir).len())
}
