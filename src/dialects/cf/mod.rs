//! The cf dialect: branches between the blocks of one region.

mod patterns;
mod switch;
mod views;

use crate::ir::*;
use crate::rewrite::NewOp;
use crate::syntax::{CustomSyntax, Dialect};

pub use patterns::PATTERNS;
pub use switch::switch;
pub use views::*;

pub static DIALECT: Dialect = Dialect {
    name: "cf",
    refinements: &[OPS],
    custom: &[CustomSyntax { op: "cf.switch", parse: switch::parse, print: switch::print }],
    is_core: true,
    ..Dialect::DEFAULT
};

const BRANCH_WEIGHTS: &str = "branch_weights";

static OPS: &[OpDef] = &[
    OpDef {
        name: "cf.assert",
        summary: "Stops the program with a message unless the condition holds.",
        effects: Some(|_, _| vec![Effect { kind: EffectKind::Write, on: None, resource: "" }]),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "cf.br",
        summary: "Continues at a block, with these values as its arguments.",
        interfaces: Interfaces { branch: Some(&Branch::passing(&["destOperands"])), ..Interfaces::NONE },
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "cf.cond_br",
        summary: "Continues at the first block if the condition holds, and else at the second.",
        verify: Some(verify_weights),
        interfaces: Interfaces {
            branch: Some(&Branch::conditional(&["trueDestOperands", "falseDestOperands"])),
            ..Interfaces::NONE
        },
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "cf.switch",
        summary: "Continues at the block of the case that equals the flag, or else at the default.",
        verify: Some(switch::verify),
        interfaces: Interfaces {
            branch: Some(&Branch::switch(&["defaultOperands", "caseOperands"])),
            ..Interfaces::NONE
        },
        ..OpDef::DEFAULT
    },
];

fn verify_weights(ir: &Ir, op: Op) -> PassResult {
    let weights = ir.attr(op, BRANCH_WEIGHTS).and_then(Attr::as_i32_array).unwrap_or_default();
    let message =
        format_args!("expects number of branch weights to match number of successors: {} vs 2", weights.len());
    ir.require(op, matches!(weights.len(), 0 | 2), message)?;
    ir.require(op, weights != [0, 0], "branch weights cannot all be zero")
}

/// A successor, and what is passed to it.
#[derive(Clone, PartialEq)]
pub struct Target {
    pub block: Block,
    pub values: Vec<Value>,
}

pub fn branch(target: &Target) -> NewOp {
    NewOp::new("cf.br").operands(target.values.iter().copied()).successors([target.block])
}

pub fn conditional_branch(condition: Value, if_true: &Target, if_false: &Target) -> NewOp {
    let operands: [&[Value]; 3] = [&[condition], &if_true.values, &if_false.values];
    NewOp::new("cf.cond_br").operand_groups(&operands).successors([if_true.block, if_false.block])
}

fn targets(ir: &Ir, branch: Op) -> Vec<Target> {
    let ranges = ir.forwarded_ranges(branch).unwrap_or_default();
    let values = |range: std::ops::Range<usize>| range.map(|index| ir.operand(branch, index)).collect();
    ir.successors(branch).zip(ranges).map(|(block, range)| Target { block, values: values(range) }).collect()
}
