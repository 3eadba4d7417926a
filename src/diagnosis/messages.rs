//! The diagnostics in a log's notes, and the ops that they are about.

use crate::ir::{Ir, Op};

/// Such as `in.mlir:2:8: error: …`, with the notes that follow it.
pub struct Message<'a> {
    pub text: &'a str,
    /// A line and a column in the compiler's input.
    position: Option<(u32, u32)>,
    /// The op of "see current operation", in generic form: its first and its last line.
    quoted: Option<[&'a str; 2]>,
}

/// The location and the text, if the line starts a diagnostic of this severity.
fn split<'a>(line: &'a str, severity: &str) -> Option<(&'a str, &'a str)> {
    if line.starts_with([' ', '%', '#']) {
        return None;
    }
    let (at, _) = line
        .match_indices(severity)
        .find(|&(at, _)| (at == 0 || line[..at].ends_with(": ")) && line[at + severity.len()..].starts_with(": "))?;
    Some((&line[..at], line[at + severity.len() + 2..].trim_end()))
}

fn position(location: &str) -> Option<(u32, u32)> {
    let mut parts = location.trim_end_matches([':', ' ', ')']).rsplit(':').map(|part| part.parse().ok());
    let column = parts.next()??;
    Some((parts.next()??, column))
}

pub fn messages<'a>(note: &'a str, severity: &str) -> Vec<Message<'a>> {
    let (mut found, mut is_open, mut lines) = (Vec::<Message>::new(), false, note.lines());
    while let Some(line) = lines.next() {
        if let Some((_, text)) = split(line, "note") {
            if let (true, Some(first), Some(message)) =
                (is_open, text.strip_prefix("see current operation:"), found.last_mut())
            {
                let first = if first.is_empty() { lines.next().unwrap_or("") } else { first.trim() };
                let last = first.ends_with("({").then(|| lines.find(|line| line.starts_with("})"))).flatten();
                message.quoted.get_or_insert([first, last.unwrap_or(first)]);
            }
        } else if let Some((location, text)) = split(line, severity) {
            found.push(Message { text, position: position(location), quoted: None });
            is_open = true;
        } else if ["error", "warning", "remark"].iter().any(|other| split(line, other).is_some()) {
            is_open = false;
        }
    }
    found
}

/// Keeps those that pass the test, unless none does.
pub(super) fn narrow(ops: &mut Vec<Op>, mut test: impl FnMut(Op) -> bool) {
    let kept = Vec::from_iter(ops.iter().copied().filter(|&op| test(op)));
    if !kept.is_empty() {
        *ops = kept;
    }
}

impl<'a> Message<'a> {
    pub(super) fn illegal_op(&self) -> Option<&'a str> {
        self.text.split_once("failed to legalize operation '")?.1.split('\'').next()
    }

    pub(super) fn op_name(&self) -> Option<&'a str> {
        let quoted = || self.quoted?[0].split('"').nth(1);
        let prefixed = || Some(self.text.strip_prefix('\'')?.split_once("' op ")?.0);
        self.illegal_op().or_else(quoted).or_else(prefixed)
    }

    /// The ops that it may be about. `subject` is what the pass ran on, such as `@main`.
    ///
    /// Value names in the quoted op are of the moment, so each other clue narrows the ops of its name in turn.
    pub fn ops(&self, ir: &Ir, subject: &str) -> Vec<Op> {
        let is_at_position = |op| {
            let position = ir.location(op).and_then(|location| location.source_position());
            position.is_some_and(|(_, line, column)| Some((line, column)) == self.position)
        };
        let name = self.op_name();
        let fits = |&op: &Op| name.map_or_else(|| is_at_position(op), |name| ir.written_name(op) == name);
        let mut ops = Vec::from_iter(ir.walk(ir.root()).filter(fits));
        if let Some(symbol) = subject.strip_prefix('@') {
            narrow(&mut ops, |op| ir.ancestors(op).chain([op]).any(|outer| ir.symbol_name(outer) == Some(symbol)));
        }
        narrow(&mut ops, is_at_position);
        let Some([first, last]) = self.quoted else { return ops };
        narrow(&mut ops, |op| ir.symbol_name(op).is_some_and(|name| first.contains(&format!("sym_name = \"{name}\""))));
        narrow(&mut ops, |op| {
            let operands = Vec::from_iter(ir.operand_types(op).map(|ty| ty.to_string())).join(", ");
            let results = Vec::from_iter(ir.result_types(op).map(|ty| ty.to_string())).join(", ");
            let said = last.split_once(&format!(" : ({operands}) -> ")).map(|(_, said)| said);
            said.is_some_and(|said| said.trim_start_matches('(').starts_with(&results))
        });
        // A dump in generic form may have the very line.
        let from_name = first.find('"').map_or(first, |at| &first[at..]);
        narrow(&mut ops, |op| ir.offset(op).is_some_and(|at| ir.source()[at as usize..].starts_with(from_name)));
        ops
    }
}
