//! The rewrites and refusals that a trace or debug output tells of.

use crate::cli::{Failure, files};
use crate::dumps::{self, Log, Work};
use crate::workspace::logs::wording;
use crate::workspace::phrasing::{counted, to_plain};
use serde::Serialize;
use std::path::Path;

#[derive(Serialize)]
struct Event<'a> {
    /// Null if no dump names it.
    pass: Option<&'a str>,
    kind: &'static str,
    reason: &'static str,
    message: String,
    op: Option<&'a str>,
    /// In the module of the step before.
    at: Option<(u32, u32)>,
    pattern: Option<&'a str>,
    /// How many refusals that agree it stands for.
    times: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rewrite: Option<usize>,
}

fn events<'a>(log: &'a Log, step: usize, work: &'a Work) -> Vec<Event<'a>> {
    let event = |event: &'a dumps::Event, number: Option<usize>| {
        let rewrite = if work.traced.is_some() { number } else { None };
        Event {
            pass: event.pass.map(|pass| log.header(pass).flag).filter(|flag| !flag.is_empty()),
            kind: if number.is_some() { "rewrite" } else { "refusal" },
            reason: wording::reason(event, number.is_some()),
            message: to_plain(&if number.is_some() { wording::rewrite(event) } else { wording::refusal(event, work) }),
            op: Some(&*event.op).filter(|op| !op.is_empty()),
            at: event.at,
            pattern: event.pattern.as_deref(),
            times: event.times,
            step: rewrite.map(|_| step),
            rewrite,
        }
    };
    let rewrites = work.rewrites.iter().zip(1..).map(|(it, number)| event(it, Some(number)));
    rewrites.chain(work.refusals.iter().map(|it| event(it, None))).collect()
}

fn listing(log: &Log, step: usize, work: &Work) -> String {
    let events = events(log, step, work);
    let pass = events.first().map_or(Some(log.header(step).flag), |event| event.pass).unwrap_or("an unknown pass");
    let counts =
        [(work.rewrites.len(), "rewrite"), (work.refusals.len(), "refusal")].map(|(count, noun)| counted(count, noun));
    let mut lines = vec![format!("step {step}, {pass}: {}", counts.join(", "))];
    lines.extend(
        work.traced
            .iter()
            .map(|pass| if pass.is_pending { "It was not traced." } else { &pass.caveat })
            .filter(|it| !it.is_empty())
            .map(|it| format!("  {it}")),
    );
    lines.extend(events.iter().map(|Event { kind, message, rewrite, .. }| {
        format!("  {kind}{}: {message}", rewrite.map(|number| format!(" {step}.{number}")).unwrap_or_default())
    }));
    lines.iter().map(|line| line.replace(char::is_control, " ") + "\n").collect()
}

pub fn run(path: &Path, log: &Log, as_json: bool) -> Result<(), Failure> {
    let is_told = |(step, work): &(usize, &Work)| *step > 0 || work.traced.is_none();
    let steps = Vec::from_iter((0..log.steps()).filter_map(|step| Some((step, log.work(step)?))).filter(is_told));
    if steps.is_empty() {
        let advice = "it tells of no rewrites; record them with `opscope trace`, or with --debug-only=greedy-rewriter";
        return Err(files::bad_input(path, advice));
    }
    if as_json {
        let events = Vec::from_iter(steps.into_iter().flat_map(|(step, work)| events(log, step, work)));
        return files::write_json(&super::Account { events });
    }
    files::write_output(None, String::from_iter(steps.into_iter().map(|(step, work)| listing(log, step, work))))
}
