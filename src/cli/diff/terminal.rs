//! A diff as lines for a person to read.

use super::{Module, Pair, place};
use crate::diff::{Diff, Entry, OpChange, SharedAliases, source_line};
use crate::input;
use crate::ir::Op;
use anstyle::AnsiColor::{Cyan, Green, Magenta, Red, Yellow};
use anstyle::Style;
use rustc_hash::FxHashSet;

/// How many unchanged ops are shown on each side of a change.
const CONTEXT_OPS: usize = 2;
const MAX_LINE_BYTES: usize = 300;
/// How much of an op's line is searched for aliases.
const MAX_SEARCHED_BYTES: usize = 1 << 16;

/// Empty if nothing changed.
pub fn show(pairs: &[Pair], is_coloured: bool) -> String {
    let mut out = Output { text: String::new(), is_coloured };
    for Pair { before, after, diff } in pairs.iter().filter(|pair| !pair.diff.is_empty()) {
        let aliases = SharedAliases::new(before.ir.source(), after.ir.source());
        Terminal { before, after, diff, aliases, shown_aliases: FxHashSet::default(), out: &mut out }.write_all();
    }
    if !out.text.is_empty() {
        let count = |change| pairs.iter().map(|pair| pair.diff.count(change)).sum::<usize>();
        let [added, erased, modified, moved] =
            [OpChange::Added, OpChange::Erased, OpChange::Modified, OpChange::Moved].map(count);
        out.write_line(
            Style::new().bold(),
            &format!("{added} added, {erased} erased, {modified} modified, {moved} moved"),
        );
    }
    out.text
}

fn op_text(module: &Module, op: Op) -> String {
    match source_line(&module.ir, op, MAX_LINE_BYTES + 1) {
        Some(line) => input::shortened(line, MAX_LINE_BYTES),
        None => format!("(implicit {})", module.ir.written_name(op)),
    }
}

struct Output {
    text: String,
    is_coloured: bool,
}

impl Output {
    fn write_line(&mut self, style: Style, line: &str) {
        let style = if self.is_coloured { style } else { Style::new() };
        self.text += &format!("{style}{line}{style:#}\n");
    }
}

struct Terminal<'a> {
    before: &'a Module,
    after: &'a Module,
    diff: &'a Diff,
    aliases: SharedAliases<'a>,
    shown_aliases: FxHashSet<&'a str>,
    out: &'a mut Output,
}

impl Terminal<'_> {
    fn write_all(&mut self) {
        let is_written = |entry: &&Entry| place(self.after, entry.after).is_some();
        let entries: Vec<_> =
            self.diff.entries.iter().filter(|entry| entry.change != OpChange::Same || is_written(entry)).collect();
        let mut in_hunk = false;
        for (index, entry) in entries.iter().enumerate() {
            let near = &entries[index.saturating_sub(CONTEXT_OPS)..entries.len().min(index + CONTEXT_OPS + 1)];
            let change = near.iter().find(|entry| entry.change != OpChange::Same);
            if let Some(change) = change {
                if !in_hunk {
                    self.write_heading(change);
                }
                self.write_entry(entry);
            }
            in_hunk = change.is_some();
        }
    }

    fn write_heading(&mut self, entry: &Entry) {
        let ir = if entry.after.is_some() { &self.after.ir } else { &self.before.ir };
        let symbol =
            entry.after.or(entry.before).and_then(|op| ir.ancestors(op).find_map(|outer| ir.symbol_name(outer)));
        let place =
            symbol.map_or_else(String::new, |symbol| format!(" in @{}", input::shortened(symbol, MAX_LINE_BYTES)));
        self.out.write_line(Cyan.on_default(), &format!("@@{place}"));
    }

    fn write_entry(&mut self, &Entry { change, before, after }: &Entry) {
        match change {
            OpChange::Same => self.write_op(Style::new(), ' ', before, after),
            OpChange::Moved => self.write_op(Magenta.on_default(), '>', before, after),
            OpChange::Erased => self.write_op(Red.on_default(), '-', before, None),
            OpChange::Added => self.write_op(Green.on_default(), '+', None, after),
            OpChange::Modified => {
                self.write_op(Red.on_default(), '-', before, None);
                self.write_op(Green.on_default(), '+', None, after);
                let differences = before.map(|op| self.diff.differences(&self.before.ir, &self.after.ir, op));
                let words: Vec<_> = differences.iter().flatten().map(ToString::to_string).collect();
                self.out.write_line(
                    Yellow.on_default(),
                    &format!("{:11} ? {}", "", input::shortened(&words.join(", "), MAX_LINE_BYTES)),
                );
                self.write_aliases(before, after);
            }
        }
    }

    /// A changed alias is shown once, under the first op that it changes.
    fn write_aliases(&mut self, before: Option<Op>, after: Option<Op>) {
        let [old_line, new_line] = [(self.before, before), (self.after, after)]
            .map(|(module, op)| op.and_then(|op| source_line(&module.ir, op, MAX_SEARCHED_BYTES)).unwrap_or(""));
        for [old, new] in self.aliases.changed_behind(old_line, new_line) {
            if self.shown_aliases.insert(old.name) {
                for (style, sign, alias) in [(Red.on_default(), '-', old), (Green.on_default(), '+', new)] {
                    let text = input::shortened(alias.text, MAX_SEARCHED_BYTES).replace('\n', " ");
                    self.out.write_line(style, &format!("{:11} {sign} {text}", ""));
                }
            }
        }
    }

    fn write_op(&mut self, style: Style, sign: char, before: Option<Op>, after: Option<Op>) {
        let number = |module: &Module, op| place(module, op).map_or_else(String::new, |(line, _)| line.to_string());
        let text = after
            .map(|op| op_text(self.after, op))
            .or_else(|| before.map(|op| op_text(self.before, op)))
            .unwrap_or_default();
        self.out.write_line(
            style,
            &format!("{:>5} {:>5} {sign} {text}", number(self.before, before), number(self.after, after)),
        );
    }
}
