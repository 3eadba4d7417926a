//! What `--debug-only=greedy-rewriter` and `dialect-conversion` print: nested blocks for ops, folds and patterns.

use super::{Collector, Event, split_tag};
use crate::dumps::line::Line;
use crate::input::shortened;
use std::rc::Rc;

const OPENINGS: [&str; 2] = ["Processing operation : ", "Legalizing operation : "];
const MAX_OUTLINE_LINES: usize = 400;
const MAX_OUTLINE_LINE_BYTES: usize = 300;

enum Message<'a> {
    Op {
        name: &'a str,
        is_conversion: bool,
    },
    Pattern(&'a str),
    Fold,
    MatchFailure(&'a str),
    /// What a pattern did to an op, such as `Replace : 'arith.addi'`.
    Edit(&'a str),
    End {
        is_success: bool,
        words: &'a str,
    },
}

fn without_tag(line: &str) -> &str {
    split_tag(line).map_or(line, |(_, rest)| rest)
}

fn without_address(words: &str) -> &str {
    words.split_once("(0x").map_or(words, |(words, _)| words.trim_end())
}

impl<'a> Message<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let mut line = without_tag(line).trim();
        // This message lacks its line end, so the next one follows it.
        while let Some(rest) = line.strip_prefix("** Replace Value")
            && let Some(next) = ["** ", "} -> "].iter().filter_map(|start| rest.find(start)).min()
        {
            line = &rest[next..];
        }
        if let Some(rest) = line.strip_prefix("} -> ") {
            let (outcome, words) = rest.split_once(" : ").unwrap_or((rest, ""));
            return Some(Self::End { is_success: outcome.eq_ignore_ascii_case("success"), words });
        }
        if let Some(rest) = line.strip_prefix("** ") {
            let reason = ["Match Failure : ", "Failure : "].iter().find_map(|start| rest.strip_prefix(start));
            return Some(reason.map_or(Self::Edit(rest), Self::MatchFailure));
        }
        let head = line.strip_suffix(" {")?;
        if let Some(rest) = head.strip_prefix("* Pattern ") {
            return Some(Self::Pattern(rest.rsplit_once(": '")?.0.trim()));
        }
        let op = |(index, opening)| {
            let name = head.strip_prefix(opening)?.split('\'').nth(1).unwrap_or("");
            Some(Self::Op { name, is_conversion: index == 1 })
        };
        if head == "* Fold" { Some(Self::Fold) } else { OPENINGS.into_iter().enumerate().find_map(op) }
    }
}

pub fn is_debug_output(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), "ing operation : '").take(100).any(|at| {
        let start = text[..at].rfind('\n').map_or(0, |at| at + 1);
        matches!(text[start..].lines().next().and_then(Message::of), Some(Message::Op { .. }))
    })
}

#[derive(PartialEq)]
enum Kind {
    Op,
    Fold,
    Pattern,
}

struct Block {
    kind: Kind,
    is_conversion: bool,
    event: Event,
    reasons: Vec<Rc<str>>,
}

#[derive(Default)]
pub struct Reader {
    open: Vec<Block>,
}

impl Reader {
    pub fn read_line(&mut self, line: Line, collector: &mut Collector) {
        let Some(message) = Message::of(line.text) else { return };
        let (start, around) = (line.start, self.open.last());
        let inner = |kind, pattern| {
            let Block { is_conversion, event, .. } = around?;
            let event = Event { pattern, start, ..event.clone() };
            Some(Block { kind, is_conversion: *is_conversion, event, reasons: Vec::new() })
        };
        let block = match message {
            Message::Op { name, is_conversion } => {
                // A crash leaves its blocks open, so it is the indentation that tells an outermost op.
                let around = if without_tag(line.text).starts_with(' ') { around } else { None };
                let outermost = around.map_or(start, |block| block.event.outermost);
                let event = Event { op: collector.intern(name), times: 1, start, outermost, ..Event::default() };
                Some(Block { kind: Kind::Op, is_conversion, event, reasons: Vec::new() })
            }
            Message::Pattern(name) => inner(Kind::Pattern, Some(collector.intern(name))),
            Message::Fold => inner(Kind::Fold, None),
            Message::MatchFailure(reason) => {
                self.open.last_mut().into_iter().for_each(|block| block.reasons.push(collector.intern(reason)));
                None
            }
            Message::End { is_success, words } => {
                self.open.pop().into_iter().for_each(|block| block.close(is_success, words, collector));
                None
            }
            Message::Edit(_) => None,
        };
        self.open.extend(block);
    }
}

impl Block {
    fn close(mut self, is_success: bool, words: &str, collector: &mut Collector) {
        if !is_success && self.is_conversion {
            let within = collector.work.rewrites.iter_mut().rev().take_while(|inner| inner.start > self.event.start);
            within.for_each(|inner| inner.is_rolled_back = true);
            if self.reasons.is_empty() && words.starts_with("failed to legalize") {
                self.reasons.push(collector.intern(without_address(words)));
            }
        }
        let saying = |words| Event { words, ..self.event.clone() };
        match (&self.kind, is_success) {
            (Kind::Pattern, true) => collector.rewrite(self.event),
            (Kind::Pattern, false) if self.reasons.is_empty() => collector.refuse(self.event),
            (Kind::Pattern, false) => self.reasons.iter().for_each(|reason| collector.refuse(saying(reason.clone()))),
            (Kind::Fold, true) => {
                let event = saying(collector.intern("operation was folded"));
                collector.rewrite(event);
            }
            (Kind::Op, true) if !self.is_conversion && words.starts_with("operation ") => {
                let event = saying(collector.intern(words));
                collector.rewrite(event);
            }
            (Kind::Op, false) if self.is_conversion => {
                let event = saying(collector.intern(words));
                collector.refuse(event);
            }
            (Kind::Op | Kind::Fold, _) => {}
        }
    }
}

/// The block that starts at the first line. Each block's outcome goes on its own first line.
pub fn outline<'a>(lines: impl Iterator<Item = Line<'a>>, marked: usize) -> String {
    let (mut rows, mut open) = (Vec::<(usize, String)>::new(), Vec::new());
    let mut follows_op = false;
    for line in lines.take_while(|line| line.start < marked + (1 << 20)) {
        let (message, content) = (Message::of(line.text), without_tag(line.text).trim());
        let is_op = matches!(message, Some(Message::Op { .. }));
        let opens = is_op || matches!(message, Some(Message::Pattern(_) | Message::Fold));
        let text = match message {
            Some(Message::End { is_success, words }) => {
                let Some(row) = open.pop() else { break };
                let (_, text): &mut (usize, String) = &mut rows[row];
                // Why something succeeded is boilerplate, and would wrap the tree's lines.
                *text += &if is_success { "  ✓".into() } else { format!("  ✗ {}", without_address(words)) };
                if open.is_empty() {
                    break;
                }
                None
            }
            Some(Message::Op { name, .. }) => Some(if name.is_empty() { "an op".into() } else { name.into() }),
            Some(Message::Pattern(name)) => Some(format!("pattern {name}").trim_end().into()),
            Some(Message::Fold) => Some("fold".into()),
            Some(Message::MatchFailure(reason)) => Some(reason.into()),
            Some(Message::Edit(edit)) => Some(without_address(edit).replace("  ", " ")),
            // The driver prints an op without regions below its name.
            None => (follows_op && content.contains('(')).then(|| content.to_owned()),
        };
        follows_op = is_op;
        let Some(text) = text else { continue };
        let mark = if line.start == marked && !open.is_empty() { "▶ " } else { "" };
        let indent = "  ".repeat(open.len().min(40));
        open.extend(opens.then_some(rows.len()));
        rows.push((line.start, format!("{indent}{mark}{}", shortened(&text, MAX_OUTLINE_LINE_BYTES))));
    }
    let first = rows.partition_point(|(start, _)| *start < marked).saturating_sub(MAX_OUTLINE_LINES / 2);
    let shown = rows[first..].iter().take(MAX_OUTLINE_LINES).map(|(_, text)| text.as_str());
    let (above, below) = ((first > 0).then_some("…"), (rows.len() > first + MAX_OUTLINE_LINES).then_some("…"));
    Vec::from_iter(above.into_iter().chain(shown).chain(below)).join("\n")
}
