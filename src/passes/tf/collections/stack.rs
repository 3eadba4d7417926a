//! Replaces each stack with two local variables: a buffer of the largest size, and the number of elements in it.

use super::buffer::{Builder, buffer_type, size_type};
use super::element_type::find_element_type;
use super::tracked::{Collection, Family, Kind, Tracked};
use super::traversal::decompose;
use crate::dialects::tf;
use crate::ir::{Evidence, Ir, Op, PassResult, Reason, Type, View};
use crate::rewrite::{Pass, Rewriter};

pub static PASS: Pass = Pass::new(
    "tf-stack-ops-decomposition",
    "Replaces stacks with local variables that hold a buffer and its size.",
    |rw, module, _| decompose(rw, module, &STACKS),
)
.on_modules()
.looking_at("stack ops, and the identities, loops, conditionals and calls that may pass one on", |ir, op| {
    STACKS.concerns(ir, op)
})
.differing("Loops and conditionals may share a function if they pass it their stacks alike.");

static STACKS: Family =
    Family { kind: Kind::Stack, noun: "stack", op_prefixes: &["tf.Stack"], copy_suffix: "_stack_decomposed", lower };

static CREATED: Reason = Reason::new(
    "stack-created",
    "{0} becomes a variable of type {1} and one for its size; {2} shows the elements' type",
);
static PUSHED: Reason =
    Reason::new("stack-pushed", "{0} becomes an update of the buffer at the size, which then grows by one");
static POPPED: Reason =
    Reason::new("stack-popped", "{0} shrinks the size by one, and becomes a slice of the buffer there");
static CLOSED: Reason = Reason::new("stack-closed", "{0} goes, as a local variable needs no closing");

fn lower(rw: &mut Rewriter, tracked: &mut Tracked, op: Op) -> Option<PassResult> {
    Some(match rw.name(op) {
        tf::StackV2::NAME => create(rw, tracked, tf::StackV2::wrap(op)),
        tf::StackPushV2::NAME => push(rw, tracked, tf::StackPushV2::wrap(op)),
        tf::StackPopV2::NAME => pop(rw, tracked, tf::StackPopV2::wrap(op)),
        tf::StackCloseV2::NAME => {
            tracked.collections.remove(&tf::StackCloseV2::wrap(op).handle(rw));
            rw.rewrite(CLOSED.of(op), |edit| edit.erase(op))
        }
        _ => return None,
    })
}

fn pushed_type(ir: &Ir, user: Op) -> Option<Type> {
    tf::StackPushV2::cast(ir, user).map(|push| ir.ty(push.elem(ir)))
}

fn create(rw: &mut Rewriter, tracked: &mut Tracked, stack: tf::StackV2) -> PassResult {
    let (op, handle) = (stack.op(), stack.handle(rw));
    let found = find_element_type(rw, &mut tracked.symbols, handle, pushed_type);
    let (element, witness) = found.ok_or_else(|| {
        rw.op_error(
            op,
            "makes a stack on which nothing of static shape is pushed, so the pass cannot infer its element shape",
        )
    })?;
    let ty = buffer_type(rw, op, stack.max_size(rw), element.shape().unwrap_or_default(), element.element_or_self())?;
    rw.rewrite(CREATED.of((op, ty, witness)).seeing(Evidence::Users(handle)), |edit| {
        let mut build = Builder { edit, before: op };
        let zeros = build.zeros(ty);
        let (buffer, size) = (build.variable(ty), build.variable(size_type()));
        let empty = build.vector(&[0]);
        build.write(size, empty);
        build.write(buffer, zeros);
        edit.replace_op(op, &[buffer]);
        tracked.collections.insert(buffer, Collection::sized(size, false));
    })
}

fn push(rw: &mut Rewriter, tracked: &Tracked, push: tf::StackPushV2) -> PassResult {
    let (op, variable, element) = (push.op(), push.handle(rw), push.elem(rw));
    let size = tracked.require_size(rw, op, variable)?;
    rw.rewrite(PUSHED.of(op).seeing(Evidence::DefiningOp(variable)), |edit| {
        let mut build = Builder { edit, before: op };
        let (buffer, top) = (build.read(variable), build.read(size));
        let buffer = build.with_element(buffer, top, element);
        build.write(variable, buffer);
        let grown = build.step_size(tf::AddV2::NAME, top);
        build.write(size, grown);
        edit.replace_op(op, &[element]);
    })
}

fn pop(rw: &mut Rewriter, tracked: &Tracked, pop: tf::StackPopV2) -> PassResult {
    let (op, variable) = (pop.op(), pop.handle(rw));
    let size = tracked.require_size(rw, op, variable)?;
    rw.rewrite(POPPED.of(op).seeing(Evidence::DefiningOp(variable)), |edit| {
        let mut build = Builder { edit, before: op };
        let (buffer, count) = (build.read(variable), build.read(size));
        let top = build.step_size(tf::Sub::NAME, count);
        let element = build.element(buffer, top);
        build.write(size, top);
        edit.replace_op(op, &[element]);
    })
}
