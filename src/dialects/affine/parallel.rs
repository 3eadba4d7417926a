//! `affine.parallel`. All lower bounds share one map, whose results are divided into a group for each counter; so do
//! the upper bounds.

use super::loops::trips;
use super::subscripts::{Inputs, print_exprs};
use super::validity::verify_inputs;
use super::views::Parallel;
use crate::dialects::scf::{parse_body, print_arrow_types, print_body};
use crate::ir::*;
use crate::syntax::{OpParser, OpPrinter, OpState, PResult};

pub static OPS: &[OpDef] = &[OpDef {
    name: Parallel::NAME,
    summary: "Runs its body for each point of a grid with affine bounds, in any order, and reduces what it yields.",
    verify: Some(verify),
    interfaces: Interfaces {
        looping: Some(&Loop { induction_count: |ir, op| steps(ir, op).len(), trip_count, ..Loop::OPAQUE }),
        ..Interfaces::NONE
    },
    ..OpDef::DEFAULT
}];

/// In the order of their numbers.
const REDUCTIONS: [&str; 16] = [
    "addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu", "minimumf", "minnumf", "mins", "minu",
    "mulf", "muli", "ori", "xori",
];

fn reduction_name(kind: Attr) -> Option<&'static str> {
    REDUCTIONS.get(usize::try_from(kind.as_i64()?).ok()?).copied()
}

fn steps(ir: &Ir, op: Op) -> Vec<i64> {
    Parallel::wrap(op).steps(ir).unwrap_or_default().iter().filter_map(|step| step.as_i64()).collect()
}

struct Bounds {
    map: &'static AffineMap,
    groups: Vec<&'static [AffineExpr]>,
    operands: Vec<Value>,
}

/// The lower and the upper bounds; `None` unless the groups take up just the maps' results.
fn bounds(ir: &Ir, op: Op) -> Option<[Bounds; 2]> {
    let (lp, mut operands) = (Parallel::wrap(op), ir.operands(op));
    let mut side = |map: &'static AffineMap, sizes: Attr| {
        let mut rest = &*map.results;
        let group = |size: Int| rest.split_off(..usize::try_from(size.to_i64()?).ok().filter(|&size| size > 0)?);
        let groups = sizes.as_dense()?.ints().map(group).collect::<Option<_>>()?;
        rest.is_empty().then(|| Bounds { map, groups, operands: operands.by_ref().take(map.input_count()).collect() })
    };
    Some([side(lp.lower_map(ir)?, lp.lower_groups(ir)?)?, side(lp.upper_map(ir)?, lp.upper_groups(ir)?)?])
}

fn trip_count(ir: &Ir, op: Op) -> Option<u64> {
    let [lower, upper] = bounds(ir, op)?;
    let constant = |group: &[AffineExpr]| if let [only] = group { only.as_constant() } else { None };
    lower.groups.iter().zip(&upper.groups).zip(steps(ir, op)).try_fold(1u64, |product, ((lower, upper), step)| {
        product.checked_mul(trips(constant(lower)?, constant(upper)?, step)?)
    })
}

/// `(bound, ...)`, where a bound is an expression, or the keyword and a list of them. Gives the map and the groups.
fn parse_bounds(parser: &mut OpParser, state: &mut OpState, keyword: &str) -> PResult<(Attr, Attr)> {
    let mut inputs = Inputs::default();
    parser.expect("(")?;
    let groups = parser.items_until(")", |parser| {
        inputs.start_group();
        if !parser.eat(keyword) {
            return Ok(vec![inputs.parse_expr(parser)?]);
        }
        parser.expect("(")?;
        parser.items_until(")", |parser| inputs.parse_expr(parser))
    })?;
    let (map, operands) = inputs.into_map(groups.concat());
    parser.add_operands_of(state, &operands, Type::index())?;
    let ty = Type::tensor(&[groups.len() as i64], Type::i32());
    Ok((map, Attr::dense(Dense::from_i64s(ty, groups.iter().map(|group| group.len() as i64)))))
}

/// `keyword (item, ...)`, if it comes next.
fn parse_clause(
    parser: &mut OpParser,
    keyword: &str,
    item: fn(&mut OpParser) -> PResult<i64>,
) -> PResult<Option<Vec<Attr>>> {
    if !parser.eat(keyword) {
        return Ok(None);
    }
    parser.expect("(")?;
    parser.items_until(")", |parser| item(parser).map(Attr::i64)).map(Some)
}

fn parse_reduction(parser: &mut OpParser) -> PResult<i64> {
    let (at, name) = (parser.at(), parser.attr()?);
    let number = REDUCTIONS.iter().position(|&known| Some(known) == name.as_str());
    number.map(|number| number as i64).ok_or_else(|| parser.error_at(at, format!("invalid reduction value: {name}")))
}

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let names = Parallel::ATTR;
    parser.expect("(")?;
    let counters = parser.items_until(")", |parser| parser.argument_name(Type::index()))?;
    for (before, keyword, map_name, groups_name) in
        [("=", "max", names.lower_map, names.lower_groups), ("to", "min", names.upper_map, names.upper_groups)]
    {
        parser.expect(before)?;
        let (map, groups) = parse_bounds(parser, state, keyword)?;
        state.set_attr(map_name, map);
        state.set_attr(groups_name, groups);
    }
    let steps = parse_clause(parser, "step", |parser| parser.integer())?;
    state.set_attr(names.steps, Attr::array(&steps.unwrap_or_else(|| vec![Attr::i64(1); counters.len()])));
    state
        .set_attr(names.reductions, Attr::array(&parse_clause(parser, "reduce", parse_reduction)?.unwrap_or_default()));
    state.results.extend(parser.arrow_types()?);
    parse_body(parser, state, &counters)?;
    parser.attr_dict(state)
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    let (ir, lp, names) = (printer.ir, Parallel::wrap(op), Parallel::ATTR);
    printer.write(" (");
    printer.separated(ir.induction_values(op), |printer, &counter| printer.argument_name(counter));
    for (side, (before, open)) in bounds(ir, op).iter().flatten().zip([(") = (", "max("), (") to (", "min(")]) {
        printer.write(before);
        printer.separated(&side.groups, |printer, group| {
            printer.write(if group.len() > 1 { open } else { "" });
            print_exprs(printer, side.map, group, &side.operands);
            printer.write(if group.len() > 1 { ")" } else { "" });
        });
    }
    let steps = steps(ir, op);
    if steps.iter().any(|&step| step != 1) {
        printer.write(") step (");
        printer.list(steps, |printer, step| printer.integer(step));
    }
    if ir.result_count(op) > 0 {
        printer.write(") reduce (");
        let kinds = lp.reductions(ir).unwrap_or_default().iter().filter_map(|&kind| reduction_name(kind));
        printer.list(kinds, |printer, name| printer.string(name.as_bytes()));
    }
    printer.write(")");
    print_arrow_types(printer, op);
    print_body(printer, op, lp.region(ir));
    let spelled =
        [names.lower_map, names.lower_groups, names.upper_map, names.upper_groups, names.steps, names.reductions];
    printer.attr_dict(op, &spelled);
}

fn verify(ir: &Ir, op: Op) -> PassResult {
    let sides =
        bounds(ir, op).ok_or_else(|| ir.op_error(op, "expected the bounds' groups to divide their maps' results"))?;
    let counters = ir.body(op).map(|body| ir.arguments(body).len());
    let counts = [sides[0].groups.len(), sides[1].groups.len(), steps(ir, op).len()];
    let message = "the number of region arguments, of lower and upper bounds, and of steps must all match";
    ir.require(op, counts.iter().all(|&count| Some(count) == counters), message)?;
    let reductions = Parallel::wrap(op).reductions(ir).unwrap_or_default();
    ir.require(op, reductions.len() == ir.result_count(op), "a reduction must be specified for each output")?;
    for (&kind, ty) in reductions.iter().zip(ir.result_types(op)) {
        let name = reduction_name(kind).ok_or_else(|| ir.op_error(op, "invalid reduction attribute"))?;
        let fits = name == "assign" || if name.ends_with('f') { ty.is_float() } else { ty.is_int() };
        ir.require(op, fits, format_args!("result type '{ty}' cannot match reduction attribute \"{name}\""))?;
    }
    let taken: usize = sides.iter().map(|side| side.map.input_count()).sum();
    ir.require(op, taken == ir.operand_count(op), "operand count must match the inputs of the bounds' maps")?;
    sides
        .into_iter()
        .try_for_each(|side| verify_inputs(ir, op, (side.map.dims, side.map.symbols), side.operands.into_iter()))
}
