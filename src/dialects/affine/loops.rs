//! `affine.for`, `affine.if` and their terminator.

use super::subscripts::{parse_applied_map, parse_arguments, print_applied};
use super::validity::verify_inputs;
use super::views::{For, If, Parallel, Yield};
use crate::dialects::scf::{parse_body, parse_branches, print_arrow_types, print_body};
use crate::ir::*;
use crate::syntax::{OpParser, OpPrinter, OpState, PResult};

pub static OPS: &[OpDef] = &[
    OpDef {
        name: For::NAME,
        summary: "Runs its body for each value of a counter between affine bounds.",
        traits: &[Trait::RecursivelySpeculatable],
        verify: Some(verify_for),
        interfaces: Interfaces {
            looping: Some(&Loop { induction_count: |_, _| 1, trip_count: for_trips, ..Loop::OPAQUE }),
            region_branch: Some(&RegionBranch { flow: Some(FOR_FLOW), runs_at_most_once: false }),
            speculation: Some(&Speculation::risking(for_risk)),
            ..Interfaces::NONE
        },
        ..OpDef::DEFAULT
    },
    OpDef {
        name: If::NAME,
        summary: "Runs its first region if the operands lie in an integer set, and else its second.",
        verify: Some(verify_if),
        interfaces: Interfaces {
            region_branch: Some(&RegionBranch { flow: Some(RegionFlow::ONE_OF), runs_at_most_once: false }),
            ..Interfaces::NONE
        },
        ..OpDef::DEFAULT
    },
    OpDef {
        name: Yield::NAME,
        summary: "Ends a region, and hands these values to the op around it.",
        parents: &[For::NAME, If::NAME, Parallel::NAME],
        verify: Some(verify_yield),
        ..OpDef::DEFAULT
    },
];

/// A known number of trips rules out some edges.
const FOR_FLOW: RegionFlow = RegionFlow {
    entries: |ir, op, constant| {
        let (mut successors, trips) = ((RegionFlow::CARRYING_LOOP.entries)(ir, op, constant), for_trips(ir, op));
        successors.retain(|successor| trips.is_none_or(|trips| (trips > 0) == successor.region.is_some()));
        successors
    },
    exits: |ir, op, terminator, constant| {
        let mut successors = (RegionFlow::CARRYING_LOOP.exits)(ir, op, terminator, constant);
        successors.retain(|successor| successor.region.is_none() || for_trips(ir, op) != Some(1));
        successors
    },
};

fn only_constant(map: &AffineMap) -> Option<i64> {
    if let [result] = *map.results { result.as_constant() } else { None }
}

pub fn trips(lower: i64, upper: i64, step: i64) -> Option<u64> {
    let span = if upper > lower { upper.abs_diff(lower) } else { 0 };
    (step > 0).then(|| span.div_ceil(step as u64))
}

fn for_trips(ir: &Ir, op: Op) -> Option<u64> {
    let lp = For::wrap(op);
    trips(only_constant(lp.lower_map(ir)?)?, only_constant(lp.upper_map(ir)?)?, lp.step(ir)?)
}

fn for_risk(ir: &Ir, op: Op) -> Option<&'static str> {
    match For::wrap(op).step(ir) {
        Some(1) => None,
        _ if for_trips(ir, op).is_some() => Some("not run early by MLIR's rule, which trusts only a step of 1 to end"),
        _ => Some("never end"),
    }
}

/// A number, a symbol, or a map with its arguments. One of several results needs the keyword, `min` or `max`.
fn parse_bound(parser: &mut OpParser, state: &mut OpState, keyword: &str) -> PResult<Attr> {
    let has_keyword = parser.eat(keyword);
    let bound = |symbols, result| Attr::affine_map(AffineMap { dims: 0, symbols, results: [result].into() });
    match parser.peek() {
        b'%' => {
            let symbol = parser.operand()?;
            parser.add_operands_of(state, &[symbol], Type::index())?;
            Ok(bound(1, AffineExpr::new(AffineKind::Symbol(0))))
        }
        b'-' | b'0'..=b'9' => Ok(bound(0, AffineExpr::constant(parser.integer()?))),
        _ => {
            let map = parse_applied_map(parser, state)?;
            if !has_keyword && map.as_affine_map().is_some_and(|map| map.results.len() > 1) {
                let message = format_args!("loop bound affine map with multiple results requires '{keyword}' prefix");
                return Err(parser.invalid_op(state, message));
            }
            Ok(map)
        }
    }
}

fn print_bound(printer: &mut OpPrinter, bound: Option<Attr>, operands: impl Group<Value>, keyword: &str) {
    let Some((attr, map)) = bound.zip(bound.and_then(Attr::as_affine_map)) else { return };
    let only = if let [result] = *map.results { Some(result.kind()) } else { None };
    match (map.dims, map.symbols, only) {
        (0, 0, Some(AffineKind::Constant(value))) => printer.integer(value),
        (0, 1, Some(AffineKind::Symbol(_))) => printer.values(operands),
        _ => {
            printer.write(if only.is_some() { "" } else { keyword });
            print_applied(printer, attr, map.dims, operands);
        }
    }
}

pub fn parse_for(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let counter = parser.argument_name(Type::index())?;
    parser.expect("=")?;
    let lower = parse_bound(parser, state, "max")?;
    let lower_count = state.operands.len();
    parser.expect("to")?;
    let upper = parse_bound(parser, state, "min")?;
    let upper_count = state.operands.len() - lower_count;
    let step = if parser.eat("step") { parser.integer()? } else { 1 };
    let (mut arguments, mut inits) = Default::default();
    if parser.eat("iter_args") {
        (arguments, inits) = parser.assignments()?;
        let types = parser.arrow_types()?;
        parser.add_operands(state, &inits, &types)?;
        arguments.iter_mut().zip(&types).for_each(|(argument, &ty)| argument.ty = ty);
        state.results.extend(types);
    }
    state.set_attr(For::ATTR.lower_map, lower);
    state.set_segment_sizes([lower_count, upper_count, inits.len()]);
    state.set_attr(For::ATTR.step, Attr::index(step));
    state.set_attr(For::ATTR.upper_map, upper);
    arguments.insert(0, counter);
    parse_body(parser, state, &arguments)?;
    parser.attr_dict(state)
}

pub fn print_for(printer: &mut OpPrinter, op: Op) {
    let (ir, lp, names) = (printer.ir, For::wrap(op), For::ATTR);
    let Some((&counter, carried)) = ir.body(op).and_then(|body| ir.arguments(body).split_first()) else { return };
    printer.write(" ");
    printer.argument_name(counter);
    printer.write(" = ");
    print_bound(printer, ir.attr(op, names.lower_map), lp.lower_bound_operands(ir), "max ");
    printer.write(" to ");
    print_bound(printer, ir.attr(op, names.upper_map), lp.upper_bound_operands(ir), "min ");
    if let Some(step) = lp.step(ir).filter(|&step| step != 1) {
        printer.write(" step ");
        printer.integer(step);
    }
    if !carried.is_empty() {
        printer.write(" iter_args(");
        printer.assignments(carried, lp.inits(ir));
        printer.write(")");
    }
    print_arrow_types(printer, op);
    print_body(printer, op, lp.region(ir));
    printer.attr_dict(op, &[names.lower_map, names.upper_map, names.step, OPERAND_SEGMENT_SIZES]);
}

fn verify_for(ir: &Ir, op: Op) -> PassResult {
    let lp = For::wrap(op);
    let arguments = ir.body(op).map_or(&[][..], |body| ir.arguments(body));
    let Some((_, carried)) = arguments.split_first().filter(|(counter, _)| ir.ty(**counter).is_index()) else {
        return Err(ir.op_error(op, "expected body to have a single index argument for the induction variable"));
    };
    for (map, operands) in [
        (lp.lower_map(ir), lp.lower_bound_operands(ir).collect::<Vec<_>>()),
        (lp.upper_map(ir), lp.upper_bound_operands(ir).collect()),
    ] {
        let map = map.filter(|map| !map.results.is_empty());
        let map = map.ok_or_else(|| ir.op_error(op, "expected each bound map to have at least one result"))?;
        verify_inputs(ir, op, (map.dims, map.symbols), operands.into_iter())?;
    }
    ir.require(op, lp.step(ir).is_some_and(|step| step >= 0), "expected step to be a positive signed integer")?;
    let are_inits_matched = lp.inits(ir).map(|init| ir.ty(init)).eq(ir.result_types(op));
    ir.require(op, are_inits_matched, "mismatch between the loop-carried values and the results")?;
    let are_arguments_matched = carried.iter().map(|&argument| ir.ty(argument)).eq(ir.result_types(op));
    ir.require(op, are_arguments_matched, "mismatch between the basic block args and the results")
}

fn as_set(attr: Attr) -> Option<&'static IntegerSet> {
    if let AttrKind::IntegerSet(set) = attr.kind() { Some(set) } else { None }
}

pub fn parse_if(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let (at, condition) = (parser.at(), parser.attr()?);
    let set = as_set(condition).ok_or_else(|| parser.error_at(at, "expected an integer set"))?;
    state.set_attr(If::ATTR.condition, condition);
    parse_arguments(parser, state, set.dims, set.symbols)?;
    parse_branches(parser, state)
}

pub fn print_if(printer: &mut OpPrinter, op: Op) {
    let (ir, choice) = (printer.ir, If::wrap(op));
    if let Some(condition) = choice.condition(ir) {
        printer.write(" ");
        print_applied(printer, condition, as_set(condition).map_or(0, |set| set.dims), ir.operands(op));
    }
    if ir.result_count(op) > 0 {
        printer.write(" -> ");
        printer.result_types(&ir.result_types(op).collect::<Vec<_>>());
    }
    print_body(printer, op, choice.then_region(ir));
    if ir.entry_block(choice.else_region(ir)).is_some() {
        printer.write(" else");
        print_body(printer, op, choice.else_region(ir));
    }
    printer.attr_dict(op, &[If::ATTR.condition]);
}

fn verify_if(ir: &Ir, op: Op) -> PassResult {
    let choice = If::wrap(op);
    let Some(set) = choice.condition(ir).and_then(as_set) else { return Ok(()) };
    verify_inputs(ir, op, (set.dims, set.symbols), ir.operands(op))?;
    let has_else = ir.entry_block(choice.else_region(ir)).is_some();
    ir.require(op, has_else || ir.result_count(op) == 0, "must have an else block if defining values")
}

fn verify_yield(ir: &Ir, op: Op) -> PassResult {
    let Some(parent) = ir.parent_op(op).filter(|&parent| ir.def(parent).is_some()) else { return Ok(()) };
    let are_as_many = ir.result_count(parent) == ir.operand_count(op);
    ir.require(op, are_as_many, "parent of yield must have same number of results as the yield operands")?;
    ir.require(op, ir.operand_types(op).eq(ir.result_types(parent)), "types mismatch between yield op and its parent")
}
