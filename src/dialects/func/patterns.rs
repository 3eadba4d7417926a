//! The canonicalization patterns of `func`.

use crate::dialects::func::{Call, CallIndirect};
use crate::ir::{Evidence, Op, Reason, View};
use crate::rewrite::{NewOp, Outcome, Pattern, Rewriter};

pub const PATTERNS: &[Pattern] =
    &[Pattern::new("direct-call", &[CallIndirect::NAME], &call_directly).needing("a callee that is a func.constant")];

static DIRECT_CALL: Reason = Reason::new("direct-call", "{0} always calls {1}");

fn call_directly(rw: &mut Rewriter, op: Op) -> Outcome {
    let function = CallIndirect::wrap(op).callee(rw);
    let callee = rw.constant(function).filter(|callee| callee.as_symbol().is_some())?;
    let call = NewOp::new(Call::NAME)
        .attr("callee", callee)
        .operands(CallIndirect::wrap(op).operands(rw))
        .results(rw.result_types(op));
    Some(rw.rewrite(DIRECT_CALL.of((op, callee)).seeing(Evidence::DefiningOp(function)), |edit| {
        _ = edit.replace_with_new(op, call)
    }))
}
