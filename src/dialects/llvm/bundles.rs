//! Operand bundles, `["tag"(%a, %b : i32, f32), "other"()]`, which calls and `llvm.intr.assume` may carry.

use super::branches::{divided, verify_division};
use super::views::CallOrInvoke;
use crate::ir::{Attr, Ir, Op, PassResult, Value};
use crate::syntax::{Directive, OpParser, OpPrinter, OpState, Operand, PResult, Slot};

pub const OPERANDS: &str = "op_bundle_operands";
pub const SIZES: &str = CallOrInvoke::ATTR.op_bundle_sizes;
pub const TAGS: &str = CallOrInvoke::ATTR.op_bundle_tags;

pub const DIRECTIVE: Directive = Directive {
    name: "OpBundles",
    arity: Some(3),
    parse: |parser, slots| {
        let bundles = parse_bundles(parser)?;
        (slots[1].types, slots[2].attr) = (bundles.types.clone(), bundles.attr);
        slots[0] = bundles;
        Ok(())
    },
    print: |printer, slots| print_list(printer, slots[2].attr, &slots[0].operands, &slots[0].segments),
    starts: Some(|parser| parser.peek() == b'['),
};

/// Perhaps none. The slot's attribute holds the tags.
pub fn parse_bundles<'a>(parser: &mut OpParser<'a>) -> PResult<Slot<Operand<'a>>> {
    let mut bundles = Slot::default();
    if parser.eat("[") {
        let tags = parser.items_until("]", |parser| {
            let tag = Attr::bytes(&parser.string()?);
            parser.expect("(")?;
            let operands = parser.operand_list()?;
            if !operands.is_empty() {
                parser.expect(":")?;
                bundles.types.extend(parser.type_list()?);
            }
            bundles.segments.push(operands.len() as i32);
            bundles.operands.extend(operands);
            parser.expect(")").map(|()| tag)
        })?;
        bundles.attr = (!tags.is_empty()).then(|| Attr::array(&tags));
    }
    Ok(bundles)
}

/// Gives the op the bundles, after its other operands.
pub fn add_bundles<'a>(parser: &mut OpParser<'a>, state: &mut OpState, bundles: &Slot<Operand<'a>>) -> PResult<()> {
    state.set_attr(SIZES, Attr::i32_array(&bundles.segments));
    bundles.attr.into_iter().for_each(|tags| state.set_attr(TAGS, tags));
    parser.add_operands(state, &bundles.operands, &bundles.types)
}

fn sizes(ir: &Ir, op: Op) -> &'static [i32] {
    ir.attr(op, SIZES).and_then(Attr::as_i32_array).unwrap_or_default()
}

/// After a blank, if the op has any.
pub fn print_bundles(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    if !sizes(ir, op).is_empty() {
        printer.write(" ");
        print_list(printer, ir.attr(op, TAGS), &ir.operand_group(op, OPERANDS), sizes(ir, op));
    }
}

fn print_list(printer: &mut OpPrinter, tags: Option<Attr>, operands: &[Value], sizes: &[i32]) {
    let tags = tags.and_then(Attr::as_array).unwrap_or_default();
    printer.write("[");
    printer.separated(tags.iter().zip(divided(operands, sizes)), |printer, (&tag, values)| {
        printer.attr(tag);
        printer.write("(");
        if !values.is_empty() {
            printer.values(values.iter().copied());
            printer.write(" : ");
            printer.types_of(values.iter().copied());
        }
        printer.write(")");
    });
    printer.write("]");
}

pub fn verify_bundles(ir: &Ir, op: Op) -> PassResult {
    let tags = ir.attr(op, TAGS).and_then(Attr::as_array).unwrap_or_default();
    ir.require(op, tags.iter().all(|tag| tag.as_bytes().is_some()), "operand bundle tag must be a string")?;
    verify_division(ir, op, (OPERANDS, SIZES), tags.len(), "operand bundle tags")
}
