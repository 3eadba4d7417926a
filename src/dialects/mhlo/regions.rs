//! The syntax of `mhlo.reduce` and `mhlo.while`.

use crate::dialects::stablehlo::syntax::{bracketed, integers, parse_tail, print_tail};
use crate::ir::{Attr, Dense, Dict, Ir, Op, PassResult, Region, Trait, Type, Value};
use crate::syntax::{OpParser, OpPrinter, OpState, PResult, RegionStyle};

pub fn parse_reduce(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let (mut inputs, mut starts) = (Vec::new(), Vec::new());
    while inputs.is_empty() || parser.eat(",") {
        parser.expect("(")?;
        inputs.push(parser.operand()?);
        parser.expect("init")?;
        parser.expect(":")?;
        starts.push(parser.operand()?);
        parser.expect(")")?;
    }
    let applied =
        if parser.eat("applies") { Some(parser.word().ok_or_else(|| parser.expected("an op name"))?) } else { None };
    ["across", "dimensions", "="].into_iter().try_for_each(|token| parser.expect(token))?;
    let axes = integers(parser)?;
    state.set_attr("dimensions", Attr::dense(Dense::from_i64s(Type::tensor(&[axes.len() as i64], Type::i64()), axes)));
    parse_tail(parser, state, &[inputs, starts].concat())?;
    let body = match applied {
        Some(name) => implied_reducer(parser, name, parser.ir.ty(state.operands[0])),
        None => parse_reducer(parser)?,
    };
    state.regions.push(body);
    Ok(())
}

fn parse_reducer(parser: &mut OpParser) -> PResult<Region> {
    parser.expect("reducer")?;
    let (mut left, mut right) = (Vec::new(), Vec::new());
    while parser.eat("(") {
        left.push(parser.typed_argument(false)?);
        parser.expect(",")?;
        right.push(parser.typed_argument(false)?);
        parser.expect(")")?;
    }
    parser.region(&[left, right].concat())
}

fn implied_reducer(parser: &mut OpParser, name: &str, input: Type) -> Region {
    let (body, scalar) = (parser.ir.allocate_region(), Type::tensor(&[], input.element_or_self()));
    let block = parser.append_block(body);
    let mut applied = OpState::new(parser.ir.registry().resolve(name), None);
    applied.operands.extend([(); 2].map(|()| parser.ir.append_argument(block, scalar)));
    applied.results.push(scalar);
    let applied = parser.append(block, &applied);
    let mut end = parser.implicit_op("mhlo.return");
    end.operands.extend(parser.ir.results(applied));
    parser.append(block, &end);
    body
}

/// The one op of a reducer that the short form can stand for.
fn applied_op(ir: &Ir, reduce: Op) -> Option<Op> {
    let body = ir.body(reduce).filter(|_| ir.operand_count(reduce) == 2)?;
    let (op, end) = (ir.first_op(body)?, ir.last_op(body)?);
    let scalar = Type::tensor(&[], ir.ty(ir.operand(reduce, 0)).element_or_self());
    let is_plain = ir.dialect(op) == "mhlo" && (ir.has_trait(op, Trait::Commutative) || ir.offset(op).is_none());
    let is_whole = ir.next_op(op) == Some(end) && ir.results(op).eq(ir.operands(end)) && ir.attrs(op).is_empty();
    let takes_arguments = ir.operands(op).eq(ir.arguments(body).iter().copied());
    (is_plain && is_whole && takes_arguments && ir.operand_types(op).chain(ir.result_types(op)).eq([scalar; 3]))
        .then_some(op)
}

fn pairs(values: &[Value]) -> impl Iterator<Item = (Value, Value)> + '_ {
    let (left, right) = values.split_at(values.len() / 2);
    left.iter().copied().zip(right.iter().copied())
}

pub fn print_reduce(printer: &mut OpPrinter, op: Op) {
    let (ir, applied) = (printer.ir, applied_op(printer.ir, op));
    printer.separated(pairs(&ir.operands(op).collect::<Vec<_>>()), |printer, (input, start)| {
        printer.write("(");
        printer.value(input);
        printer.write(" init: ");
        printer.value(start);
        printer.write(")");
    });
    if let Some(applied) = applied {
        printer.write(" applies ");
        printer.write(ir.name(applied));
    }
    printer.write(" across dimensions = ");
    printer
        .write(&bracketed(ir.attr(op, "dimensions").and_then(|axes| axes.as_dense()?.to_i64s()).unwrap_or_default()));
    print_tail(printer, op, &["dimensions"]);
    if applied.is_some() {
        return;
    }
    printer.newline();
    printer.write(" reducer");
    for (left, right) in pairs(ir.body(op).map_or(&[], |body| ir.arguments(body))) {
        printer.write("(");
        printer.separated([left, right], |printer, argument| printer.typed_argument(argument, Dict::empty()));
        printer.write(") ");
    }
    printer.write(" ");
    printer.region(ir.region(op, 0), RegionStyle::BODY);
}

pub fn verify_reduce(ir: &Ir, op: Op) -> PassResult {
    let count = ir.operand_count(op);
    ir.require(
        op,
        count > 0 && count == 2 * ir.result_count(op),
        "needs one input and one initial value for each result",
    )?;
    let rank = ir.ty(ir.operand(op, 0)).rank().unwrap_or(u8::MAX.into());
    let has_few_axes = ir.attr(op, "dimensions").and_then(Attr::as_dense).is_some_and(|axes| axes.len() <= rank);
    ir.require(op, has_few_axes, "reduces more dimensions than its input has")?;
    let arguments = ir.body(op).map_or(0, |body| ir.arguments(body).len());
    ir.require(op, arguments == count, format_args!("needs a reducer with {count} arguments, but it has {arguments}"))
}

pub fn parse_while(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let (mut arguments, operands) = parser.assignments()?;
    let types = if parser.eat(":") { parser.type_list()? } else { Vec::new() };
    parser.add_operands(state, &operands, &types)?;
    arguments.iter_mut().zip(&types).for_each(|(argument, &ty)| argument.ty = ty);
    state.results.extend(types);
    parser.attr_dict_with_keyword(state)?;
    for keyword in ["cond", "do"] {
        parser.expect(keyword)?;
        state.regions.push(parser.region(&arguments)?);
    }
    Ok(())
}

pub fn print_while(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    printer.write("(");
    printer.assignments(ir.body(op).map_or(&[], |condition| ir.arguments(condition)), ir.operands(op));
    printer.write(if ir.operand_count(op) > 0 { ") : " } else { ")" });
    printer.types_of(ir.operands(op));
    printer.attr_dict_with_keyword(op, &[]);
    printer.newline();
    for (keyword, &region) in ["cond ", " do "].into_iter().zip(ir.regions(op)) {
        printer.write(keyword);
        printer.region(region, RegionStyle::BODY);
    }
}

pub fn verify_while(ir: &Ir, op: Op) -> PassResult {
    let takes_operands = |&region: &Region| {
        ir.entry_block(region).is_some_and(|block| ir.arguments(block).len() == ir.operand_count(op))
    };
    ir.require(op, ir.regions(op).iter().all(takes_operands), "needs one argument in each region for each operand")
}
