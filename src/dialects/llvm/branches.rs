//! Branches, switches and indirect branches.

use super::views::{CondBranch, Switch};
use crate::ir::*;
use crate::syntax::{Directive, OpParser, OpPrinter, Operand, PResult, Slot};

const INDIRECT: Branch = Branch { segment_sizes: "indbr_operand_segments", ..Branch::passing(&["succOperands"]) };
const SWITCH: Branch = Branch::switch(&["defaultOperands", "caseOperands"]);

const fn branching(name: &'static str, branch: &'static Branch, verify: Option<Verifier>) -> OpDef {
    OpDef { name, verify, interfaces: Interfaces { branch: Some(branch), ..Interfaces::NONE }, ..OpDef::DEFAULT }
}

pub static OPS: &[OpDef] = &[
    branching("llvm.br", &Branch::passing(&["destOperands"]), None),
    branching(CondBranch::NAME, &Branch::conditional(&["trueDestOperands", "falseDestOperands"]), Some(verify_weights)),
    branching(Switch::NAME, &SWITCH, Some(verify_switch)),
    branching(
        "llvm.indirectbr",
        &INDIRECT,
        Some(|ir, op| {
            verify_division(ir, op, (INDIRECT.passed[0], INDIRECT.segment_sizes), ir.successor_count(op), "successors")
        }),
    ),
];

/// Slots: the flag's type, the values, the blocks, their operands, and the types of those.
pub const CASES_DIRECTIVE: Directive =
    Directive { name: "SwitchOpCases", arity: Some(5), parse: parse_cases, print: print_cases, starts: None };

/// Slots: the address's type, the blocks, their operands, and the types of those. The name is misspelt upstream.
pub const TARGETS_DIRECTIVE: Directive = Directive {
    name: "IndirectBrOpSucessors",
    arity: Some(4),
    parse: |parser, slots| {
        parser.expect("[")?;
        parser.items_until("]", |parser| add_target(parser, &mut slots[1..])).map(drop)
    },
    print: |printer, slots| {
        printer.write("[");
        print_targets(printer, &slots[1..], |_, _| {});
        if !slots[1].successors.is_empty() {
            printer.newline();
        }
        printer.write("]");
    },
    starts: None,
};

/// `^block(operands : types)`, as a slot.
pub fn parse_target<'a>(parser: &mut OpParser<'a>) -> PResult<Slot<Operand<'a>>> {
    let mut target = Slot::default();
    target.successors.push(parser.successor()?);
    if parser.eat("(") {
        target.operands = parser.operand_list()?;
        parser.expect(":")?;
        let (at, types) = (parser.at(), parser.type_list()?);
        if types.len() != target.operands.len() {
            return Err(parser.error_at(at, "expected one type for each operand"));
        }
        target.types.extend(types);
        parser.expect(")")?;
    }
    Ok(target)
}

pub fn print_target(printer: &mut OpPrinter, block: Block, passed: &[Value]) {
    printer.successor(block);
    if !passed.is_empty() {
        printer.write("(");
        printer.values(passed.iter().copied());
        printer.write(" : ");
        printer.types_of(passed.iter().copied());
        printer.write(")");
    }
}

/// The slots are those of the blocks, the operands and the types.
fn add_target<'a>(parser: &mut OpParser<'a>, slots: &mut [Slot<Operand<'a>>]) -> PResult<()> {
    let target = parse_target(parser)?;
    slots[0].successors.extend(target.successors);
    slots[1].segments.push(target.operands.len() as i32);
    slots[1].operands.extend(target.operands);
    slots[2].types.extend(target.types);
    Ok(())
}

/// Each on a line of its own, after its label.
fn print_targets(printer: &mut OpPrinter, slots: &[Slot<Value>], print_label: impl Fn(&mut OpPrinter, usize)) {
    let targets = slots[0].successors.iter().zip(divided(&slots[1].operands, &slots[1].segments));
    for (index, (&block, passed)) in targets.enumerate() {
        printer.write(if index == 0 { "" } else { "," });
        printer.newline();
        print_label(printer, index);
        print_target(printer, block, passed);
    }
}

fn parse_cases<'a>(parser: &mut OpParser<'a>, slots: &mut [Slot<Operand<'a>>]) -> PResult<()> {
    let flag = slots[0].types.first().and_then(|&ty| Some((ty, ty.int_width()?)));
    let (element, width) = flag.ok_or_else(|| parser.error("the flag of a switch must be an integer"))?;
    parser.expect("[")?;
    let values = parser.items_until("]", |parser| {
        let value = Int::new(width, parser.integer()?);
        parser.expect(":")?;
        add_target(parser, &mut slots[2..]).map(|()| value)
    })?;
    if !values.is_empty() {
        let ty = Type::new(TypeKind::Vector { shape: [values.len() as i64].into(), scalable: [false].into(), element });
        slots[1].attr = Some(Attr::dense(Dense::from_ints(ty, values)));
    }
    Ok(())
}

fn print_cases(printer: &mut OpPrinter, slots: &[Slot<Value>]) {
    printer.write("[");
    print_targets(printer, &slots[2..], |printer, index| {
        let value = slots[1].attr.and_then(|values| values.as_dense()?.int_at(index));
        printer.write(&format!("  {}: ", value.map(|value| value.to_signed()).unwrap_or_default()));
    });
    printer.newline();
    printer.write("]");
}

/// The runs of these sizes, as far as the values go.
pub fn divided<'v>(mut values: &'v [Value], sizes: &'v [i32]) -> impl Iterator<Item = &'v [Value]> {
    sizes.iter().map(move |&size| {
        let run;
        (run, values) = values.split_at(values.len().min(size.max(0) as usize));
        run
    })
}

/// The attribute must divide the group of operands into `count` runs.
pub fn verify_division(ir: &Ir, op: Op, (group, attr): (&str, &str), count: usize, what: &str) -> PassResult {
    let sizes = ir.attr(op, attr).and_then(Attr::as_i32_array).unwrap_or_default();
    let total: i64 = sizes.iter().map(|&size| i64::from(size)).sum();
    let fits = sizes.len() == count
        && sizes.iter().all(|&size| size >= 0)
        && total == ir.operand_range(op, group).len() as i64;
    ir.require(op, fits, format_args!("'{attr}' must divide its operands among the {count} {what}"))
}

pub fn verify_weights(ir: &Ir, op: Op) -> PassResult {
    let count = ir.attr(op, CondBranch::ATTR.branch_weights).and_then(Attr::as_i32_array).map_or(0, <[i32]>::len);
    let successors = ir.successor_count(op);
    let message =
        format_args!("expects number of branch weights to match number of successors: {count} vs {successors}");
    ir.require(op, count == 0 || count == successors, message)
}

fn verify_switch(ir: &Ir, op: Op) -> PassResult {
    let (switch, cases) = (Switch::wrap(op), ir.successor_count(op).saturating_sub(1));
    let values = switch.case_values(ir).and_then(Attr::as_dense);
    let is_matched = values.map_or(0, Dense::len) == cases;
    ir.require(op, is_matched, "expects number of case values to match number of case destinations")?;
    let is_typed = values.is_none_or(|values| values.ty().element() == Some(ir.ty(switch.value(ir))));
    ir.require(op, is_typed, "expects case value type to match condition value type")?;
    verify_division(ir, op, (SWITCH.passed[1], SWITCH.segment_sizes), cases, "cases")?;
    verify_weights(ir, op)
}
