//! What one line of printed IR tells without being parsed.

use std::ops::Range;

/// A line of the log, without its line break.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub start: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// Where the line break is.
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn indent(self) -> usize {
        self.text.bytes().take_while(|&byte| byte == b' ' || byte == b'\t').count()
    }

    pub fn content(self) -> &'a str {
        self.text.trim_ascii()
    }
}

pub fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = Line<'_>> + Clone {
    let mut start = range.start;
    std::iter::from_fn(move || {
        let rest = text.get(start..range.end).filter(|rest| !rest.is_empty())?;
        let line = Line { start, text: &rest[..memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())] };
        start = line.end() + 1;
        Some(line)
    })
}

/// From a line break, skips the lines that start with a space. Gives their number, and where the last of them ends.
/// Nearly all of a log is such lines, so it looks at eight bytes at a time.
pub fn skip_indented(text: &[u8], mut at: usize) -> (u32, usize) {
    let mut count = 0;
    while let Some(nine) = text.get(at..).and_then(<[u8]>::first_chunk::<9>) {
        let ([bytes @ .., _], [_, followers @ ..]) = (*nine, *nine);
        let breaks = marks_of(b'\n', bytes);
        if breaks & !marks_of(b' ', followers) != 0 {
            break;
        }
        (count, at) = (count + breaks.count_ones(), at + 8);
    }
    while let Some(&byte) = text.get(at).filter(|&&byte| byte != b'\n' || text.get(at + 1) == Some(&b' ')) {
        (count, at) = (count + u32::from(byte == b'\n'), at + 1);
    }
    (count, at)
}

/// The high bit of each byte that is the wanted one.
#[inline]
fn marks_of(wanted: u8, bytes: [u8; 8]) -> u64 {
    const LOW_BITS: u64 = u64::from_ne_bytes([0x7f; 8]);
    let differences = u64::from_ne_bytes(bytes) ^ u64::from_ne_bytes([wanted; 8]);
    !(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS)
}

pub fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '.' | '-')
}

/// As `split_once`, which takes longer to prepare its search than a short line takes to search.
pub fn split_at_text<'a>(line: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    let at = memchr::memmem::find(line.as_bytes(), separator.as_bytes())?;
    Some((&line[..at], &line[at + separator.len()..]))
}

/// Splits a name off the front.
pub fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_name_char(c)).unwrap_or(text.len()))
}

/// Splits a string off the front, and drops its quotes.
pub fn split_string(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('"')?;
    let mut escaped = false;
    let len = text.bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })?;
    Some((&text[..len], &text[len + 1..]))
}

/// How many more braces the line opens than it closes.
pub fn brace_balance(mut line: &str) -> isize {
    let mut balance = 0;
    while let Some(at) = memchr::memchr3(b'{', b'}', b'"', line.as_bytes()) {
        line = &line[at..];
        balance += isize::from(line.starts_with('{')) - isize::from(line.starts_with('}'));
        line = split_string(line).map_or(&line[1..], |(_, rest)| rest);
    }
    balance
}

/// The name and the value of `#name = value` or `!name = value`.
pub fn alias_definition(content: &str) -> Option<(&str, &str)> {
    let (name, rest) = split_name(content.strip_prefix(['#', '!'])?);
    Some((&content[..=name.len()], rest.strip_prefix(" = ")?))
}

/// What an op is known by from one dump to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key<'a> {
    pub name: &'a str,
    pub symbol: Option<&'a str>,
}

impl<'a> Key<'a> {
    pub fn new(name: &'a str, symbol: Option<&'a str>) -> Self {
        Self { name: name.strip_prefix("builtin.").unwrap_or(name), symbol }
    }

    pub fn is_module(self) -> bool {
        self.name == "module"
    }

    /// The name of the op that starts on this line, and the text after it.
    pub fn split_op_name(content: &'a str) -> Option<(&'a str, &'a str)> {
        let content = if content.starts_with('%') { split_at_text(content, " = ")?.1 } else { content };
        let (name, rest) = split_string(content).unwrap_or_else(|| split_name(content));
        let ends_well = rest.is_empty() || rest.starts_with([' ', '(']);
        (name.starts_with(|c: char| c.is_ascii_alphabetic()) && ends_well).then_some((Self::new(name, None).name, rest))
    }

    /// Reads an op's first line. Generic form without properties has the symbol on the last.
    pub fn of(first: &'a str, last: &'a str) -> Option<Self> {
        let (name, rest) = Self::split_op_name(first)?;
        let attribute = |line: &'a str| Some(split_string(line.split_once("sym_name = ")?.1)?.0);
        if first.starts_with('"') {
            return Some(Self { name, symbol: attribute(rest).or_else(|| attribute(last)) });
        }
        // Only keywords, such as `private`, come between an op's name and the symbol that it defines.
        let rest = rest.trim_start_matches(|c| is_name_char(c) || c == ' ' || c == '"').strip_prefix('@');
        Some(Self { name, symbol: rest.map(|rest| split_string(rest).unwrap_or_else(|| split_name(rest)).0) })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn indented_lines_are_skipped_as_one_by_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..random.usize(..40))
                .map(|_| ["\n ", "\n ", " ", "é", "x", "\u{b}", "\n"][random.usize(..7)])
                .collect();
            let text = format!("\n{text}");
            let skipped: Vec<&str> = text.split('\n').skip(1).take_while(|line| line.starts_with(' ')).collect();
            let end = skipped.iter().map(|line| 1 + line.len()).sum();
            assert_eq!(super::skip_indented(text.as_bytes(), 0), (skipped.len() as u32, end), "{text:?}");
        }
    }
}
