//! A position in the source, with the tokens that every parser reads.
//!
//! There is no token stream: a parser asks for what it expects. That keeps `4x?xf32` simple, and
//! going back after a failure is one `seek`. The cursor always rests on the start of a token.

use crate::ir::Diagnostic;

/// Boxed, so that the successful path returns in registers.
pub type PResult<T> = Result<T, Box<Diagnostic>>;

#[derive(Clone)]
pub struct Cursor<'a> {
    text: &'a str,
    at: usize,
    previous_end: usize,
}

const fn byte_class(punctuation: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    let mut index = 0;
    while index < 256 {
        table[index] = (index as u8).is_ascii_alphanumeric();
        index += 1;
    }
    index = 0;
    while index < punctuation.len() {
        table[punctuation[index] as usize] = true;
        index += 1;
    }
    table
}

static WORD_BYTES: [bool; 256] = byte_class(b"_$.");
static NAME_BYTES: [bool; 256] = byte_class(b"_$.-");

/// Whether the byte can continue a keyword or an op name.
#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    WORD_BYTES[byte as usize]
}

/// Names are too short for `str::contains` to make up for its start.
#[inline]
pub fn has_dot(name: &str) -> bool {
    name.bytes().any(|byte| byte == b'.')
}

/// The length of the name that `bytes` holds after a `%`, `^`, `#` or `!`.
#[inline]
pub fn suffix_len(bytes: &[u8]) -> usize {
    let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    // MLIR's lexer ends a name after its leading digits, but its printer writes such names as `%23left`.
    if digits > 0 && !bytes.get(digits).is_some_and(|&next| next.is_ascii_alphabetic() || next == b'_') {
        return digits;
    }
    bytes.iter().take_while(|&&byte| NAME_BYTES[byte as usize]).count()
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut cursor = Self { text, at: 0, previous_end: 0 };
        cursor.advance(0);
        cursor
    }

    /// The whole source.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Where the next token starts.
    #[inline]
    pub fn at(&self) -> u32 {
        self.at as u32
    }

    /// Where the last token ended.
    pub fn previous_end(&self) -> u32 {
        self.previous_end as u32
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(0)
    }

    /// Moves to the first token at or after `at`.
    pub fn seek(&mut self, at: u32) {
        self.at = at as usize;
        self.advance(0);
    }

    /// Consumes `len` bytes, then any blanks and comments.
    #[inline]
    pub fn advance(&mut self, len: usize) {
        let bytes = self.text.as_bytes();
        let mut at = (self.at + len).min(bytes.len());
        self.previous_end = at;
        loop {
            match bytes.get(at) {
                Some(b' ' | b'\n' | b'\t' | b'\r') => at += 1,
                Some(b'/') if bytes.get(at + 1) == Some(&b'/') => at = line_end(bytes, at),
                _ => break,
            }
        }
        self.at = at;
    }

    /// Consumes `len` bytes and returns them. `len` must end on a character boundary.
    #[inline]
    pub fn take(&mut self, len: usize) -> &'a str {
        let token = &self.text[self.at..self.at + len];
        self.advance(len);
        token
    }

    /// Whether this punctuation or whole keyword comes next.
    #[inline]
    pub fn is_at(&self, token: &str) -> bool {
        let (rest, token) = (self.rest(), token.as_bytes());
        match token {
            [only] if !is_word_byte(*only) => rest.first() == Some(only),
            [.., last] => {
                let continues = || is_word_byte(*last) && rest.get(token.len()).is_some_and(|&next| is_word_byte(next));
                rest.len() >= token.len() && token.iter().zip(rest).all(|(a, b)| a == b) && !continues()
            }
            [] => true,
        }
    }

    /// Consumes this punctuation or keyword if it comes next. The token is mostly a constant, which decides the branch.
    #[inline(always)]
    pub fn eat(&mut self, token: &str) -> bool {
        match *token.as_bytes() {
            [mark] if mark.is_ascii_punctuation() && !matches!(mark, b'_' | b'$' | b'.') => self.eat_mark(mark),
            _ => self.eat_any(token),
        }
    }

    // A copy for each of its many callers would swell the page's download.
    #[cfg_attr(target_arch = "wasm32", inline(never))]
    #[cfg_attr(not(target_arch = "wasm32"), inline)]
    fn eat_mark(&mut self, mark: u8) -> bool {
        let found = self.peek() == mark;
        if found {
            self.advance(1);
        }
        found
    }

    #[cfg_attr(target_arch = "wasm32", inline(never))]
    #[cfg_attr(not(target_arch = "wasm32"), inline)]
    fn eat_any(&mut self, token: &str) -> bool {
        let found = self.is_at(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, token: &str) -> PResult<()> {
        if self.eat(token) { Ok(()) } else { Err(self.missing(token)) }
    }

    #[cold]
    fn missing(&self, token: &str) -> Box<Diagnostic> {
        self.expected(format_args!("'{token}'"))
    }

    /// Within a comma-separated list: consumes a comma, if one is due, or else `close`, which ends the list.
    #[inline]
    pub fn has_next_item(&mut self, is_first: bool, close: &str) -> PResult<bool> {
        if self.eat(close) {
            return Ok(false);
        }
        if is_first || self.eat(",") { Ok(true) } else { Err(self.expected(format_args!("',' or '{close}'"))) }
    }

    /// The bare identifier that comes next, such as `to` or `arith.addi`; empty if there is none.
    #[inline]
    pub fn peek_word(&self) -> &'a str {
        let first = self.peek();
        if !(first.is_ascii_alphabetic() || first == b'_') {
            return "";
        }
        let len = self.rest().iter().take_while(|&&byte| is_word_byte(byte)).count();
        &self.text[self.at..self.at + len]
    }

    #[inline]
    pub fn word(&mut self) -> Option<&'a str> {
        let word = self.peek_word();
        (!word.is_empty()).then(|| self.take(word.len()))
    }

    /// Consumes `%name`, `^name`, `#name` or `!name` and returns it with its sigil.
    #[inline]
    pub fn sigil_name(&mut self, sigil: u8) -> Option<&'a str> {
        let [first, rest @ ..] = self.rest() else { return None };
        let len = if *first == sigil { suffix_len(rest) } else { 0 };
        (len > 0).then(|| self.take(len + 1))
    }

    /// An error at the next token.
    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Box<Diagnostic> {
        self.error_at(self.at(), message)
    }

    #[cold]
    pub fn error_at(&self, at: u32, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(at, message))
    }

    /// An error for a missing token. As in MLIR, it stays on the line that lacks the token.
    #[cold]
    pub fn expected(&self, what: impl std::fmt::Display) -> Box<Diagnostic> {
        if !self.is_done() && !starts_token(self.peek()) {
            return self.error("unexpected character");
        }
        let gap = &self.text.as_bytes()[self.previous_end..self.at];
        let at = if gap.contains(&b'\n') { self.previous_end } else { self.at };
        self.error_at(at as u32, format!("expected {what}"))
    }
}

fn starts_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_\"%^#!@()[]{}<>:,=+-*?|/.".contains(&byte)
}

#[cold]
fn line_end(bytes: &[u8], from: usize) -> usize {
    memchr::memchr(b'\n', &bytes[from..]).map_or(bytes.len(), |offset| from + offset)
}
