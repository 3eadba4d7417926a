//! The named ops, such as `linalg.matmul`, whose text shows neither their bodies nor their usual indexing maps.

use super::bodies::Recipe;
use super::indexing::{identity_maps, implied_maps, window_rank};
use super::mnemonic;
use super::operands::{Signature, print_attrs, print_operands, print_results};
use super::structured::{element_of, shape_of};
use super::verify::{verify_body, verify_indexing, verify_maps};
use super::views::{Contract, Convolution, Elementwise, Fill, Generic, Structured};
use crate::ir::*;
use crate::syntax::{CustomSyntax, OpParser, OpPrinter, OpState, PResult};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Mutex;

const MAPS: &str = Generic::ATTR.indexing_maps;
/// Where MLIR keeps the maps of an op that has no attribute for them. Its generic form shows this.
const MEMOIZED_MAPS: &str = "linalg.memoized_indexing_maps";

pub static SYNTAX: CustomSyntax = CustomSyntax { op: "", parse, print };

fn takes_maps(name: OpName) -> bool {
    name.def().is_some_and(|def| def.is_inherent(MAPS))
}

/// The maps of an op that does not state any.
fn usual_maps(name: OpName, attrs: Dict, rank: usize, operand_count: usize) -> Option<Attr> {
    let known = &Context::local::<UsualMaps>().0;
    *locked(known).entry((name, attrs, rank, operand_count)).or_insert_with(|| match name.as_str() {
        Elementwise::NAME => Some(identity_maps(rank, operand_count)),
        name => implied_maps(mnemonic(name), attrs),
    })
}

/// The maps that the op states or implies; `None` for one that works at any rank.
pub fn maps_of(ir: &Ir, op: Op) -> Option<Attr> {
    let name = ir.op_name(op);
    let stated = ir.attr(op, if takes_maps(name) { MAPS } else { MEMOIZED_MAPS });
    stated.or_else(|| usual_maps(name, ir.attrs(op), init_rank(ir, op), ir.operand_count(op)))
}

type Usage = (OpName, Dict, usize, usize);

#[derive(Default)]
struct UsualMaps(Mutex<FxHashMap<Usage, Option<Attr>>>);

fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let name = state.name;
    for keyword in [Elementwise::ATTR.kind, MAPS] {
        if parser.is_at(keyword) && name.def().is_some_and(|def| def.is_inherent(keyword)) {
            parser.expect(keyword)?;
            parser.expect("=")?;
            state.set_attr(keyword, parser.attr()?);
        }
    }
    let signature = Signature::parse(parser, state)?;
    parser.attr_dict(state)?;
    state.results.extend(parser.arrow_types()?);
    signature.complete_attrs(state, |attrs| {
        match usual_maps(name, attrs, signature.init_rank(), signature.types.len()) {
            Some(maps) if attrs.get(MAPS).is_none() && takes_maps(name) => attrs.with(MAPS, maps),
            Some(maps) if !takes_maps(name) => attrs.with(MEMOIZED_MAPS, maps),
            _ => attrs,
        }
    });
    add_body(parser, state, &signature)
}

pub fn add_body(parser: &mut OpParser, state: &mut OpState, signature: &Signature) -> PResult<()> {
    let recipe = Recipe::of(mnemonic(state.name.as_str()), state.all_attrs());
    let recipe = recipe.ok_or_else(|| parser.error_at(state.at.unwrap_or(0), "expected a known 'kind' attribute"))?;
    let body = recipe.build(parser, &signature.types).map_err(|cause| parser.invalid_op(state, cause))?;
    state.regions.push(body);
    Ok(())
}

fn init_rank(ir: &Ir, op: Op) -> usize {
    Structured(op).inits(ir).next().map_or(0, |init| shape_of(ir.ty(init)).len())
}

fn print(printer: &mut OpPrinter, op: Op) {
    let (ir, name) = (printer.ir, printer.ir.op_name(op));
    let mut elided = SmallVec::from_buf_and_len([OPERAND_SEGMENT_SIZES, MEMOIZED_MAPS, "", ""], 2);
    if let Some(kind) = Elementwise::cast(ir, op).and_then(|elementwise| elementwise.kind(ir)) {
        printer.write(" kind=");
        printer.attr(kind);
        elided.push(Elementwise::ATTR.kind);
    }
    if let (Some(maps), true) = (ir.attr(op, MAPS), takes_maps(name)) {
        if Some(maps) != usual_maps(name, ir.attrs(op), init_rank(ir, op), ir.operand_count(op)) {
            printer.write(" indexing_maps = ");
            printer.attr(maps);
        }
        elided.push(MAPS);
    }
    print_attrs(printer, " {", op, &elided);
    print_operands(printer, op);
    print_results(printer, op);
}

pub fn verify(ir: &Ir, op: Op) -> PassResult {
    let name = ir.op_name(op);
    for attr_name in [Convolution::ATTR.strides, Convolution::ATTR.dilations] {
        if let Some(factors) = ir.attr(op, attr_name)
            && ir.def(op).is_some_and(|def| def.is_inherent(attr_name))
        {
            let rank = window_rank(mnemonic(name.as_str()));
            let fits = factors.ty().and_then(Type::shape) == Some(&[rank as i64]);
            ir.require(op, fits, format_args!("attribute '{attr_name}' must have shape [{rank}]"))?;
        }
    }
    if Fill::is(ir, op) {
        verify_fill(ir, op)?;
    }
    match maps_of(ir, op) {
        Some(maps) if Contract::is(ir, op) => verify_contraction(ir, op, maps)?,
        Some(maps) => verify_indexing(ir, op, Some(maps), None)?,
        None => verify_pointwise(ir, op)?,
    }
    verify_body(ir, op)
}

fn verify_fill(ir: &Ir, op: Op) -> PassResult {
    let fill = Structured(op);
    ir.require(op, (fill.inputs(ir).len(), fill.inits(ir).len()) == (1, 1), "expected op with 1 input and 1 output")?;
    fill.inputs(ir).zip(fill.inits(ir)).try_for_each(|(value, init)| {
        let (value, element) = (ir.ty(value), element_of(ir.ty(init)));
        let message = format_args!("expected fill value type ('{value}') to match output element type ('{element}')");
        ir.require(op, value == element, message)
    })
}

/// Each operand is a scalar, or is indexed as the output is.
fn verify_pointwise(ir: &Ir, op: Op) -> PassResult {
    let rank = init_rank(ir, op);
    let [scalar, whole] = [0, rank].map(|kept| AffineMap::minor_identity(rank, kept));
    let map_of = |ty| if shape_of(ty).is_empty() { &scalar } else { &whole };
    verify_maps(ir, op, &ir.operand_types(op).map(map_of).collect::<SmallVec<[_; 4]>>(), rank)
}

fn verify_contraction(ir: &Ir, op: Op, maps: Attr) -> PassResult {
    verify_indexing(ir, op, Some(maps), None)?;
    let maps: Vec<_> = maps.as_array().unwrap_or_default().iter().filter_map(|map| map.as_affine_map()).collect();
    let [lhs, rhs, output] = maps[..] else { return Err(ir.op_error(op, "expected 2 inputs and 1 output")) };
    let are_dims = maps.iter().flat_map(|map| &map.results).all(|result| result.as_dim().is_some());
    ir.require(op, are_dims, "provided affine_map is not a projected permutation")?;
    let is_summed = |dim| rhs.results.contains(dim) && !output.results.contains(dim);
    ir.require(op, lhs.results.iter().any(is_summed), "'indexing_maps' do not specify a contracting dimension")
}
