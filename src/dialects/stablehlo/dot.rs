//! `stablehlo.dot_general` and its `#stablehlo.dot<…>`.

use super::syntax::{bracketed, integers, key, parse_tail, print_tail};
use crate::ir::*;
use crate::syntax::{AttrParser, OpParser, OpPrinter, OpState, PResult};

pub const DIMENSIONS: &str = "stablehlo.dot";
const NUMBERS: &str = "dot_dimension_numbers";
const PRECISIONS: &str = "precision_config";
const ALGORITHM: &str = "algorithm";
const FIELDS: [&str; 4] =
    ["lhs_batching_dimensions", "rhs_batching_dimensions", "lhs_contracting_dimensions", "rhs_contracting_dimensions"];

pub const ATTRS: &[AttrDef] = &[
    required_attr(NUMBERS, AttrRule::new("dimension numbers of a dot", |attr| attr.as_dialect(DIMENSIONS).is_some())),
    optional_attr(PRECISIONS, ARRAY_ATTR),
    optional_attr(ALGORITHM, ANY_ATTR),
];

fn to_attr(lists: &[Vec<i64>; 4]) -> Attr {
    let given = FIELDS.iter().zip(lists).filter(|(_, list)| !list.is_empty());
    let fields: Vec<String> = given.map(|(name, list)| format!("{name} = {}", bracketed(list))).collect();
    Attr::dialect(DIMENSIONS, &lists.each_ref().map(|list| Attr::i64_array(list)), &format!("<{}>", fields.join(", ")))
}

/// In the order of `FIELDS`.
fn lists_of(ir: &Ir, op: Op) -> Option<[&'static [i64]; 4]> {
    let params: &[Attr; 4] = ir.attr(op, NUMBERS)?.as_dialect(DIMENSIONS)?.try_into().ok()?;
    Some(params.map(|list| list.as_i64_array().unwrap_or_default()))
}

pub fn first_free_rhs_axis(ir: &Ir, op: Op) -> Option<i64> {
    let [_, batching, _, contracting] = lists_of(ir, op)?;
    (0..ir.operand_types(op).nth(1)?.rank()? as i64)
        .find(|axis| !batching.contains(axis) && !contracting.contains(axis))
}

pub fn parse_attr(parser: &mut AttrParser) -> PResult<Attr> {
    let mut lists: [Vec<i64>; 4] = Default::default();
    parser.expect("<")?;
    while !parser.eat(">") {
        let (at, name) = (parser.at(), key(parser)?);
        let field = FIELDS.iter().position(|&field| field == name);
        lists[field.ok_or_else(|| parser.error_at(at, format!("expected one of: {}", FIELDS.join(", "))))?] =
            integers(parser)?;
        parser.eat(",");
    }
    Ok(to_attr(&lists))
}

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let lhs = parser.operand()?;
    parser.expect(",")?;
    let operands = [lhs, parser.operand()?];
    let mut lists: [Vec<i64>; 4] = Default::default();
    while parser.eat(",") {
        match (parser.at(), key(parser)?) {
            (_, name @ ("batching_dims" | "contracting_dims")) => {
                let first = if name == "batching_dims" { 0 } else { 2 };
                lists[first] = integers(parser)?;
                parser.expect("x")?;
                lists[first + 1] = integers(parser)?;
            }
            (_, "precision") => {
                parser.expect("[")?;
                let words =
                    parser.items_until("]", |parser| parser.word().ok_or_else(|| parser.expected("a precision")))?;
                let precision = |word: &&str| Attr::dialect("stablehlo", &[], &format!("<precision {word}>"));
                state.set_attr(PRECISIONS, Attr::array(&words.iter().map(precision).collect::<Vec<_>>()));
            }
            (_, ALGORITHM) => state.set_attr(ALGORITHM, parser.stripped_attr("stablehlo.dot_algorithm")?),
            (at, _) => {
                return Err(parser.error_at(at, "expected batching_dims, contracting_dims, precision or algorithm"));
            }
        }
    }
    state.set_attr(NUMBERS, to_attr(&lists));
    parse_tail(parser, state, &operands)
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    let [lhs_batching, rhs_batching, lhs_contracting, rhs_contracting] = lists_of(ir, op).unwrap_or_default();
    printer.write(" ");
    printer.values(ir.operands(op));
    if !lhs_batching.is_empty() || !rhs_batching.is_empty() {
        printer.write(&format!(", batching_dims = {} x {}", bracketed(lhs_batching), bracketed(rhs_batching)));
    }
    printer.write(&format!(", contracting_dims = {} x {}", bracketed(lhs_contracting), bracketed(rhs_contracting)));
    let text = |attr: Attr| match attr.kind() {
        AttrKind::Dialect { text, .. } => Some(&**text),
        _ => None,
    };
    let mut elided = vec![NUMBERS];
    let word = |&attr: &Attr| text(attr)?.strip_prefix("<precision ")?.strip_suffix('>');
    if let Some(words) =
        ir.attr(op, PRECISIONS).and_then(|list| list.as_array()?.iter().map(word).collect::<Option<Vec<_>>>())
    {
        printer.write(&format!(", precision = {}", bracketed(words)));
        elided.push(PRECISIONS);
    }
    if let Some(algorithm) = ir.attr(op, ALGORITHM).and_then(text) {
        printer.write(&format!(", algorithm = {algorithm}"));
        elided.push(ALGORITHM);
    }
    print_tail(printer, op, &elided);
}
