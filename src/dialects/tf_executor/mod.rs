//! The tf_executor dialect: a TensorFlow graph, with its control edges and its dataflow control flow.

mod control_flow;
mod regions;
mod verify;
mod views;

pub use regions::wrapped_op;
pub use views::*;

use super::tf::rules::{BOOL, INT};
use super::tf::{element_behind_ref, result_group_name};
use crate::ir::*;
use crate::syntax::{AttrParser, CustomSyntax, Dialect, PResult};
use control_flow as flow;

pub static DIALECT: Dialect = Dialect {
    name: "tf_executor",
    ops: &[OPS],
    custom: &[
        CustomSyntax { op: Graph::NAME, parse: regions::parse_graph, print: regions::print_body },
        CustomSyntax { op: Island::NAME, parse: regions::parse_island, print: regions::print_island },
        CustomSyntax { op: Switch::NAME, parse: flow::parse_switch, print: flow::print_switch },
        CustomSyntax { op: SwitchN::NAME, parse: flow::parse_switch_n, print: flow::print_switch_n },
        CustomSyntax { op: Merge::NAME, parse: flow::parse_merge, print: flow::print_merge },
        CustomSyntax { op: Enter::NAME, parse: flow::parse_enter, print: flow::print_enter },
        CustomSyntax { op: Exit::NAME, parse: flow::parse_forwarding, print: flow::print_forwarding },
        CustomSyntax { op: LoopCond::NAME, parse: flow::parse_forwarding, print: flow::print_forwarding },
    ],
    parse_type: Some(parse_type),
    has_all_custom_forms: true,
    ..Dialect::DEFAULT
};

pub fn control_type() -> Type {
    Type::dialect("tf_executor.control", &[], "")
}

fn token_type() -> Type {
    Type::dialect("tf_executor.token", &[], "")
}

fn parse_type(name: &str, parser: &mut AttrParser) -> Option<PResult<Type>> {
    let is_known = matches!(name, "tf_executor.control" | "tf_executor.token");
    (!is_known).then(|| Err(parser.error_at(parser.previous_end(), format!("unknown tf_executor type: {name}"))))
}

const CONTROL_RULE: TypeRule =
    TypeRule::new("control", |ty| ty.dialect_name() == Some("tf_executor.control")).only(|()| control_type());
const TOKEN: GroupDef = one("token", TypeRule::new("token", |ty| ty == token_type()).only(|()| token_type()));
const PREDICATE: TypeRule =
    TypeRule::new("tensor of 1-bit signless integer values", |ty| ty.is_tensor() && element_behind_ref(ty).is_i1());
const CONTROL: GroupDef = one("control", CONTROL_RULE);
const CONTROL_INPUTS: GroupDef = variadic("controlInputs", CONTROL_RULE);

const NODE: OpDef = OpDef {
    operands: &[one("data", ANY), CONTROL_INPUTS],
    results: &[one("output", ANY), CONTROL],
    parents: &[Graph::NAME],
    name_hint: Some(result_group_name),
    ..OpDef::DEFAULT
};

const TERMINATOR: OpDef = OpDef {
    operands: &[variadic("fetches", ANY)],
    traits: &[Trait::Terminator],
    format: "($fetches^ `:` type($fetches))? attr-dict",
    ..OpDef::DEFAULT
};

static OPS: &[OpDef] = &[
    OpDef {
        name: "tf_executor.graph",
        summary: "A graph whose nodes run as soon as their inputs and control edges allow.",
        results: &[variadic("results", ANY)],
        regions: &[named("body")],
        traits: &[Trait::SingleBlock],
        implicit_terminator: Fetch::NAME,
        verify: Some(verify::graph),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tf_executor.fetch",
        summary: "Names the graph's results, then the controls that must complete.",
        parents: &[Graph::NAME],
        verify: Some(verify::controls_come_last),
        ..TERMINATOR
    },
    OpDef {
        name: "tf_executor.island",
        summary: "A node of ops that run in order, once its control inputs are done.",
        operands: &[CONTROL_INPUTS],
        results: &[variadic("outputs", ANY), CONTROL],
        regions: &[named("body")],
        traits: &[Trait::SingleBlock, Trait::NoRegionArguments, Trait::KeepsConstants],
        implicit_terminator: Yield::NAME,
        verify: Some(verify::island),
        ..NODE
    },
    OpDef { name: "tf_executor.yield", summary: "Names the island's outputs.", parents: &[Island::NAME], ..TERMINATOR },
    OpDef {
        name: "tf_executor.Switch",
        summary: "Sends its data to one of two outputs; the other is dead.",
        operands: &[one("data", ANY), one("predicate", PREDICATE), CONTROL_INPUTS],
        results: &[one("falseOutput", ANY), one("trueOutput", ANY), CONTROL],
        verify: Some(verify::routing),
        ..NODE
    },
    OpDef {
        name: "tf_executor._SwitchN",
        summary: "Sends its data to the output that the index picks; the others are dead.",
        operands: &[one("data", ANY), one("index", ANY), CONTROL_INPUTS],
        results: &[variadic("outputs", ANY), CONTROL],
        attrs: &[required_attr("num_outs", INT)],
        verify: Some(verify::switch_n),
        ..NODE
    },
    OpDef {
        name: "tf_executor.Merge",
        summary: "Forwards whichever input is live, with its number.",
        operands: &[variadic("inputs_and_control", ANY)],
        results: &[one("output", ANY), one("value_index", ANY), CONTROL],
        verify: Some(verify::merge),
        ..NODE
    },
    OpDef {
        name: "tf_executor.Enter",
        summary: "Brings a value into a loop's frame.",
        attrs: &[
            required_attr("frame_name", STRING_ATTR),
            optional_attr("is_constant", BOOL),
            optional_attr("parallel_iterations", INT),
        ],
        verify: Some(verify::routing),
        ..NODE
    },
    OpDef {
        name: "tf_executor.Exit",
        summary: "Brings a value out of a loop's frame.",
        verify: Some(verify::routing),
        ..NODE
    },
    OpDef { name: "tf_executor.LoopCond", summary: "Marks its input as the condition of a loop.", ..NODE },
    OpDef {
        name: "tf_executor.NextIteration.Source",
        summary: "Gives the value that its sink received in the iteration before.",
        operands: &[],
        results: &[one("output", ANY), TOKEN, CONTROL],
        format: "`:` type($output) attr-dict",
        verify: Some(verify::source),
        ..NODE
    },
    OpDef {
        name: "tf_executor.NextIteration.Sink",
        summary: "Hands a value to the next iteration: the back edge of a loop.",
        operands: &[TOKEN, one("input", ANY), CONTROL_INPUTS],
        results: &[],
        format: "`[` $token `]` $input (`,` $controlInputs^)? `:` type($input) attr-dict",
        verify: Some(verify::sink),
        ..NODE
    },
    OpDef {
        name: "tf_executor.ControlTrigger",
        summary: "Gives a live control once its inputs are done, even if they are dead.",
        operands: &[CONTROL_INPUTS],
        results: &[CONTROL],
        format: "$controlInputs attr-dict",
        name_hint: None,
        ..NODE
    },
];
