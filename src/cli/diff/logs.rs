//! `opscope diff` of two logs: where they part, and the diff there.

use super::{Pair, modules};
use crate::workspace::logs::{LogStep, TwoLogs};

#[derive(serde::Serialize)]
pub struct Parting {
    /// Null if no step differs, or if that log has no such dump.
    before: Option<usize>,
    after: Option<usize>,
    pub message: String,
}

pub fn compare(logs: &TwoLogs) -> (Parting, Vec<Pair>) {
    let message = logs.verdict();
    let Some(log_step @ LogStep { side, step }) = logs.parting() else {
        return (Parting { before: None, after: None, message }, Vec::new());
    };
    let [before, after] = [0, 1].map(|own| if own == side { Some(step) } else { logs.partner(log_step) });
    let [old, new] = [0, 1].map(|own| {
        let text = if own == side { logs.sides[side].log.module_at(step) } else { logs.counterpart(log_step) };
        modules::whole(&logs.sides[own].name, text.into())
    });
    (Parting { before, after, message }, vec![Pair::new(old, new)])
}
