//! A source file's lines, lightly coloured: comments, strings, numbers and the keywords of Python and C.

use crate::workspace::protocol::{Syntax, Token};
use std::ops::Range;

const MAX_LINE_BYTES: usize = 1000;
const KEYWORDS: &str = "and as assert break class const continue def elif else except finally for from if import in is \
    lambda not or pass raise return struct template try void while with yield False None True";
/// What opens and closes a string or a comment that may take several lines.
const PYTHON_BLOCKS: &[Block] = &[("\"\"\"", "\"\"\"", Syntax::String), ("'''", "'''", Syntax::String)];
const C_BLOCKS: &[Block] = &[("/*", "*/", Syntax::Comment)];

type Block = (&'static str, &'static str, Syntax);

pub struct Listing {
    is_python: bool,
    /// Each line, with the block that is open at its start.
    lines: Vec<(Range<usize>, Option<Block>)>,
}

impl Listing {
    pub fn new(name: &str, text: &str) -> Self {
        let mut listing = Self { is_python: name.ends_with(".py"), lines: Vec::new() };
        let (mut start, mut open) = (0, None);
        for line in text.split_terminator('\n') {
            listing.lines.push((start..start + line.len(), open));
            open = listing.scan(line, open, |_, _| {});
            start += line.len() + 1;
        }
        listing
    }

    pub fn line_count(&self) -> u32 {
        self.lines.len() as u32
    }

    /// `index` counts from 0.
    pub fn tokens(&self, text: &str, index: u32) -> Vec<Token> {
        let (range, open) = self.lines[index as usize].clone();
        let mut tokens = Vec::<Token>::new();
        self.scan(&crate::input::shortened(&text[range], MAX_LINE_BYTES), open, |text, syntax| {
            match tokens.last_mut() {
                Some(last) if last.syntax == syntax => last.text += text,
                _ => tokens.push(Token { text: text.into(), syntax, ..Token::default() }),
            }
        });
        tokens
    }

    /// Gives the block that is open at the end of the line.
    fn scan(&self, mut rest: &str, mut open: Option<Block>, mut emit: impl FnMut(&str, Syntax)) -> Option<Block> {
        let (blocks, comment) = if self.is_python { (PYTHON_BLOCKS, "#") } else { (C_BLOCKS, "//") };
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        while let Some(first) = rest.chars().next() {
            let (len, syntax) = if let Some((_, close, syntax)) = open {
                let end = rest.find(close).inspect(|_| open = None);
                (end.map_or(rest.len(), |at| at + close.len()), syntax)
            } else if let Some(&block) = blocks.iter().find(|block| rest.starts_with(block.0)) {
                open = Some(block);
                (block.0.len(), block.2)
            } else if rest.starts_with(comment) {
                (rest.len(), Syntax::Comment)
            } else if matches!(first, '"' | '\'') {
                (quoted_len(rest, first), Syntax::String)
            } else if is_word(first) {
                let word = rest.split(|c| !is_word(c)).next().unwrap_or(rest);
                let syntax = match word {
                    _ if first.is_ascii_digit() => Syntax::Number,
                    _ if KEYWORDS.split(' ').any(|keyword| keyword == word) => Syntax::Keyword,
                    _ if rest[word.len()..].starts_with('(') => Syntax::Value,
                    _ => Syntax::Plain,
                };
                (word.len(), syntax)
            } else {
                (first.len_utf8(), Syntax::Plain)
            };
            emit(&rest[..len], syntax);
            rest = &rest[len..];
        }
        open
    }
}

fn quoted_len(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let closes = |c: char| {
        let closes = c == quote && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        closes
    };
    text[1..].find(closes).map_or(text.len(), |at| at + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_may_span_lines() {
        let text = "x = '''é\n# if''' if f(2) else '\\'' # end\n";
        let tokens = Listing::new("m.py", text).tokens(text, 1);
        let coloured = tokens.iter().filter(|token| token.syntax != Syntax::Plain);
        let shown: Vec<_> = coloured.map(|token| format!("{:?} {}", token.syntax, token.text)).collect();
        assert_eq!(
            shown.join("|"),
            "String # if'''|Keyword if|Value f|Number 2|Keyword else|String '\\''|Comment # end"
        );
    }
}
