//! Scans an unknown op's text up to its next region or its end, and notes the names in it.

use super::lookahead::{
    indentation, is_block_header, is_certainly_op, is_clause_word, is_empty_body, is_full_name, is_generic_op,
    is_left_open, is_likely_op, is_on_new_line, is_region, is_terminator_name, is_top_level_item, rest_of_line,
    skip_results,
};
use crate::ir::Diagnostic;
use crate::syntax::Cursor;
use crate::syntax::cursor::{is_word_byte, suffix_len};
use crate::syntax::scan::{bracketed_len, string_len};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq)]
pub enum MentionKind {
    /// `%name` or `%name#1`.
    Value,
    /// `^name`.
    Block,
    /// `@name`, with any `::@nested`.
    Symbol,
    /// `loc(…)`.
    Location,
}

#[derive(Clone, Copy)]
pub struct Mention {
    pub kind: MentionKind,
    pub start: u32,
    pub end: u32,
    /// Whether it stands in no brackets.
    pub is_outermost: bool,
}

/// What the cursor rests on when a stretch is over.
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    Region,
    /// One op in generic form that is a region of its own, after a verb such as `wraps`.
    WrappedOp,
    End,
}

/// The state of the scan of one op, which lasts across its regions.
pub struct Scanner {
    op_at: u32,
    op_indentation: Option<usize>,
    pub may_have_regions: bool,
    brackets: SmallVec<[(u8, u32); 8]>,
    /// Up to here, a `<` was found not to close on its line.
    unclosed_until: u32,
    pub error: Option<Box<Diagnostic>>,
}

fn symbol_len(bytes: &[u8]) -> usize {
    let mut len = 0;
    loop {
        len += 1;
        len += match &bytes[len..] {
            quoted @ [b'"', ..] => string_len(quoted).unwrap_or(0),
            bare => bare.iter().take_while(|&&byte| is_word_byte(byte)).count(),
        };
        if !bytes[len..].starts_with(b"::@") {
            return len;
        }
        len += 2;
    }
}

fn value_len(bytes: &[u8]) -> usize {
    let len = 1 + suffix_len(&bytes[1..]);
    match &bytes[len..] {
        [b'#', number @ ..] if len > 1 && number.first().is_some_and(u8::is_ascii_digit) => {
            len + 1 + suffix_len(number)
        }
        _ => len,
    }
}

impl Scanner {
    pub fn new(op_at: u32) -> Self {
        Self {
            op_at,
            op_indentation: None,
            may_have_regions: true,
            brackets: SmallVec::new(),
            unclosed_until: 0,
            error: None,
        }
    }

    /// `may_be_op` tells whether a name without a dialect could name an op here.
    pub fn scan(&mut self, cursor: &mut Cursor, mentions: &mut Vec<Mention>, may_be_op: &dyn Fn(&str) -> bool) -> Stop {
        loop {
            if cursor.is_done()
                || (is_on_new_line(cursor) && !self.continues(cursor, may_be_op))
                || self.is_at_next_op(cursor)
            {
                return self.end();
            }
            let (rest, start) = (cursor.rest(), cursor.at());
            let (kind, len) = match rest[0] {
                b'%' => (Some(MentionKind::Value), value_len(rest)),
                b'^' => (Some(MentionKind::Block), 1 + suffix_len(&rest[1..])),
                b'@' => (Some(MentionKind::Symbol), symbol_len(rest)),
                b'"' => (None, self.string(cursor)),
                b'#' | b'!' => (None, self.dialect_item(cursor, mentions)),
                b'{' if self.may_have_regions && self.opens_region(cursor, mentions) => return Stop::Region,
                open @ (b'(' | b'[' | b'{') => {
                    self.brackets.push((open, start));
                    (None, 1)
                }
                b'}' if !self.brackets.iter().rev().take(8).any(|&(open, _)| open == b'{') => return self.end(),
                close @ (b')' | b']' | b'}') => {
                    self.close(close, start);
                    (None, 1)
                }
                b'-' | b'=' if rest.get(1) == Some(&b'>') => (None, 2),
                b'>' if self.is_inside(b'<') => {
                    self.brackets.pop();
                    (None, 1)
                }
                b'l' if rest.starts_with(b"loc(") => self.location(cursor),
                byte if is_word_byte(byte) => (None, rest.iter().take_while(|&&byte| is_word_byte(byte)).count()),
                _ => (None, cursor.text().ceil_char_boundary(start as usize + 1) - start as usize),
            };
            if let Some(kind) = kind.filter(|_| len > 1) {
                mentions.push(Mention { kind, start, end: start + len as u32, is_outermost: self.brackets.is_empty() });
            }
            let is_verb = rest[0].is_ascii_lowercase() && rest[len - 1] == b's';
            cursor.advance(len);
            if is_verb && self.may_have_regions && self.brackets.is_empty() && is_generic_op(cursor) {
                return Stop::WrappedOp;
            }
        }
    }

    fn opens_region(&self, cursor: &Cursor, mentions: &[Mention]) -> bool {
        let may_declare = || mentions.iter().any(|mention| mention.kind == MentionKind::Value);
        !self.is_inside(b'<')
            && (is_region(cursor) || (self.brackets.is_empty() && is_empty_body(cursor) && may_declare()))
    }

    fn is_inside(&self, bracket: u8) -> bool {
        self.brackets.last().is_some_and(|&(open, _)| open == bracket)
    }

    fn complain(&mut self, at: u32, message: impl Into<String>) {
        self.error.get_or_insert_with(|| Box::new(Diagnostic::error(at, message)));
    }

    fn end(&mut self) -> Stop {
        if let Some((open, at)) = self.brackets.pop() {
            self.complain(at, format!("this '{}' is never closed", open as char));
        }
        Stop::End
    }

    /// Kinds need not match: some dialects write half-open ranges as `[a, b)`.
    fn close(&mut self, close: u8, at: u32) {
        if self.brackets.pop().is_none() {
            self.complain(at, format!("this '{}' closes nothing", close as char));
        }
    }

    fn string(&mut self, cursor: &Cursor) -> usize {
        string_len(cursor.rest()).unwrap_or_else(|| {
            self.complain(cursor.at(), "expected '\"' in string literal");
            rest_of_line(cursor).len()
        })
    }

    /// The length of the brackets that open `offset` bytes ahead, if they close on their line.
    fn closed_len(&mut self, cursor: &Cursor, offset: usize) -> Option<usize> {
        if cursor.at() < self.unclosed_until {
            return None;
        }
        let len = bracketed_len(&cursor.rest()[offset..]);
        if len.is_none() {
            self.unclosed_until = cursor.at() + rest_of_line(cursor).len() as u32;
        }
        Some(offset + len?)
    }

    fn location(&mut self, cursor: &Cursor) -> (Option<MentionKind>, usize) {
        match self.closed_len(cursor, 3) {
            // `loc(%address)` is some op's own clause, and `= loc(…)` an attribute.
            Some(len) if !cursor.rest()[4..].starts_with(b"%") && !matches!(last_byte(cursor), b'=' | b',' | b'[') => {
                (Some(MentionKind::Location), len)
            }
            _ => (None, 3),
        }
    }

    /// Skips a dialect's type or attribute whole, as `//` or a brace means nothing inside one.
    fn dialect_item(&mut self, cursor: &Cursor, mentions: &mut Vec<Mention>) -> usize {
        let (rest, start) = (cursor.rest(), cursor.at());
        let name = 1 + suffix_len(&rest[1..]);
        if name == 1 || rest.get(name) != Some(&b'<') {
            return name;
        }
        let Some(len) = self.closed_len(cursor, name) else {
            self.brackets.push((b'<', start + name as u32));
            return name + 1;
        };
        let mut at = name;
        while let Some(found) = memchr::memchr2(b'@', b'"', &rest[at..len]).map(|offset| at + offset) {
            let inside = &rest[found..len];
            at = found + if inside[0] == b'"' { string_len(inside).unwrap_or(1) } else { symbol_len(inside) };
            if inside[0] == b'@' && at > found + 1 {
                mentions.push(Mention {
                    kind: MentionKind::Symbol,
                    start: start + found as u32,
                    end: start + at as u32,
                    is_outermost: false,
                });
            }
        }
        len
    }

    /// Whether a second op starts on this line.
    fn is_at_next_op(&self, cursor: &Cursor) -> bool {
        if !self.brackets.is_empty() || cursor.at() == cursor.previous_end() || is_left_open(cursor) {
            return false;
        }
        match cursor.peek() {
            b'%' => is_certainly_op(cursor),
            _ => {
                let word = cursor.peek_word();
                is_terminator_name(word)
                    && (word.contains('.')
                        || matches!(cursor.rest()[word.len()..].trim_ascii_start(), [b'%' | b'}', ..]))
            }
        }
    }

    /// Whether the line that comes next still belongs to the op.
    fn continues(&mut self, cursor: &Cursor, may_be_op: &dyn Fn(&str) -> bool) -> bool {
        let own = *self.op_indentation.get_or_insert_with(|| indentation(cursor.text(), self.op_at));
        let depth = indentation(cursor.text(), cursor.at()).cmp(&own);
        let ends_op = || {
            is_likely_op(cursor)
                || is_terminator_name(cursor.peek_word())
                || is_block_header(cursor)
                || is_top_level_item(cursor)
        };
        if !self.brackets.is_empty() || is_left_open(cursor) {
            let closes_region = cursor.peek() == b'}' && depth.is_lt() && !self.is_inside(b'{');
            return depth.is_gt() || !(closes_region || ends_op());
        }
        let mut ahead = cursor.clone();
        match cursor.peek() {
            b'}' => false,
            b'^' => depth.is_gt() && !is_block_header(cursor),
            b'%' if skip_results(&mut ahead, drop) => {
                let word = ahead.peek_word();
                !is_full_name(&ahead) && (depth.is_gt() || word.is_empty()) && (word.is_empty() || !may_be_op(word))
            }
            // Results that lack their `=`.
            b'%' => depth.is_gt() || !is_full_name(&ahead),
            _ if ends_op() => false,
            _ if depth.is_gt() => true,
            _ => ahead.word().is_none_or(|word| starts_clause(word, &ahead, depth.is_eq(), may_be_op(word))),
        }
    }
}

/// Whether a line that is not indented under the op, and starts with `word`, goes on with it.
fn starts_clause(word: &str, after_word: &Cursor, is_aligned: bool, may_be_op: bool) -> bool {
    if word == "loc" || after_word.peek() == b'=' {
        return true;
    }
    let line = if is_on_new_line(after_word) && after_word.peek() != b'{' {
        &[]
    } else {
        rest_of_line(after_word).trim_ascii_end()
    };
    let has_braces = line.ends_with(b"{") || (line.ends_with(b"}") && line.contains(&b'{'));
    if may_be_op {
        // Numbered clauses, such as `stage0 {`, are as common as numbered ops with regions are rare.
        let is_numbered = word.ends_with(|last: char| last.is_ascii_digit());
        return (has_braces && is_numbered) || (is_clause_word(word) && (has_braces || line.starts_with(b"(")));
    }
    has_braces || !is_aligned || matches!(line.first(), Some(b'(' | b'[' | b':' | b'<'))
}

fn last_byte(cursor: &Cursor) -> u8 {
    cursor.text().as_bytes()[..cursor.previous_end() as usize].last().copied().unwrap_or(0)
}
