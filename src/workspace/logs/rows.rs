//! A dump as a row of the timeline. The row is named after the pass whose work the dump shows.

use crate::dumps::{Credit, Effect, Log, When};
use crate::input::shortened;
use crate::workspace::phrasing::counted;
use crate::workspace::protocol::Step;

/// Such as `cse`, or `inline › canonicalize`.
fn credit_title(log: &Log, credit: Credit) -> String {
    let titles = [Some(credit.pass), credit.nested].into_iter().flatten().map(|step| log.header(step).title());
    titles.collect::<Vec<_>>().join(" › ")
}

/// The passes that a "before" dump shows the work of. It shows none if it only repeats an "after" dump.
fn earlier_passes(log: &Log, step: usize) -> Vec<Credit> {
    let mut credits = log.credits(step);
    credits.retain(|credit| log.header(credit.pass).when == When::Before || log.effect(step) != Effect::Unchanged);
    credits
}

pub fn title(log: &Log, step: usize) -> String {
    let header = log.header(step);
    let credits = match header.when {
        When::Before => earlier_passes(log, step),
        When::After if log.inside(step).is_some() => {
            log.credits(step).into_iter().filter(|it| it.nested.is_some()).collect()
        }
        When::After => Vec::new(),
    };
    let title = match header.when {
        _ if !credits.is_empty() => Vec::from_iter(credits.into_iter().map(|it| credit_title(log, it))).join(", "),
        When::Before => format!("before {}", header.title()),
        When::After => header.title().into(),
    };
    shortened(&title, 200)
}

pub fn growth(effect: Effect) -> String {
    match effect {
        Effect::Changed { growth } => crate::workspace::run::growth(-growth.min(0) as usize, growth.max(0) as usize),
        Effect::Unknown | Effect::Unchanged => String::new(),
    }
}

/// All but its number, its title and what depends on the rest of the document.
pub fn row(log: &Log, step: usize, remark: String) -> Step {
    let header = log.header(step);
    let is_named_after_others = header.when == When::Before && !earlier_passes(log, step).is_empty();
    let details = [
        remark,
        log.subject(step),
        if is_named_after_others { format!("before {}", header.title()) } else { String::new() },
        if log.is_llvm(step) { "LLVM IR".into() } else { String::new() },
    ];
    Step {
        detail: shortened(&Vec::from_iter(details.into_iter().filter(|detail| !detail.is_empty())).join(" · "), 200),
        size: counted(log.size(step) as usize, "line"),
        growth: growth(log.effect(step)),
        failed: header.failed,
        notes: log.notes(step).count() as u32,
        ..Step::default()
    }
}
