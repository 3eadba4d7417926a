//! Finds each dump in a log, and tells its IR from the text around it.

use super::aliases::Aliases;
use super::header::{Header, When};
use super::line::{Key, Line, alias_definition, brace_balance, lines, skip_indented};
use memchr::{memchr, memchr_iter, memmem, memrchr};
use std::cell::OnceCell;
use std::ops::Range;

/// Ranges are of the log's bytes, and hold whole lines without the last line break.
pub struct Dump {
    pub header: Range<usize>,
    pub line: u32,
    pub when: When,
    /// The op with its aliases and resources.
    pub body: Range<usize>,
    /// Empty if no IR follows the header.
    pub op: Range<usize>,
    pub op_lines: u32,
    pub resources: Range<usize>,
    /// Other output that broke into the op.
    pub strays: Vec<Range<usize>>,
    pub cut_off: bool,
    /// LLVM's passes write the same headers. Then the body is all that follows, and there is no op.
    pub is_llvm: bool,
    pub notes: Vec<Range<usize>>,
    pub aliases: OnceCell<Aliases>,
}

impl Dump {
    pub fn key<'a>(&self, text: &'a str) -> Option<Key<'a>> {
        key_of(&text[self.op.clone()])
    }

    /// The lines of IR within `range`.
    pub fn lines<'a>(&self, text: &'a str, range: Range<usize>) -> impl Iterator<Item = Line<'a>> {
        lines(text, range).filter(|line| {
            let next = self.strays.partition_point(|stray| stray.end < line.start);
            self.strays.get(next).is_none_or(|stray| line.start < stray.start)
        })
    }
}

pub fn key_of(op: &str) -> Option<Key<'_>> {
    Key::of(op.lines().next()?.trim_start(), op.lines().next_back()?)
}

pub fn find_dumps(text: &str) -> Vec<Dump> {
    let headers = find_headers(text);
    let mut dumps: Vec<Dump> = Vec::with_capacity(headers.len());
    let (mut line, mut counted, mut read) = (1, 0, 0);
    for (index, (header, when)) in headers.iter().cloned().enumerate() {
        line += count_breaks(&text[counted..header.start]);
        counted = header.start;
        let end = headers.get(index + 1).map_or(text.len(), |(next, _)| next.start);
        let mut dump = read_dump(text, header, line, when, end);
        // A pass prints before its "after" dump, but after its "before" dump.
        let between = note(text, read..dump.header.start);
        match dumps.last_mut() {
            Some(previous) if when == When::Before => previous.notes.extend(between),
            _ => drop(dump.notes.splice(..0, between)),
        }
        read = dump.body.end;
        dumps.push(dump);
    }
    if let Some(last) = dumps.last_mut() {
        last.notes.extend(note(text, read..text.len()));
    }
    for dump in &mut dumps {
        dump.notes = dump.notes.drain(..).flat_map(|note| super::work::untagged(text, note)).collect();
    }
    dumps
}

#[inline(never)]
fn count_breaks(text: &str) -> u32 {
    memchr_iter(b'\n', text.as_bytes()).count() as u32
}

fn find_headers(text: &str) -> Vec<(Range<usize>, When)> {
    let bytes = text.as_bytes();
    let finder = memmem::Finder::new("IR ");
    let mut headers = Vec::new();
    let mut from = 0;
    while let Some(at) = finder.find(&bytes[from..]).map(|at| from + at) {
        let start = memrchr(b'\n', &bytes[..at]).map_or(0, |at| at + 1);
        from = memchr(b'\n', &bytes[at..]).map_or(text.len(), |len| at + len);
        if let Some(header) = Header::parse(&text[start..from]) {
            let chatter = memmem::find(&bytes[start..from], b"// -----//").unwrap_or(0);
            headers.push((start + chatter..from, header.when));
        }
    }
    headers
}

/// The range without its leading blank lines, unless it is all blank.
fn note(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    lines(text, range.clone()).find(|line| !line.content().is_empty()).map(|first| first.start..range.end)
}

/// Tells the first line of a printed op from a sentence or a diagnostic.
fn starts_op(content: &str) -> bool {
    Key::split_op_name(content).is_some_and(|(name, rest)| {
        let has_op_name = name.trim_end_matches('.').contains('.') || name == "module" || name == "func";
        has_op_name && (rest.contains(['{', '@']) || content.starts_with(['%', '"']))
    })
}

// Apart from its caller, so that a browser can optimise it between two calls.
#[inline(never)]
fn read_dump(text: &str, header: Range<usize>, line: u32, when: When, end: usize) -> Dump {
    let nothing = header.end..header.end;
    let mut dump = Dump {
        line,
        when,
        body: nothing.clone(),
        op: nothing.clone(),
        op_lines: 0,
        resources: nothing,
        strays: Vec::new(),
        cut_off: false,
        is_llvm: false,
        notes: Vec::new(),
        aliases: OnceCell::new(),
        header,
    };
    let after = |at: usize| lines(text, at + 1..end);
    if text[dump.header.clone()].starts_with("***")
        && let Some(first) = after(dump.header.end).find(|line| !line.content().is_empty())
        && ["; ", "define ", "declare ", "source_filename", "target ", "@", "# "]
            .iter()
            .any(|it| first.text.starts_with(it))
    {
        let body = text[first.start..end].trim_end();
        (dump.body, dump.op_lines, dump.is_llvm) =
            (first.start..first.start + body.len(), count_breaks(body) + 1, true);
        return dump;
    }
    let Some(first) = after(dump.header.end).find(|line| starts_op(line.content())) else { return dump };
    let is_alias = |line: &Line| alias_definition(line.content()).is_some();
    let start = lines(text, dump.header.end..first.start).find(is_alias).unwrap_or(first).start;
    dump.notes.extend(note(text, dump.header.end..start));
    for line in lines(text, start..first.start).filter(|line| !is_alias(line) && !line.content().is_empty()) {
        add_stray(&mut dump.strays, line);
    }

    read_op(&text[..end], first, &mut dump);
    dump.notes.extend(dump.strays.iter().cloned());
    dump.body = start..after(dump.op.end).take_while(is_alias).last().map_or(dump.op.end, Line::end);

    let mut rest = after(dump.body.end).skip_while(|line| line.content().is_empty());
    if let Some(open) = rest.next().filter(|line| line.content() == "{-#")
        && let Some(close) = rest.find(|line| line.content() == "#-}")
    {
        dump.resources = open.start..close.end();
        dump.body.end = close.end();
    }
    dump
}

fn add_stray(strays: &mut Vec<Range<usize>>, line: Line) {
    match strays.last_mut() {
        Some(last) if last.end + 1 == line.start => last.end = line.end(),
        _ => strays.push(line.start..line.end()),
    }
}

/// The op ends where its braces balance. Only lines as far left as its first need to be counted.
fn read_op(text: &str, first: Line, dump: &mut Dump) {
    let after = |at: usize| lines(text, at + 1..text.len());
    let mut rest = after(first.end());
    (dump.op, dump.op_lines) = (first.start..first.end(), 1);
    let mut open = brace_balance(first.text);
    let margin = first.indent();
    // Some chat and mail programs strip all indentation.
    let is_ir_at_margin = |line: Line| line.content().starts_with(['}', '^', '%', '{', ')']);
    let is_flat = rest.clone().take(8).any(|line| line.indent() <= margin && line.content().starts_with('%'));
    let mut before_strays = None;
    while open > 0
        && let Some(line) = rest.next()
    {
        if margin == 0 && line.text.starts_with(' ') {
            let (count, end) = skip_indented(text.as_bytes(), line.end());
            (dump.op.end, dump.op_lines, rest) = (end, dump.op_lines + 1 + count, after(end));
            continue;
        }
        if line.indent() <= margin && !line.content().is_empty() {
            if !is_flat && !is_ir_at_margin(line) {
                before_strays.get_or_insert((dump.op.end, dump.op_lines, dump.strays.len()));
                add_stray(&mut dump.strays, line);
                // A diagnostic quotes its source line, above a caret.
                if rest.clone().nth(1).is_some_and(|line| line.content() == "^") {
                    rest.by_ref().take(2).for_each(|line| add_stray(&mut dump.strays, line));
                }
                continue;
            }
            open += brace_balance(line.text);
        }
        if !line.text.is_empty() {
            dump.op.end = line.end();
            dump.op_lines += 1;
        }
    }
    dump.cut_off = open > 0;
    // What follows the break in an op that never ends is crash text, however it is indented.
    if let Some((end, op_lines, strays)) = before_strays.filter(|_| dump.cut_off) {
        (dump.op.end, dump.op_lines) = (end, op_lines);
        dump.strays.truncate(strays);
    }
}
