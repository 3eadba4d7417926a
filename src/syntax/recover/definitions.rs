//! Which names each region defines, found before the region is read.
//!
//! In `clocked %clock {` a name that is not in scope is either declared for the region or defined
//! further down. Printers never give a region's argument a name that a region around it uses.

use super::lookahead::skip_results;
use crate::syntax::Cursor;
use crate::syntax::cursor::suffix_len;
use crate::syntax::scan::string_len;
use rustc_hash::FxHashSet;

/// Stands for the `{` of the file as a whole.
pub const WHOLE_FILE: u32 = u32::MAX;

/// Results and block arguments, each with the offset of the `{` around it.
pub struct Definitions<'a>(FxHashSet<(u32, &'a str)>);

impl<'a> Definitions<'a> {
    pub fn index(text: &'a str) -> Self {
        let (bytes, mut cursor) = (text.as_bytes(), Cursor::new(text));
        let mut names = FxHashSet::default();
        let mut braces = Vec::new();
        let (mut at, mut starts_statement, mut is_in_header) = (0, true, false);
        while let Some(&byte) = bytes.get(at) {
            let region = braces.last().copied().unwrap_or(WHOLE_FILE);
            let mut len = 1;
            match byte {
                b'{' => braces.push(at as u32),
                b'}' => drop(braces.pop()),
                b'"' => len = string_len(&bytes[at..]).unwrap_or_else(|| line_len(&bytes[at..])),
                b'/' if bytes.get(at + 1) == Some(&b'/') && (at == 0 || bytes[at - 1].is_ascii_whitespace()) => {
                    len = line_len(&bytes[at..])
                }
                b'^' => is_in_header = starts_statement,
                b'\n' => is_in_header = false,
                b'%' if is_in_header => drop(names.insert((region, &text[at..at + 1 + suffix_len(&bytes[at + 1..])]))),
                b'%' if starts_statement => {
                    let mut results = smallvec::SmallVec::<[&str; 4]>::new();
                    cursor.seek(at as u32);
                    if skip_results(&mut cursor, |name| results.push(name)) && cursor.peek() != b'%' {
                        names.extend(results.into_iter().map(|name| (region, name)));
                    }
                    len = (cursor.previous_end() as usize - at).max(1);
                }
                _ => {}
            }
            starts_statement = matches!(byte, b'\n' | b'{') || (starts_statement && byte.is_ascii_whitespace());
            at += len;
        }
        Self(names)
    }

    /// Whether the region that opens at `brace` defines the name, outside its inner regions.
    pub fn contains(&self, brace: u32, name: &'a str) -> bool {
        self.0.contains(&(brace, name))
    }
}

fn line_len(bytes: &[u8]) -> usize {
    memchr::memchr(b'\n', bytes).unwrap_or(bytes.len())
}
