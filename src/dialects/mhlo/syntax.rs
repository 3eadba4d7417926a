//! `mhlo.compare LT, %a, %b, SIGNED : (T, T) -> U`

use crate::dialects::stablehlo::syntax::{parse_tail, print_tail};
use crate::ir::{Attr, AttrKind, Op};
use crate::syntax::{OpParser, OpPrinter, OpState, PResult};

/// Reads one of the words as `#mhlo<kind WORD>`.
fn parse_enum(parser: &mut OpParser, kind: &str, words: &[&str]) -> PResult<Attr> {
    let word = words
        .iter()
        .find(|word| parser.eat(word))
        .ok_or_else(|| parser.expected(format_args!("one of {}", words.join(", "))))?;
    Ok(Attr::dialect("mhlo", &[], &format!("<{kind} {word}>")))
}

fn print_enum(printer: &mut OpPrinter, attr: Attr) {
    if let AttrKind::Dialect { text, .. } = attr.kind() {
        printer.write("  ");
        printer.write(text.trim_end_matches('>').rsplit(' ').next().unwrap_or_default());
    }
}

pub fn parse_compare(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let direction = parse_enum(parser, "comparison_direction", &["EQ", "NE", "GE", "GT", "LE", "LT"])?;
    state.set_attr("comparison_direction", direction);
    parser.expect(",")?;
    let lhs = parser.operand()?;
    parser.expect(",")?;
    let rhs = parser.operand()?;
    if parser.eat(",") {
        let kind = parse_enum(parser, "comparison_type", &["NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"])?;
        state.set_attr("compare_type", kind);
    }
    parse_tail(parser, state, &[lhs, rhs])
}

pub fn print_compare(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    ir.attr(op, "comparison_direction").into_iter().for_each(|direction| print_enum(printer, direction));
    printer.write(", ");
    printer.values(ir.operands(op));
    if let Some(kind) = ir.attr(op, "compare_type") {
        printer.write(",");
        print_enum(printer, kind);
    }
    print_tail(printer, op, &["comparison_direction", "compare_type"]);
}
