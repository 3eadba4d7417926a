//! Ops that the threads of a subgroup or a workgroup carry out together.

use super::views::{AllReduce, Broadcast, OnLaneZero, Rotate, SubgroupReduce, Yield};
use crate::dialects::REGISTRY;
use crate::ir::*;
use crate::syntax::{CustomSyntax, DialectHooks, OpParser, OpPrinter, OpState, Operands, PResult, RegionStyle};

pub const LANE_ZERO_SYNTAX: CustomSyntax = CustomSyntax { op: OnLaneZero::NAME, parse, print };

pub static OPS: &[OpDef] = &[
    OpDef { name: AllReduce::NAME, verify: Some(verify_all_reduce), ..OpDef::DEFAULT },
    OpDef { name: SubgroupReduce::NAME, verify: Some(verify_subgroup_reduce), ..OpDef::DEFAULT },
    OpDef { name: Rotate::NAME, verify: Some(verify_rotate), ..OpDef::DEFAULT },
    OpDef { name: OnLaneZero::NAME, verify: Some(verify_lane_zero), ..OpDef::DEFAULT },
    OpDef {
        name: Broadcast::NAME,
        verify: Some(|ir, op| {
            let is_right = Broadcast::wrap(op).lane(ir).is_some() == names_lane(ir, op);
            ir.require(op, is_right, "takes a lane if, and only if, it is a `specific_lane` broadcast")
        }),
        interfaces: Interfaces {
            speculation: Some(&Speculation::risking(|ir, op| {
                (!names_lane(ir, op)).then_some("find another lane to be the first active one")
            })),
            ..Interfaces::NONE
        },
        ..OpDef::DEFAULT
    },
];

/// The case that an attribute such as `#gpu<dim x>` holds.
pub fn case_of(attr: Option<Attr>) -> Option<String> {
    let name = attr?.dialect_name()?;
    let value = attr?.as_dialect(name)?.first()?.as_int()?.to_u64()?;
    REGISTRY.notation(name, false)?.cases()?.spell(value)
}

fn names_lane(ir: &Ir, op: Op) -> bool {
    case_of(Broadcast::wrap(op).kind(ir)).is_some_and(|kind| kind == "specific_lane")
}

fn verify_operation(ir: &Ir, op: Op, operation: Option<Attr>, value: Value) -> PassResult {
    let (name, ty) = (case_of(operation).unwrap_or_default(), ir.ty(value).element_or_self());
    let fits = match &*name {
        "add" | "mul" => true,
        _ => name.ends_with('f') == ty.is_float(),
    };
    ir.require(op, fits, format_args!("`{name}` reduction operation is not compatible with type '{ty}'"))
}

fn verify_all_reduce(ir: &Ir, op: Op) -> PassResult {
    let reduce = AllReduce::wrap(op);
    let (operation, ty) = (reduce.operation(ir), ir.ty(reduce.value(ir)));
    ir.require(
        op,
        operation.is_some() != ir.body(op).is_some(),
        "expected either an op attribute or a non-empty body",
    )?;
    let Some(body) = ir.body(op) else { return verify_operation(ir, op, operation, reduce.value(ir)) };
    let takes_pair = ir.arguments(body).iter().map(|&argument| ir.ty(argument)).eq([ty, ty]);
    ir.require(op, takes_pair, format_args!("expected two region arguments of type '{ty}'"))?;
    let mut yields = ir.children(op).filter(|&inner| Yield::is(ir, inner)).peekable();
    ir.require(op, yields.peek().is_some(), "expected gpu.yield op in region")?;
    let is_sound = |end| ir.operand_count(end) == 1 && ir.operand_types(end).all(|it| it == ty || it.is_unknown());
    ir.require(op, yields.all(is_sound), format_args!("expected one gpu.yield operand of type '{ty}'"))
}

fn is_power_of_two(number: i64) -> bool {
    u64::try_from(number).is_ok_and(u64::is_power_of_two)
}

fn verify_subgroup_reduce(ir: &Ir, op: Op) -> PassResult {
    let reduce = SubgroupReduce::wrap(op);
    verify_operation(ir, op, reduce.operation(ir), reduce.value(ir))?;
    let (size, stride) = (reduce.cluster_size(ir), reduce.cluster_stride(ir).unwrap_or(1));
    ir.require(op, size.is_some() || stride == 1, "cluster stride can only be specified if cluster size is specified")?;
    ir.require(
        op,
        size.into_iter().chain([stride]).all(is_power_of_two),
        "cluster size and stride must be powers of two",
    )
}

fn verify_rotate(ir: &Ir, op: Op) -> PassResult {
    let (offset, width) = (Rotate::wrap(op).offset(ir).unwrap_or(0), Rotate::wrap(op).width(ir).unwrap_or(1));
    ir.require(op, (0..width).contains(&offset), format_args!("offset must be in the range [0, {width})"))
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    parser.expect("(")?;
    let lane = parser.operand()?;
    [")", "["].iter().try_for_each(|token| parser.expect(token))?;
    state.set_attr(OnLaneZero::ATTR.warp_size, Attr::i64(parser.integer()?));
    parser.expect("]")?;
    let (mut arguments, mut types) = (Operands::new(), Vec::new());
    if parser.eat("args") {
        parser.expect("(")?;
        arguments = parser.operand_list()?;
        parser.expect(":")?;
        types = parser.type_list()?;
        parser.expect(")")?;
    }
    parser.add_operands_of(state, &[lane], Type::index())?;
    parser.add_operands(state, &arguments, &types)?;
    state.results.extend(parser.arrow_types()?);
    let body = parser.region(&[])?;
    parser.ensure_terminator(body, Yield::NAME);
    state.regions.push(body);
    parser.attr_dict(state)
}

fn print(printer: &mut OpPrinter, op: Op) {
    let (ir, warp) = (printer.ir, OnLaneZero::wrap(op));
    printer.write("(");
    printer.value(warp.lane(ir));
    printer.write(&format!(")[{}]", warp.warp_size(ir).unwrap_or_default()));
    if warp.arguments(ir).len() > 0 {
        printer.write(" args(");
        printer.values(warp.arguments(ir));
        printer.write(" : ");
        printer.types_of(warp.arguments(ir));
        printer.write(")");
    }
    if ir.result_count(op) > 0 {
        printer.write(" -> (");
        printer.types(ir.result_types(op));
        printer.write(")");
    }
    printer.write(" ");
    printer.region(warp.body(ir), RegionStyle { terminators: ir.result_count(op) > 0, ..RegionStyle::FULL });
    printer.attr_dict(op, &[OnLaneZero::ATTR.warp_size]);
}

/// A value is the same on every lane, or a vector of which each lane holds a share.
fn is_shared_out(whole: Type, share: Type, lanes: i64) -> bool {
    let counts = whole.element_count().zip(share.element_count());
    let is_divided = counts.is_some_and(|(whole, share)| share.checked_mul(lanes as u64) == Some(whole));
    whole == share
        || whole.is_unknown()
        || (is_divided && whole.element() == share.element() && whole.rank() == share.rank())
}

fn verify_lane_zero(ir: &Ir, op: Op) -> PassResult {
    let warp = OnLaneZero::wrap(op);
    let body = ir.body(op).ok_or_else(|| ir.op_error(op, "expects a body"))?;
    let yielded: Vec<Value> = ir.last_op(body).into_iter().flat_map(|end| ir.operands(end)).collect();
    let takes_all = ir.arguments(body).len() == warp.arguments(ir).len();
    ir.require(op, takes_all, "expected same number op arguments and block arguments")?;
    ir.require(op, yielded.len() == ir.result_count(op), "expected same number of yield operands and return values")?;
    let pairs = ir.arguments(body).iter().zip(warp.arguments(ir)).chain(yielded.iter().zip(ir.results(op)));
    let lanes = warp.warp_size(ir).unwrap_or_default();
    for (whole, share) in pairs.map(|(&whole, share)| (ir.ty(whole), ir.ty(share))) {
        let message = format_args!("cannot distribute '{whole}' as '{share}' over {lanes} lanes");
        ir.require(op, is_shared_out(whole, share, lanes), message)?;
    }
    Ok(())
}
