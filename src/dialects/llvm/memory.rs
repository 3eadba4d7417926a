//! Loads, stores and atomic ops: their effects, and the orderings that they allow.

use super::keywords::keyword;
use super::types::{is_float, is_pointer};
use super::views::{Access, AtomicUpdate, CompareExchange, Fence, InlineAsm, Load, Store};
use crate::ir::*;

pub static OPS: &[OpDef] = &[
    OpDef {
        name: Load::NAME,
        effects: Some(|ir, op| access_effects(ir, op, EffectKind::Read, Load::wrap(op).address(ir))),
        verify: Some(|ir, op| verify_access(ir, op, "release")),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: Store::NAME,
        effects: Some(|ir, op| access_effects(ir, op, EffectKind::Write, Store::wrap(op).address(ir))),
        verify: Some(|ir, op| verify_access(ir, op, "acquire")),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: InlineAsm::NAME,
        effects: Some(
            |ir, op| if InlineAsm::wrap(op).has_side_effects(ir).is_some() { ANY_ACCESS.into() } else { Vec::new() },
        ),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "llvm.alloca",
        format: "(`inalloca` $inalloca^)? $arraySize `x` $elem_type attr-dict `:` functional-type($arraySize, $res)",
        ..OpDef::DEFAULT
    },
    OpDef {
        name: Fence::NAME,
        verify: Some(|ir, op| verify_ordering(ir, op, Fence::ATTR.ordering, &["not_atomic", "unordered", "monotonic"])),
        ..OpDef::DEFAULT
    },
    OpDef { name: AtomicUpdate::NAME, verify: Some(verify_update), ..OpDef::DEFAULT },
    OpDef {
        name: CompareExchange::NAME,
        verify: Some(|ir, op| {
            verify_ordering(ir, op, CompareExchange::ATTR.success_ordering, &UNORDERED)?;
            verify_ordering(
                ir,
                op,
                CompareExchange::ATTR.failure_ordering,
                &[UNORDERED, ["release", "acq_rel"]].concat(),
            )
        }),
        ..OpDef::DEFAULT
    },
];

const UNORDERED: [&str; 2] = ["not_atomic", "unordered"];
const ANY_ACCESS: [Effect; 2] = [
    Effect { kind: EffectKind::Write, on: None, resource: "" },
    Effect { kind: EffectKind::Read, on: None, resource: "" },
];

fn ordering(ir: &Ir, op: Op) -> &'static str {
    keyword(ir, op, Access::ATTR.ordering)
}

/// Nothing may move across an access that is volatile or ordered, so it counts as touching all memory.
fn access_effects(ir: &Ir, op: Op, kind: EffectKind, address: Value) -> Vec<Effect> {
    let mut effects = vec![Effect { kind, on: Some(address), resource: "" }];
    if Access::wrap(op).volatile(ir).is_some() || !UNORDERED.contains(&ordering(ir, op)) {
        effects.extend(ANY_ACCESS);
    }
    effects
}

fn verify_ordering(ir: &Ir, op: Op, name: &str, unsupported: &[&str]) -> PassResult {
    let ordering = keyword(ir, op, name);
    ir.require(op, !unsupported.contains(&ordering), format_args!("unsupported {name} '{ordering}'"))
}

fn verify_access(ir: &Ir, op: Op, unsupported: &str) -> PassResult {
    let access = Access::wrap(op);
    if ir.attrs(op) == ir.op_name(op).defaults() {
        return Ok(());
    }
    if ordering(ir, op) == "not_atomic" {
        return ir.require(op, access.syncscope(ir).is_none(), "expected syncscope to be null for non-atomic access");
    }
    verify_ordering(ir, op, Access::ATTR.ordering, &[unsupported, "acq_rel"])?;
    ir.require(op, access.alignment(ir).is_some(), "expected alignment for atomic access")
}

fn verify_update(ir: &Ir, op: Op) -> PassResult {
    let (ty, operation) = (ir.ty(AtomicUpdate::wrap(op).value(ir)), keyword(ir, op, AtomicUpdate::ATTR.bin_op));
    let fits = match operation {
        "xchg" => ty.is_int() || is_float(ty) || is_pointer(ty),
        _ if operation.starts_with('f') => is_float(ty.element_or_self()),
        _ => matches!(ty.int_width(), Some(8 | 16 | 32 | 64)),
    };
    ir.require(op, fits, format_args!("cannot apply '{operation}' to '{ty}'"))?;
    verify_ordering(ir, op, AtomicUpdate::ATTR.ordering, &UNORDERED)
}
