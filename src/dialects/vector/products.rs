//! Products and reductions.

use super::views::*;
use super::{
    Dims, checked, dims, require_result, require_same_elements, result_type, sizes, vector_of, vector_or_scalar,
};
use crate::dialects::linalg::iterators;
use crate::ir::*;
use crate::syntax::{OpParser, OpPrinter, OpState, PResult};

pub static OPS: &[OpDef] = &[
    checked(Contract::NAME, verify_contract, "Multiplies two vectors, and reduces some dimensions into a third."),
    checked(
        OuterProduct::NAME,
        verify_outer,
        "Multiplies each element of a vector by each of another, or by a scalar.",
    ),
    checked(Reduction::NAME, verify_reduction, "Combines a vector's elements into one."),
    checked(MultiReduction::NAME, verify_multi_reduction, "Combines a vector's elements along some dimensions."),
    checked(Scan::NAME, verify_scan, "Combines each element with those before it along one dimension."),
    OpDef::DEFAULT.named("vector.fma", "Multiplies two vectors and adds a third, with one rounding."),
];

/// `: lhs, rhs`.
fn parse_factor_types(parser: &mut OpParser) -> PResult<[Type; 2]> {
    let mut after = |token| parser.expect(token).and_then(|()| parser.ty());
    Ok([after(":")?, after(",")?])
}

pub fn parse_contract(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let at = parser.at();
    let leading = parser.attr()?.as_dict().ok_or_else(|| parser.error_at(at, "expected a dictionary of attributes"))?;
    state.add_dict(iterators::from_strings(leading, "vector.iterator_type"));
    let operands = parser.operand_list()?;
    parser.attr_dict(state)?;
    let [lhs, rhs] = parse_factor_types(parser)?;
    parser.expect("into")?;
    let result = parser.ty()?;
    state.results.push(result);
    parser.add_operands(state, &operands, &[lhs, rhs, result])
}

pub fn print_contract(printer: &mut OpPrinter, op: Op) {
    let (ir, contract, names) = (printer.ir, Contract::wrap(op), Contract::ATTR);
    let leading = [names.indexing_maps, names.iterator_types, names.kind];
    iterators::print_with_strings(printer, ir.attrs(op), &leading);
    printer.write(" ");
    printer.values(ir.operands(op));
    printer.attr_dict(op, &leading);
    printer.write(" : ");
    printer.types_of([contract.lhs(ir), contract.rhs(ir)]);
    printer.write(" into ");
    printer.types(ir.result_types(op));
}

fn verify_contract(ir: &Ir, op: Op) -> PassResult {
    let contract = Contract::wrap(op);
    let (maps, kinds) =
        (contract.indexing_maps(ir).unwrap_or_default(), contract.iterator_types(ir).unwrap_or_default());
    let maps: Vec<&AffineMap> = maps.iter().filter_map(|map| map.as_affine_map()).collect();
    ir.require(op, maps.len() == ir.operand_count(op), "expected an indexing map for each vector operand")?;
    let mut loops = vec![None; kinds.len()];
    for (index, (map, shape)) in maps.iter().zip(ir.operand_types(op).map(sizes)).enumerate() {
        let (dims, rank) = (kinds.len(), shape.len());
        let fits = (map.dims as usize, map.symbols, map.results.len()) == (dims, 0, rank);
        ir.require(op, fits, format_args!("expected indexing map {index} to have {dims} inputs and {rank} outputs"))?;
        for (result, size) in map.results.iter().zip(shape) {
            let message = format_args!("expected indexing map {index} to be a projected permutation of its inputs");
            let slot = result.as_dim().and_then(|dim| loops.get_mut(dim)).ok_or_else(|| ir.op_error(op, message))?;
            let message = format_args!("operand #{index} disagrees with another on the size of a dimension");
            ir.require(op, *slot.get_or_insert(size) == size, message)?;
        }
    }
    let has_reduction = kinds.iter().any(|&kind| iterators::is_reduction(kind));
    ir.require(op, has_reduction, "expected at least one contracting dimension pair")?;
    require_same_elements(ir, op, ir.ty(contract.lhs(ir)), ir.ty(contract.rhs(ir)))?;
    require_result(ir, op, ir.ty(contract.acc(ir)))?;
    verify_kind(ir, op, result_type(ir, op))
}

fn outer_type(lhs: Type, rhs: Type) -> Type {
    vector_of(&[lhs, rhs].into_iter().flat_map(|ty| dims(ty).first().copied()).collect::<Dims>(), lhs.element_or_self())
}

pub fn parse_outer(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let operands = parser.operand_list()?;
    parser.attr_dict(state)?;
    let [lhs, rhs] = parse_factor_types(parser)?;
    if sizes(lhs).is_empty() {
        return Err(parser.invalid_op(state, "expected vector type for operand #1"));
    }
    let result = outer_type(lhs, rhs);
    state.results.push(result);
    parser.add_operands(state, &operands, &[lhs, rhs, result][..operands.len().clamp(2, 3)])
}

/// As in MLIR, the attributes are shown only with an accumulator, and then all of them.
pub fn print_outer(printer: &mut OpPrinter, op: Op) {
    let (ir, product) = (printer.ir, OuterProduct::wrap(op));
    printer.write(" ");
    printer.values(ir.operands(op));
    if product.acc(ir).is_some() {
        printer.entries(" {", ir.attrs(op).entries(), "}");
    }
    printer.write(" : ");
    printer.types_of([product.lhs(ir), product.rhs(ir)]);
}

fn verify_outer(ir: &Ir, op: Op) -> PassResult {
    let product = OuterProduct::wrap(op);
    let (lhs, rhs) = (ir.ty(product.lhs(ir)), ir.ty(product.rhs(ir)));
    ir.require(
        op,
        sizes(lhs).len() == 1 && (sizes(rhs).len() == 1 || !rhs.is_vector()),
        "expected 1-d vector operands",
    )?;
    require_same_elements(ir, op, lhs, rhs)?;
    let result = result_type(ir, op);
    ir.require(
        op,
        sizes(result) == sizes(outer_type(lhs, rhs)),
        "expected the result to have the operands' dimensions",
    )?;
    product.acc(ir).map_or(Ok(()), |acc| require_result(ir, op, ir.ty(acc)))?;
    verify_kind(ir, op, result)
}

/// `add` and `mul` work on all numbers; each other kind on floats, as its name's last letter tells, or on integers.
fn verify_kind(ir: &Ir, op: Op, ty: Type) -> PassResult {
    let Some(kind) = ir.attr(op, Contract::ATTR.kind).map(|kind| kind.to_string()) else { return Ok(()) };
    let element = ty.element_or_self();
    let fits = match kind.trim_start_matches("#vector.kind<").trim_end_matches('>') {
        "add" | "mul" => true,
        word if word.ends_with('f') => element.is_float(),
        _ => element.is_int_or_index(),
    };
    ir.require(op, fits, format_args!("unsupported reduction type '{element}' for {kind}"))
}

fn verify_reduction(ir: &Ir, op: Op) -> PassResult {
    let source = ir.ty(Reduction::wrap(op).vector(ir));
    let rank = sizes(source).len();
    ir.require(op, rank <= 1, format_args!("unsupported reduction rank: {rank}"))?;
    require_result(ir, op, source.element_or_self())?;
    verify_kind(ir, op, source)
}

fn without(ty: Type, dropped: &[i64]) -> Dims {
    (0..).zip(dims(ty)).filter(|(index, _)| !dropped.contains(index)).map(|(_, dim)| dim).collect()
}

fn verify_multi_reduction(ir: &Ir, op: Op) -> PassResult {
    let reduction = MultiReduction::wrap(op);
    let source = ir.ty(reduction.source(ir));
    let kept = without(source, reduction.reduction_dims(ir).unwrap_or_default());
    require_result(ir, op, vector_or_scalar(&kept, source.element_or_self()))
}

fn verify_scan(ir: &Ir, op: Op) -> PassResult {
    let scan = Scan::wrap(op);
    let (source, dimension) = (ir.ty(scan.source(ir)), scan.reduction_dim(ir).unwrap_or_default());
    let rank = sizes(source).len() as i64;
    ir.require(op, dimension < rank, format_args!("reduction dimension {dimension} has to be less than {rank}"))?;
    let kept = without(source, &[dimension]);
    let fits = kept.iter().map(|dim| &dim.size).eq(sizes(ir.ty(scan.initial_value(ir))));
    ir.require(op, fits, "incompatible input/initial value shapes")?;
    verify_kind(ir, op, source)
}
