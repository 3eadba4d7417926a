//! A log's events in words, for the page and for `opscope explain`.

use crate::dumps::{Event, Work};
use crate::input::shortened;
use crate::workspace::phrasing::{code, grouped, plain, quiet};
use crate::workspace::protocol::{Span, Text};

/// Its stable id.
pub fn reason(event: &Event, is_rewrite: bool) -> &'static str {
    match (is_rewrite, event.pattern.is_some()) {
        (true, true) => "pattern-applied",
        (true, false) => "driver-simplified",
        (false, true) => "pattern-failed",
        (false, false) => "not-legalized",
    }
}

/// Without the namespaces that say nothing.
fn pattern(name: &str) -> Span {
    if name.is_empty() {
        plain("A pattern without a name")
    } else {
        code(name.replace("(anonymous namespace)::", "").replace("mlir::", ""))
    }
}

fn op(event: &Event) -> Span {
    if event.op.is_empty() { plain("an op") } else { code(&event.op) }
}

pub fn rewrite(event: &Event) -> Text {
    let mut text = match &event.pattern {
        Some(name) => vec![pattern(name), plain(" rewrote "), op(event)],
        None if event.words.is_empty() => {
            vec![plain("What the pass does with no pattern: folds, erasures and its own code")]
        }
        None => vec![op(event), plain(shortened(event.words.trim_start_matches("operation"), 400))],
    };
    text.extend(event.is_rolled_back.then(|| plain(", which was rolled back")));
    text
}

pub fn refusal(event: &Event, work: &Work) -> Text {
    let mut text = match &event.pattern {
        // A trace sees only that the output stayed the same.
        Some(name) if work.traced.is_some() => {
            vec![pattern(name), plain(" was tried on "), op(event), plain(", to no effect")]
        }
        Some(name) => vec![pattern(name), plain(" did not match "), op(event)],
        None => vec![op(event), plain(" was not legalized")],
    };
    text.extend((!event.words.is_empty()).then(|| plain(format!(": {}", shortened(&event.words, 1000)))));
    text.extend((event.times > 1).then(|| quiet(format!(" ({} times)", grouped(event.times as usize)))));
    text
}
