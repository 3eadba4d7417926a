//! The tf_device dialect: regions that run on a device, on several at once, or once for each replica.

mod replicate;
mod views;

pub use views::*;

use super::tf::rules::INT;
use super::tf::signature_named;
use crate::ir::*;
use crate::syntax::{CustomSyntax, Dialect};

pub static DIALECT: Dialect = Dialect {
    name: "tf_device",
    has_all_custom_forms: true,
    ops: &[OPS],
    custom: &[CustomSyntax { op: Replicate::NAME, parse: replicate::parse, print: replicate::print }],
    ..Dialect::DEFAULT
};

const WITH_BODY: OpDef = OpDef {
    results: &[variadic("results", ANY)],
    regions: &[named("body")],
    traits: &[Trait::SingleBlock],
    implicit_terminator: Return::NAME,
    verify: Some(verify_bodies),
    ..OpDef::DEFAULT
};

const CALL: OpDef =
    OpDef { operands: &[variadic("args", ANY)], results: &[variadic("results", ANY)], ..OpDef::DEFAULT };

static OPS: &[OpDef] = &[
    OpDef {
        name: "tf_device.launch",
        summary: "Runs its region on the named device.",
        attrs: &[required_attr("device", STRING_ATTR)],
        ..WITH_BODY
    },
    OpDef {
        name: "tf_device.cluster",
        summary: "Groups ops that are to be compiled and run as one.",
        attrs: &[optional_attr("policy", STRING_ATTR)],
        ..WITH_BODY
    },
    OpDef {
        name: "tf_device.parallel_execute",
        summary: "Runs its regions at the same time, and gives all their results in order.",
        results: &[variadic("execute_outputs", ANY)],
        regions: &[variadic("regions", ANY)],
        verify: Some(verify_parallel),
        ..WITH_BODY
    },
    OpDef {
        name: "tf_device.replicate",
        summary: "Runs its region `n` times at once, each replica with its own inputs.",
        operands: &[variadic("replicated_inputs", ANY), variadic("packed_inputs", ANY)],
        results: &[variadic("replicated_outputs", ANY)],
        attrs: &[
            required_attr("n", INT),
            optional_attr(
                "devices",
                AttrRule::new("dictionary of named attribute values", |attr| attr.as_dict().is_some()),
            ),
        ],
        traits: &[Trait::SingleBlock, Trait::AttrSizedOperands],
        verify: Some(replicate::verify),
        ..WITH_BODY
    },
    OpDef {
        name: "tf_device.return",
        summary: "Ends a region and hands its operands to the op around it.",
        operands: &[variadic("results", ANY)],
        traits: &[Trait::Pure, Trait::ReturnLike],
        format: "attr-dict ($results^ `:` type($results))?",
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tf_device.launch_func",
        summary: "Calls a function on the named device.",
        attrs: &[required_attr("device", STRING_ATTR), required_attr("func", SYMBOL_ATTR)],
        ..CALL
    },
    OpDef {
        name: "tf_device.cluster_func",
        summary: "Calls a cluster that has been made into a function.",
        attrs: &[required_attr("func", SYMBOL_ATTR)],
        verify_symbol_uses: Some(|ir, op, symbols| signature_named(ir, op, symbols, ClusterFunc::ATTR.func).map(drop)),
        interfaces: Interfaces { call: Some(&Call { callee: "func", arguments: "args" }), ..Interfaces::NONE },
        ..CALL
    },
    OpDef {
        name: "tf_device.remote_run",
        summary: "Calls a function on another host.",
        attrs: &[required_attr("host", STRING_ATTR), required_attr("callee", SYMBOL_ATTR)],
        format: "$host $callee `(` $args `)` attr-dict `:` functional-type($args, $results)",
        ..CALL
    },
    OpDef {
        name: "tf_device.send",
        summary: "Sends a value to another host, under a key.",
        operands: &[one("value", ANY)],
        attrs: &[required_attr("key", STRING_ATTR), required_attr("dst_host", STRING_ATTR)],
        format: "$value $key $dst_host attr-dict `:` type($value)",
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "tf_device.receive",
        summary: "Receives the value that another host sent under a key.",
        results: &[one("result", ANY)],
        attrs: &[required_attr("key", STRING_ATTR), required_attr("src_host", STRING_ATTR)],
        format: "$key $src_host attr-dict `:` type($result)",
        ..OpDef::DEFAULT
    },
];

/// What the op's regions return, one after another.
fn returned_types(ir: &Ir, op: Op) -> impl Iterator<Item = Type> + '_ {
    let ends = ir.regions(op).iter().filter_map(|&region| ir.last_op(ir.entry_block(region)?));
    ends.flat_map(|end| ir.operand_types(end))
}

fn verify_bodies(ir: &Ir, op: Op) -> PassResult {
    let has_blocks = ir.regions(op).iter().all(|&region| ir.entry_block(region).is_some());
    ir.require(op, has_blocks, "failed to verify constraint: region with 1 blocks")
}

fn verify_parallel(ir: &Ir, op: Op) -> PassResult {
    ir.require(op, !ir.regions(op).is_empty(), "must have at least one region")?;
    verify_bodies(ir, op)?;
    let message = "output types must be those of all its regions, concatenated";
    ir.require(op, returned_types(ir, op).eq(ir.result_types(op)), message)
}
