//! A diff as lines for a person to read.

use super::File;
use crate::diff::{Diff, Entry, OpChange};
use crate::input;
use crate::ir::Op;

/// How many unchanged ops are shown on each side of a change.
const CONTEXT_OPS: usize = 2;
const MAX_LINE_BYTES: usize = 300;

/// Empty if nothing changed.
pub fn show(before: &File, after: &File, diff: &Diff, is_coloured: bool) -> String {
    let mut terminal = Terminal { before, after, diff, is_coloured, out: String::new() };
    terminal.write_all();
    terminal.out
}

impl File {
    /// The op's first line, or as much of it as is near its name.
    fn text(&self, op: Op) -> String {
        let (Some(at), source) = (self.ir.offset(op), self.ir.source()) else {
            return format!("(implicit {})", self.ir.written_name(op));
        };
        let column = self.lines.place(at).1 as usize;
        let start = source.ceil_char_boundary(at as usize - (column - 1).min(MAX_LINE_BYTES / 2));
        let line = source[start..source.ceil_char_boundary(start + MAX_LINE_BYTES + 1)].lines().next().unwrap_or("");
        input::shortened(line, MAX_LINE_BYTES)
    }
}

struct Terminal<'a> {
    before: &'a File,
    after: &'a File,
    diff: &'a Diff,
    is_coloured: bool,
    out: String,
}

impl Terminal<'_> {
    fn write_all(&mut self) {
        if self.diff.is_empty() {
            return;
        }
        let is_written = |entry: &&Entry| self.after.place(entry.after).is_some();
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
        let count = |change| self.diff.count(change);
        let [added, erased, modified, moved] =
            [OpChange::Added, OpChange::Erased, OpChange::Modified, OpChange::Moved].map(count);
        self.write_line("1", &format!("{added} added, {erased} erased, {modified} modified, {moved} moved"));
    }

    fn write_heading(&mut self, entry: &Entry) {
        let ir = if entry.after.is_some() { &self.after.ir } else { &self.before.ir };
        let symbol =
            entry.after.or(entry.before).and_then(|op| ir.ancestors(op).find_map(|outer| ir.symbol_name(outer)));
        let place =
            symbol.map_or_else(String::new, |symbol| format!(" in @{}", input::shortened(symbol, MAX_LINE_BYTES)));
        self.write_line("36", &format!("@@{place}"));
    }

    fn write_entry(&mut self, &Entry { change, before, after }: &Entry) {
        match change {
            OpChange::Same => self.write_op("", ' ', before, after),
            OpChange::Moved => self.write_op("35", '>', before, after),
            OpChange::Erased => self.write_op("31", '-', before, None),
            OpChange::Added => self.write_op("32", '+', None, after),
            OpChange::Modified => {
                self.write_op("31", '-', before, None);
                self.write_op("32", '+', None, after);
                let differences = before.map(|op| self.diff.differences(&self.before.ir, &self.after.ir, op));
                let words: Vec<_> = differences.iter().flatten().map(ToString::to_string).collect();
                self.write_line("33", &format!("{:11} ? {}", "", input::shortened(&words.join(", "), MAX_LINE_BYTES)));
            }
        }
    }

    fn write_op(&mut self, colour: &str, sign: char, before: Option<Op>, after: Option<Op>) {
        let number = |file: &File, op| file.place(op).map_or_else(String::new, |(line, _)| line.to_string());
        let text =
            after.map(|op| self.after.text(op)).or_else(|| before.map(|op| self.before.text(op))).unwrap_or_default();
        self.write_line(
            colour,
            &format!("{:>5} {:>5} {sign} {text}", number(self.before, before), number(self.after, after)),
        );
    }

    fn write_line(&mut self, colour: &str, line: &str) {
        if self.is_coloured && !colour.is_empty() {
            self.out.extend(["\x1b[", colour, "m", line, "\x1b[0m\n"]);
        } else {
            self.out.extend([line, "\n"]);
        }
    }
}
