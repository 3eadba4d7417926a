//! The buffers that a kernel declares: `workgroup(…)` and `private(…)`. They are the last arguments of its body.

use super::views::Func;
use crate::dialects::func::attrs_array;
use crate::ir::{Attr, Dict, Ir, Op, PassResult, TypeKind, Value};
use crate::syntax::{Argument, OpParser, OpPrinter, OpState, PResult};

/// How many of the buffers are the workgroup's.
pub const WORKGROUP_COUNT: &str = "workgroup_attributions";
/// Each kind's word, the attribute that holds its buffers' dictionaries, and its number as a `#gpu.address_space`.
const KINDS: [(&str, &str, i64); 2] =
    [("workgroup", Func::ATTR.workgroup_attrs, 2), ("private", Func::ATTR.private_attrs, 3)];

pub fn parse_attributions<'a>(parser: &mut OpParser<'a>, state: &mut OpState) -> PResult<Vec<Argument<'a>>> {
    let mut lists = [Vec::new(), Vec::new()];
    for (list, (word, attr_name, _)) in lists.iter_mut().zip(KINDS) {
        if parser.eat(word) {
            parser.expect("(")?;
            *list = parser.items_until(")", |parser| parser.typed_argument(true))?;
            let dicts: Vec<Dict> = list.iter().map(|buffer| buffer.attrs).collect();
            attrs_array(&dicts).into_iter().for_each(|array| state.set_attr(attr_name, array));
        }
    }
    state.set_attr(WORKGROUP_COUNT, Attr::i64(lists[0].len() as i64));
    Ok(lists.concat())
}

/// The workgroup's and the private ones, which follow `leading` other arguments.
fn attributions(ir: &Ir, op: Op, leading: usize) -> Option<[&[Value]; 2]> {
    let count = usize::try_from(ir.int_attr(op, WORKGROUP_COUNT).unwrap_or(0)).ok()?;
    ir.arguments(ir.body(op)?).get(leading..)?.split_at_checked(count).map(Into::into)
}

pub fn print_attributions(printer: &mut OpPrinter, op: Op, leading: usize) {
    let ir = printer.ir;
    for (buffers, (word, attr_name, _)) in attributions(ir, op, leading).unwrap_or_default().into_iter().zip(KINDS) {
        if buffers.is_empty() {
            continue;
        }
        let dicts = ir.attr(op, attr_name).and_then(Attr::as_array).unwrap_or_default();
        printer.out.extend([" ", word, "("]);
        printer.separated(buffers.iter().enumerate(), |printer, (index, &buffer)| {
            printer.argument_name(buffer);
            printer.write(" : ");
            printer.types_of([buffer]);
            printer.entries(" {", dicts.get(index).and_then(|dict| dict.as_dict()).unwrap_or_default().entries(), "}");
        });
        printer.write(")");
    }
}

pub fn verify_attributions(ir: &Ir, op: Op, leading: usize) -> PassResult {
    let lists = attributions(ir, op, leading).ok_or_else(|| ir.op_error(op, "has too few arguments in its body"))?;
    for (buffers, (word, _, wanted)) in lists.into_iter().zip(KINDS) {
        for &buffer in buffers {
            let TypeKind::MemRef { space, .. } = ir.ty(buffer).kind() else {
                return Err(ir.op_error(op, "expected memref type in attribution"));
            };
            let fits = space.and_then(address_space).is_none_or(|space| space == wanted);
            ir.require(op, fits, format_args!("expected memory space {word} in attribution"))?;
        }
    }
    Ok(())
}

fn address_space(space: Attr) -> Option<i64> {
    space.as_dialect("gpu.address_space")?.first()?.as_i64()
}

pub fn is_workgroup_space(space: Attr) -> bool {
    address_space(space) == Some(KINDS[0].2)
}
