//! The `scf` loops whose iterations may run in any order, and their terminators.

use super::syntax::{
    body_arguments, give_types, print_arrow_types, print_assignments, print_bare_arrow_types, print_body,
};
use crate::dialects::type_rules::dynamic_count;
use crate::ir::*;
use crate::syntax::{Argument, OpParser, OpPrinter, OpState, Operands, PResult, RegionStyle};

pub const IN_PARALLEL: &str = "scf.forall.in_parallel";
const REDUCE: &str = "scf.reduce";
const REDUCE_RETURN: &str = "scf.reduce.return";
pub const STATIC_BOUNDS: [&str; 3] = ["staticLowerBound", "staticUpperBound", "staticStep"];
const BOUND_KEYWORDS: [&str; 3] = ["=", "to", "step"];

pub static OPS: &[OpDef] = &[
    OpDef {
        name: "scf.parallel",
        summary: "Runs its body for each point of a grid, in any order, and reduces what the runs give.",
        verify: Some(verify_parallel),
        interfaces: super::interfaces::PARALLEL,
        ..OpDef::DEFAULT
    },
    OpDef {
        name: REDUCE,
        summary: "Ends a parallel loop's body; each region says how to combine two values of one operand.",
        verify: Some(verify_reduce),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: REDUCE_RETURN,
        summary: "Gives the combination of a reduction's two arguments.",
        verify: Some(verify_reduce_return),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "scf.forall",
        summary: "Runs its body once for each thread of a grid; the threads fill in shared tensors.",
        verify: Some(verify_forall),
        interfaces: super::interfaces::FORALL,
        ..OpDef::DEFAULT
    },
    OpDef {
        name: IN_PARALLEL,
        summary: "Ends a thread; the ops inside say which parts of the shared tensors it writes.",
        ..OpDef::DEFAULT
    },
];

fn argument_types(ir: &Ir, region: Region) -> Vec<Type> {
    ir.entry_block(region).iter().flat_map(|&block| ir.arguments(block)).map(|&argument| ir.ty(argument)).collect()
}

/// The types of the operands after the bounds, which must be those of the results.
fn verify_outputs(ir: &Ir, op: Op) -> PassResult {
    let outputs = ir.operand_types(op).skip(ir.operand_range_at(op, 3).start);
    ir.require(
        op,
        outputs.eq(ir.result_types(op)),
        "expects its results to match its initial values in number and type",
    )
}

fn verify_parallel(ir: &Ir, op: Op) -> PassResult {
    let steps = ir.operand_group(op, "step");
    ir.require(op, !steps.is_empty(), "needs at least one tuple element for lowerBound, upperBound and step")?;
    let has_all_bounds = (0..2).all(|group| ir.operand_range_at(op, group).len() == steps.len());
    ir.require(op, has_all_bounds, "expects as many lower bounds and upper bounds as steps")?;
    let are_positive = steps.iter().filter_map(|&step| ir.constant(step)?.as_i64()).all(|step| step > 0);
    ir.require(op, are_positive, "constant step operand must be positive")?;
    let has_counters = argument_types(ir, ir.region(op, 0)) == vec![Type::index(); steps.len()];
    ir.require(op, has_counters, "expects one induction variable of index type for each step")?;
    verify_outputs(ir, op)?;
    let Some(reduce) = ir.body(op).and_then(|body| ir.last_op(body)) else { return Ok(()) };
    let (results, reductions) = (ir.result_count(op), ir.operand_count(reduce));
    ir.require(
        op,
        results == reductions,
        format_args!("expects as many results ({results}) as reductions ({reductions})"),
    )?;
    ir.require(
        reduce,
        ir.operand_types(reduce).eq(ir.result_types(op)),
        "expects the types of the enclosing loop's results",
    )
}

fn verify_reduce(ir: &Ir, op: Op) -> PassResult {
    ir.require(op, ir.regions(op).len() == ir.operand_count(op), "expects one reduction region for each operand")?;
    for (index, (&region, ty)) in ir.regions(op).iter().zip(ir.operand_types(op)).enumerate() {
        let message = format_args!("expected two block arguments with type '{ty}' in reduction region #{index}");
        ir.require(op, argument_types(ir, region) == [ty, ty], message)?;
        let ends_well = ir.region_ops(region).last().is_some_and(|last| ir.is(last, REDUCE_RETURN));
        ir.require(op, ends_well, format_args!("reduction bodies must be terminated with an '{REDUCE_RETURN}' op"))?;
    }
    Ok(())
}

fn verify_reduce_return(ir: &Ir, op: Op) -> PassResult {
    let wanted = ir.parent_region(op).and_then(|region| argument_types(ir, region).first().copied());
    ir.require(op, wanted.is_none_or(|ty| ty == ir.ty(ir.operand(op, 0))), "must have the type of the reduction inputs")
}

pub fn static_bounds(ir: &Ir, op: Op) -> [&'static [i64]; 3] {
    STATIC_BOUNDS.map(|name| ir.attr(op, name).and_then(Attr::as_i64_array).unwrap_or_default())
}

fn verify_forall(ir: &Ir, op: Op) -> PassResult {
    verify_outputs(ir, op)?;
    let bounds = static_bounds(ir, op);
    let rank = bounds[0].len();
    for (group, sizes) in bounds.into_iter().enumerate() {
        let fits = sizes.len() == rank && dynamic_count(sizes) == ir.operand_range_at(op, group).len();
        ir.require(
            op,
            fits,
            format_args!("expects {rank} entries in '{}', and an operand for each dynamic one", STATIC_BOUNDS[group]),
        )?;
    }
    let wanted = std::iter::repeat_n(Type::index(), rank).chain(ir.result_types(op));
    ir.require(
        op,
        wanted.eq(argument_types(ir, ir.region(op, 0))),
        "region expects an index for each dimension, then the shared outputs",
    )
}

fn parse_counters<'a>(parser: &mut OpParser<'a>) -> PResult<Vec<Argument<'a>>> {
    parser.expect("(")?;
    parser.items_until(")", |parser| parser.argument_name(Type::index()))
}

fn print_counters(printer: &mut OpPrinter, counters: &[Value]) {
    printer.write(" (");
    printer.separated(counters, |printer, &counter| printer.argument_name(counter));
    printer.write(")");
}

pub fn parse_parallel(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let counters = parse_counters(parser)?;
    for keyword in BOUND_KEYWORDS {
        parser.expect(keyword)?;
        let bounds = parser.operands_between("(", ")")?;
        parser.add_operands(state, &bounds, &vec![Type::index(); counters.len()])?;
    }
    let inits = if parser.eat("init") { parser.operands_between("(", ")")? } else { Operands::new() };
    let types = parser.arrow_types()?;
    parser.add_operands(state, &inits, &types)?;
    state.results.extend(types);
    state.set_segment_sizes([counters.len(), counters.len(), counters.len(), inits.len()]);
    super::syntax::parse_body(parser, state, &counters)?;
    parser.attr_dict(state)
}

pub fn print_parallel(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    print_counters(printer, body_arguments(printer, op));
    for (group, keyword) in BOUND_KEYWORDS.into_iter().chain((ir.result_count(op) > 0).then_some("init")).enumerate() {
        printer.write(&format!(" {keyword} ("));
        printer.values(ir.operand_range_at(op, group).map(|index| ir.operand(op, index)));
        printer.write(")");
    }
    print_bare_arrow_types(printer, op);
    printer.write(" ");
    printer.region(ir.region(op, 0), RegionStyle::BODY);
    printer.attr_dict(op, &[OPERAND_SEGMENT_SIZES]);
}

pub fn parse_forall(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let mut arguments = parse_counters(parser)?;
    let (is_normalized, mut sizes) = (parser.eat("in"), Vec::new());
    for (group, keyword) in BOUND_KEYWORDS.into_iter().enumerate() {
        let mut dynamic = Operands::new();
        let bounds = match (is_normalized, keyword) {
            (true, "=") => vec![0; arguments.len()],
            (true, "step") => vec![1; arguments.len()],
            (true, _) => parser.index_list(["(", ")"], &mut dynamic)?,
            (false, _) => parser.expect(keyword).and_then(|()| parser.index_list(["(", ")"], &mut dynamic))?,
        };
        state.set_attr(STATIC_BOUNDS[group], Attr::i64_array(&bounds));
        parser.add_operands_of(state, &dynamic, Type::index())?;
        sizes.push(dynamic.len());
    }
    let (mut shared, outputs) = if parser.eat("shared_outs") { parser.assignments()? } else { Default::default() };
    let types = parser.arrow_types()?;
    give_types(parser, state, &mut shared, &types)?;
    parser.add_operands(state, &outputs, &types)?;
    state.results.extend(types);
    state.set_segment_sizes(sizes.into_iter().chain([outputs.len()]));
    arguments.extend(shared);
    let region = parser.region(&arguments)?;
    let block = parser.ensure_block(region);
    if parser.ir.terminator(block).is_none_or(|last| parser.ir.def(last).is_none()) {
        let (mut terminator, writes) = (parser.implicit_op(IN_PARALLEL), parser.ir.allocate_region());
        parser.ensure_block(writes);
        terminator.regions.push(writes);
        parser.append(block, &terminator);
    }
    state.regions.push(region);
    parser.attr_dict(state)
}

pub fn print_forall(printer: &mut OpPrinter, op: Op) {
    let (ir, bounds) = (printer.ir, static_bounds(printer.ir, op));
    let Some((counters, shared)) = body_arguments(printer, op).split_at_checked(bounds[0].len()) else { return };
    print_counters(printer, counters);
    let is_normalized = bounds[0].iter().all(|&lower| lower == 0) && bounds[2].iter().all(|&step| step == 1);
    for (group, keyword) in
        BOUND_KEYWORDS.into_iter().enumerate().filter(|&(_, keyword)| !is_normalized || keyword == "to")
    {
        printer.write(&format!(" {} ", if is_normalized { "in" } else { keyword }));
        printer.index_list(
            ["(", ")"],
            bounds[group],
            ir.operand_range_at(op, group).map(|index| ir.operand(op, index)),
        );
    }
    print_assignments(printer, " shared_outs", shared, ir.operand_group(op, "outputs").into_iter());
    print_arrow_types(printer, op);
    print_body(printer, op, ir.region(op, 0));
    printer.attr_dict(op, &[OPERAND_SEGMENT_SIZES, STATIC_BOUNDS[0], STATIC_BOUNDS[1], STATIC_BOUNDS[2]]);
}

pub fn parse_in_parallel(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let region = parser.region(&[])?;
    parser.ensure_block(region);
    state.regions.push(region);
    parser.attr_dict(state)
}

pub fn print_in_parallel(printer: &mut OpPrinter, op: Op) {
    printer.write(" ");
    printer.region(printer.ir.region(op, 0), RegionStyle::BODY);
    printer.attr_dict(op, &[]);
}
