//! The pieces of syntax that all structured ops share.

use super::views::Structured;
use crate::ir::{Attr, Context, Dict, Group, OPERAND_SEGMENT_SIZES, Op, OpName, Type, Value, locked};
use crate::syntax::{OpParser, OpPrinter, OpState, PResult};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Mutex;

/// The types of an op's operands, as written.
pub struct Signature {
    pub types: SmallVec<[Type; 4]>,
    pub input_count: usize,
}

impl Signature {
    /// `<{properties}> {attributes} ins(...) outs(...)`, each of which may be absent.
    pub fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<Self> {
        if parser.eat("<") {
            parser.properties(state)?;
        }
        parser.attr_dict(state)?;
        let mut types = SmallVec::new();
        parse_group(parser, state, "ins", &mut types)?;
        let input_count = types.len();
        parse_group(parser, state, "outs", &mut types)?;
        Ok(Self { types, input_count })
    }

    pub fn inits(&self) -> &[Type] {
        &self.types[self.input_count..]
    }

    pub fn init_rank(&self) -> usize {
        self.inits().first().and_then(|init| init.rank()).unwrap_or(0)
    }

    /// Gives the op its segment sizes, and the attributes that `complete` makes of the written ones. That must depend
    /// only on them, on the op's name, the counts of operands and `init_rank`, since few ops differ in these.
    pub fn complete_attrs(&self, state: &mut OpState, complete: impl FnOnce(Dict) -> Dict) {
        let sizes = [self.input_count as i32, self.inits().len() as i32];
        let (known, written) = (&Context::local::<CompletedAttrs>().0, state.all_attrs());
        let attrs = *locked(known)
            .entry((state.name, written, sizes, self.init_rank()))
            .or_insert_with(|| complete(written).with(OPERAND_SEGMENT_SIZES, Attr::i32_array(&sizes)));
        state.replace_attrs(attrs);
    }
}

type Written = (OpName, Dict, [i32; 2], usize);

#[derive(Default)]
struct CompletedAttrs(Mutex<FxHashMap<Written, Dict>>);

fn parse_group(
    parser: &mut OpParser,
    state: &mut OpState,
    keyword: &str,
    types: &mut SmallVec<[Type; 4]>,
) -> PResult<()> {
    if !parser.eat(keyword) {
        return Ok(());
    }
    parser.expect("(")?;
    let (operands, start) = (parser.operand_list()?, types.len());
    parser.expect(":")?;
    types.push(parser.ty()?);
    while parser.eat(",") {
        types.push(parser.ty()?);
    }
    parser.expect(")")?;
    parser.add_operands(state, &operands, &types[start..])
}

pub fn print_operands(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    let input_count = Structured(op).inputs(ir).len();
    print_group(printer, " ins(", ir.operands(op).take(input_count));
    print_group(printer, " outs(", ir.operands(op).skip(input_count));
}

fn print_group(printer: &mut OpPrinter, open: &str, operands: impl Group<Value>) {
    if operands.len() > 0 {
        printer.write(open);
        printer.values(operands.clone());
        printer.write(" : ");
        printer.types_of(operands);
        printer.write(")");
    }
}

pub fn print_results(printer: &mut OpPrinter, op: Op) {
    let types: SmallVec<[Type; 2]> = printer.ir.result_types(op).collect();
    if !types.is_empty() {
        printer.write(" -> ");
        printer.result_types(&types);
    }
}

/// All but the elided attributes, even one that has its default value.
pub fn print_attrs(printer: &mut OpPrinter, open: &str, op: Op, elided: &[&str]) {
    let entries = printer.ir.attrs(op).entries().iter();
    printer.entries(open, entries.filter(|entry| !elided.contains(&entry.0.as_str())), "}");
}
