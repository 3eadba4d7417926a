//! Which `llvm.call`s are inlined, and what becomes of the callee's stack.

use crate::ir::{Attr, Block, CallSite, InlineRule, Inlining, Ir, Op, Reason, Trait, Value, Why};
use crate::rewrite::{At, Edit, NewOp};

static FORBIDDEN: Reason = Reason::new("llvm-not-inlinable", "{0} stays, because {1} {2}");
static NOT_PORTED: Reason = Reason::new(
    "not-ported",
    "{0} stays, because {1} {2}; MLIR would inline it and adjust for that, which opscope cannot",
);

pub const RULES: Inlining =
    Inlining { calls: InlineRule::If(check_call), ops: InlineRule::If(check_op), jump: "llvm.br", ..Inlining::ALL };

fn check_call(ir: &Ir, _: Op, CallSite { call, callee }: CallSite) -> Result<(), Why> {
    let list = |name| ir.attr(callee, name).and_then(|list| list.as_array()).unwrap_or_default().iter();
    let has_parameter = |mark| list("arg_attrs").any(|attrs| attrs.as_dict().is_some_and(|it| it.get(mark).is_some()));
    let is_pinned = list("passthrough")
        .any(|word| matches!(word.as_str(), Some("noduplicate" | "presplitcoroutine" | "returns_twice" | "strictfp")));
    let forbidden = [
        (ir.has_attr(call, "var_callee_type"), "takes a variable number of arguments"),
        (has_parameter("llvm.inalloca"), "has an inalloca argument"),
        (ir.has_attr(callee, "personality"), "has a personality function"),
        (is_pinned, "has a passthrough attribute that forbids it"),
    ];
    if let Some((_, cause)) = forbidden.into_iter().find(|&(holds, _)| holds) {
        return Err(FORBIDDEN.of((call, callee, cause)));
    }
    let unported = [
        (has_parameter("llvm.byval"), callee, "takes an argument by value"),
        (has_parameter("llvm.noalias"), callee, "has a noalias argument"),
        (has_alias_metadata(ir, call), call, "has alias scopes or access groups"),
    ];
    let found = unported.into_iter().find(|&(holds, ..)| holds);
    found.map_or(Ok(()), |(_, op, cause)| Err(NOT_PORTED.of((call, op, cause))))
}

fn has_alias_metadata(ir: &Ir, op: Op) -> bool {
    ["alias_scopes", "noalias_scopes", "access_groups"].iter().any(|name| ir.has_attr(op, name))
}

fn check_op(ir: &Ir, op: Op, CallSite { call, .. }: CallSite) -> Result<(), Why> {
    match ir.name(op) {
        "llvm.intr.vastart" | "llvm.blocktag" => Err(FORBIDDEN.of((call, op, "is tied to its own function"))),
        "llvm.intr.experimental.noalias.scope.decl" => Err(NOT_PORTED.of((call, op, "declares an alias scope"))),
        _ if has_alias_metadata(ir, op) => Err(NOT_PORTED.of((call, op, "has alias scopes or access groups"))),
        _ => Ok(()),
    }
}

/// Keeps the stack from growing where the call lies in a loop. Slots of a constant size move to the caller's entry,
/// with lifetime markers where the callee had them; any other makes the inlined code save and restore the stack.
/// `blocks` are the inlined ones, still with their returns.
pub fn rehome_stack_slots(edit: &mut Edit, call: Op, blocks: &[Block]) -> Option<()> {
    if !edit.is(call, "llvm.call") {
        return None;
    }
    let (&entry, home) = (blocks.first()?, stack_home(edit, call)?);
    let slots = blocks.iter().flat_map(|&block| edit.ops(block)).filter(|&op| edit.is(op, "llvm.alloca"));
    let slots: Vec<(Op, Option<Attr>)> = slots.map(|slot| (slot, constant_size(edit, slot, blocks))).collect();
    let (mut closings, mut at) = (Vec::new(), At::Start(home));
    if let Some(&(slot, _)) = slots.iter().find(|(_, size)| size.is_none()) {
        let pointer = edit.ty(edit.result(slot, 0));
        let saved = edit.create_value(At::Start(entry), NewOp::new("llvm.intr.stacksave").results([pointer]));
        closings.push(NewOp::new("llvm.intr.stackrestore").operands([saved]));
    }
    for (slot, size) in slots {
        let (Some(size), true) = (size, edit.parent_block(slot) == Some(entry)) else { continue };
        let (pointer, size_type) = (edit.result(slot, 0), edit.ty(edit.operand(slot, 0)));
        if size.as_i64() != Some(0) && !has_lifetime_marker(edit, pointer) {
            edit.create(At::Before(slot), NewOp::new(LIFETIME_START).operands([pointer]));
            closings.push(NewOp::new(LIFETIME_END).operands([pointer]));
        }
        let constant = edit.create(at, NewOp::new(CONSTANT).attr("value", size).results([size_type]));
        edit.move_op(slot, At::After(constant));
        edit.set_operand(slot, 0, edit.result(constant, 0));
        at = At::After(slot);
    }
    for &block in blocks {
        if let Some(exit) = edit.last_op(block).filter(|&last| edit.has_trait(last, Trait::ReturnLike)) {
            closings.iter().for_each(|closing| _ = edit.create(At::Before(exit), closing.clone()));
        }
    }
    Some(())
}

const CONSTANT: &str = "llvm.mlir.constant";
const LIFETIME_START: &str = "llvm.intr.lifetime.start";
const LIFETIME_END: &str = "llvm.intr.lifetime.end";

/// The entry of the nearest region around the call that has a stack of its own, or may have.
fn stack_home(ir: &Ir, call: Op) -> Option<Block> {
    let owns_stack = |op| {
        ir.might_have_trait(op, Trait::IsolatedFromAbove)
            || ir.def(op).is_some_and(|def| def.declares("AutomaticAllocationScope"))
    };
    let mut outwards = std::iter::once(call).chain(ir.ancestors(call));
    ir.entry_block(ir.parent_region(outwards.find(|&op| ir.parent_op(op).is_some_and(owns_stack))?)?)
}

/// As in MLIR, a size that the caller passes does not count, even if it is a constant.
fn constant_size(ir: &Ir, slot: Op, blocks: &[Block]) -> Option<Attr> {
    let size = ir.operand(slot, 0);
    ir.constant(size).filter(|it| it.as_int().is_some() && ir.value_block(size).is_some_and(|it| blocks.contains(&it)))
}

fn has_lifetime_marker(ir: &Ir, pointer: Value) -> bool {
    let mut pending: Vec<Op> = ir.users(pointer).collect();
    while let Some(user) = pending.pop() {
        match ir.name(user) {
            LIFETIME_START | LIFETIME_END => return true,
            "llvm.bitcast" => pending.extend(ir.op_users(user)),
            _ => {}
        }
    }
    false
}
