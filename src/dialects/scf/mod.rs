//! The scf dialect: loops and conditionals whose bodies are regions.

pub(super) mod interfaces;
mod parallel;
mod patterns;
mod syntax;
mod verify;
mod views;

pub use patterns::{PATTERNS, replace_with_block};
pub use syntax::{parse_body, parse_branches, print_arrow_types, print_body};
pub use verify::region_flow;
pub use views::*;

use crate::ir::*;
use crate::syntax::{CustomSyntax, Dialect};

pub static DIALECT: Dialect = Dialect {
    name: "scf",
    refinements: &[OPS, parallel::OPS],
    custom: &[
        CustomSyntax { op: "scf.for", parse: syntax::parse_for, print: syntax::print_for },
        CustomSyntax { op: "scf.if", parse: syntax::parse_if, print: syntax::print_if },
        CustomSyntax { op: "scf.while", parse: syntax::parse_while, print: syntax::print_while },
        CustomSyntax {
            op: "scf.execute_region",
            parse: syntax::parse_execute_region,
            print: syntax::print_execute_region,
        },
        CustomSyntax { op: "scf.index_switch", parse: syntax::parse_index_switch, print: syntax::print_index_switch },
        CustomSyntax { op: "scf.parallel", parse: parallel::parse_parallel, print: parallel::print_parallel },
        CustomSyntax { op: "scf.forall", parse: parallel::parse_forall, print: parallel::print_forall },
        CustomSyntax {
            op: parallel::IN_PARALLEL,
            parse: parallel::parse_in_parallel,
            print: parallel::print_in_parallel,
        },
    ],
    is_core: true,
    ..Dialect::DEFAULT
};

pub const YIELD: &str = "scf.yield";
const UNSIGNED: &str = "unsignedCmp";
const NO_INLINE: &str = "no_inline";
const CASES: &str = "cases";

static OPS: &[OpDef] = &[
    OpDef {
        name: "scf.for",
        summary: "Runs its body for each value of a counter, and carries values from one iteration to the next.",
        traits: &[Trait::RecursivelySpeculatable],
        verify: Some(verify::for_loop),
        interfaces: interfaces::FOR,
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "scf.if",
        summary: "Runs its first region if the condition holds, and else its second.",
        verify: Some(verify::conditional),
        interfaces: interfaces::IF,
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "scf.while",
        summary: "Runs its two regions in turn, until the first ends with a false condition.",
        verify: Some(verify::while_loop),
        interfaces: interfaces::WHILE,
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "scf.condition",
        summary: "Passes values to the loop's second region if the condition holds, and else out of the loop.",
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "scf.execute_region",
        summary: "Runs its region once. The region may have several blocks.",
        verify: Some(verify::execute_region),
        interfaces: interfaces::SCOPE,
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "scf.index_switch",
        summary: "Runs the region of the case that equals the operand, or else the default.",
        verify: Some(verify::index_switch),
        interfaces: interfaces::INDEX_SWITCH,
        ..OpDef::DEFAULT
    },
    OpDef { name: YIELD, summary: "Ends a region, and hands these values to the op around it.", ..OpDef::DEFAULT },
];

/// The value that selects each region of an `scf.index_switch` after the default.
pub fn case_values(ir: &Ir, switch: Op) -> &'static [i64] {
    ir.attr(switch, CASES).and_then(Attr::as_i64_array).unwrap_or_default()
}
