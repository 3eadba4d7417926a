//! An error that the compiler reported: an illegal op, a fault that the verifier found, or any other.

use super::messages::narrow;
use super::{Finding, Kind, MAX_QUOTED_BYTES, Message, Origin, origin, whereabouts};
use crate::analysis::Dominance;
use crate::dialects::read_tolerantly;
use crate::dumps::Log;
use crate::input::shortened;
use crate::ir::{Ir, Op};

pub fn explain(log: &Log, step: usize, errors: &[Message]) -> Finding {
    let place = whereabouts(log, step);
    let Some(error) = errors.iter().find(|error| error.illegal_op().is_some()).or(errors.first()) else {
        let message = format!("The pipeline failed {place}. The log has no error message, so the cause is unknown.");
        return Finding::new(Kind::PassError, step, message);
    };
    let is_dominance = error.text.contains("does not dominate this use");
    let quote = |error: &Message| shortened(error.text.trim_end_matches('.'), MAX_QUOTED_BYTES);
    let (kind, message) = match error.illegal_op() {
        Some(name) => {
            let earlier = errors.first().filter(|first| first.illegal_op().is_none());
            let earlier = earlier.map(|first| format!(" An earlier error says: {}.", quote(first))).unwrap_or_default();
            (Kind::IllegalOp, format!("A conversion failed {place}: no pattern made {name} legal.{earlier}"))
        }
        None if is_dominance || (error.text.contains("' op ") && turns_generic(log, step)) => {
            (Kind::VerifierError, format!("The IR does not verify {place}: {}.", quote(error)))
        }
        None => (Kind::PassError, format!("The pipeline failed {place}: {}.", quote(error))),
    };
    let mut finding = Finding::new(kind, step, message);
    let ir = read_tolerantly(log.module_at(step)).0;
    let mut ops = error.ops(&ir, &log.subject(step));
    if is_dominance {
        let mut dominance = Dominance::default();
        if ops.is_empty() && error.op_name().is_none() {
            ops.extend(ir.walk(ir.root()));
        }
        narrow(&mut ops, |op| stray_definition(&ir, &mut dominance, op).is_some());
        if let Some((user, definition)) =
            ops.first().and_then(|&op| Some(op).zip(stray_definition(&ir, &mut dominance, op)))
        {
            finding.names = vec![ir.written_name(user).into(), ir.written_name(definition).into()];
            finding.ops = vec![("The use", user), ("The definition", definition)];
            finding.origins =
                vec![Origin { what: "The use out of its definition's reach".into(), pass: parting(log, step) }];
            return finding;
        }
        ops.retain(|&op| Some(ir.written_name(op)) == error.op_name());
    }
    let Some(name) = error.op_name().or_else(|| Some(ir.written_name(*ops.first()?))) else {
        finding.message += " Which op it is about is unknown.";
        return finding;
    };
    match ops.len() {
        0 if !log.has_ir(step) => finding.message += " The log has no IR here.",
        0 => finding.message += &format!(" The module at this step has no {name}."),
        1 => {}
        count => finding.message += &format!(" The log does not tell which of {count} such ops it is."),
    }
    let role = if ops.len() == 1 { "The op" } else { "Perhaps" };
    finding.names = vec![name.into()];
    finding.origins = vec![origin::of(log, step, &ir, name, ops.first().copied())];
    finding.ops = ops.into_iter().map(|op| (role, op)).collect();
    finding
}

/// MLIR falls back on generic form for IR that does not verify.
fn turns_generic(log: &Log, step: usize) -> bool {
    let is_generic = |step| {
        log.dump(step).lines().find(|line| !line.starts_with(['#', '!'])).is_some_and(|line| line.starts_with('"'))
    };
    is_generic(step) && (step == 0 || !is_generic(step - 1))
}

/// The op that defines an operand which does not dominate `user`; for an argument, the op around its block.
fn stray_definition(ir: &Ir, dominance: &mut Dominance, user: Op) -> Option<Op> {
    let (region, block) = ir.parent_region(user).zip(ir.parent_block(user))?;
    if !Dominance::is_ordered(ir, region) || !dominance.is_reachable(ir, block) {
        return None;
    }
    ir.operands(user).filter(|&value| !dominance.value_dominates(ir, value, user)).find_map(|value| ir.value_op(value))
}

/// With `--verify-each=false`, the fault may be much older than the error.
fn parting(log: &Log, step: usize) -> Option<usize> {
    let is_sound = |&step: &usize| {
        let (ir, mut dominance) = (read_tolerantly(log.module_at(step)).0, Dominance::default());
        ir.walk(ir.root()).all(|op| stray_definition(&ir, &mut dominance, op).is_none())
    };
    let sound = (log.compilation(step).steps.start..step).rfind(is_sound)?;
    origin::pass_between(log, sound, sound + 1)
}
