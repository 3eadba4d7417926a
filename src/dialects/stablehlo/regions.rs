//! The syntax of `reduce` and `while`, in StableHLO and in MHLO.

use super::syntax::{bracketed, integers, parse_tail, print_tail};
use crate::ir::{Attr, Dense, Dict, Ir, Op, Region, Trait, Type, Value};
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
    let axes = match state.name.dialect() {
        "mhlo" => Attr::dense(Dense::from_i64s(Type::tensor(&[axes.len() as i64], Type::i64()), axes)),
        _ => Attr::i64_array(&axes),
    };
    state.set_attr("dimensions", axes);
    parse_tail(parser, state, &[inputs, starts].concat())?;
    let body = match applied {
        Some(name) => {
            state.location = parser.trailing_location()?;
            implied_reducer(parser, name, state)
        }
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

fn implied_reducer(parser: &mut OpParser, name: &str, reduce: &OpState) -> Region {
    let input = parser.ir.ty(reduce.operands[0]);
    let (body, scalar) = (parser.ir.allocate_region(), Type::tensor(&[], input.element_or_self()));
    let block = parser.append_block(body);
    let mut applied = OpState::new(parser.ir.registry().resolve(name), None);
    applied.operands.extend([(); 2].map(|()| parser.ir.append_argument(block, scalar)));
    applied.results.push(scalar);
    applied.location = reduce.location;
    let applied = parser.append(block, &applied);
    let mut end = parser.implicit_op(reduce.name.def().map_or("", |def| def.implicit_terminator));
    end.operands.extend(parser.ir.results(applied));
    end.location = reduce.location;
    parser.append(block, &end);
    body
}

/// The one op of a reducer that the short form can stand for.
fn applied_op(ir: &Ir, reduce: Op) -> Option<Op> {
    let body = ir.body(reduce).filter(|_| ir.operand_count(reduce) == 2)?;
    let (op, end) = (ir.first_op(body)?, ir.last_op(body)?);
    let scalar = Type::tensor(&[], ir.ty(ir.operand(reduce, 0)).element_or_self());
    let commutes = ir.has_trait(op, Trait::Commutative) || ir.def(op).is_some_and(|def| def.declares("IsCommutative"));
    let is_plain = ir.dialect(op) == ir.dialect(reduce) && (commutes || ir.offset(op).is_none());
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
    let axes = ir.attr(op, "dimensions");
    let axes = axes.and_then(|axes| axes.as_i64_array().map(<[i64]>::to_vec).or_else(|| axes.as_dense()?.to_i64s()));
    printer.write(&bracketed(axes.unwrap_or_default()));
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

pub fn name_in_while(ir: &Ir, value: Value) -> Option<String> {
    ir.argument_owner(value).map(|_| "iterArg".to_owned())
}
