//! PDLL's tokens.

use super::ast::Span;
use crate::ir::Diagnostic;

const KEYWORDS: &[&str] = &[
    "_",
    "Attr",
    "Constraint",
    "Op",
    "OpName",
    "Pattern",
    "Rewrite",
    "Type",
    "TypeRange",
    "Value",
    "ValueRange",
    "attr",
    "erase",
    "let",
    "not",
    "op",
    "replace",
    "return",
    "rewrite",
    "type",
    "with",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Identifier,
    Keyword,
    Integer,
    String,
    /// `[{ … }]`
    Code,
    Directive,
    Punctuation,
    /// Text that is no token, and why. Nothing follows it.
    Bad(&'static str),
    End,
}

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub span: Span,
}

impl Token<'_> {
    pub fn is_word(self) -> bool {
        matches!(self.kind, Kind::Identifier | Kind::Keyword)
    }

    /// `attr`, `op` and `type` are keywords only in front of `<`.
    pub fn is_name(self) -> bool {
        self.kind == Kind::Identifier || matches!(self.text, "attr" | "op" | "type")
    }

    pub fn error(self, message: impl Into<String>) -> Box<Diagnostic> {
        match self.kind {
            Kind::Bad(cause) => self.span.error(cause),
            _ => self.span.error(message),
        }
    }

    /// What a string or a block of code stands for.
    pub fn string(self) -> Option<String> {
        match self.kind {
            Kind::Code => Some(self.text[2..self.text.len() - 2].to_owned()),
            Kind::String => Some(unescaped(&self.text.as_bytes()[1..self.text.len() - 1])),
            _ => None,
        }
    }
}

/// The byte that follows a backslash stands for, and how many bytes say so.
fn escape(after: &[u8]) -> Option<(u8, usize)> {
    let digit = |index: usize| char::from(*after.get(index)?).to_digit(16);
    match *after.first()? {
        byte @ (b'"' | b'\\') => Some((byte, 1)),
        b'n' => Some((b'\n', 1)),
        b't' => Some((b'\t', 1)),
        _ => Some(((digit(0)? * 16 + digit(1)?) as u8, 2)),
    }
}

fn unescaped(mut rest: &[u8]) -> String {
    let mut bytes = Vec::new();
    while let [first, after @ ..] = rest {
        let (byte, skipped) = if *first == b'\\' { escape(after).unwrap_or((*first, 0)) } else { (*first, 0) };
        bytes.push(byte);
        rest = &after[skipped..];
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn string_length(bytes: &[u8]) -> Result<usize, &'static str> {
    let mut at = 1;
    loop {
        match bytes.get(at) {
            None | Some(b'\n') => return Err("expected `\"` to end the string on its line"),
            Some(b'"') => return Ok(at + 1),
            Some(b'\\') => at += 1 + escape(&bytes[at + 1..]).ok_or("this string has an unknown escape")?.1,
            Some(_) => at += 1,
        }
    }
}

fn first_token(rest: &str) -> Result<(Kind, usize), &'static str> {
    let bytes = rest.as_bytes();
    let run = |from: usize, fits: fn(&u8) -> bool| from + bytes[from..].iter().take_while(|byte| fits(byte)).count();
    let word_end = |from| run(from, |byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    Ok(match bytes {
        [] => (Kind::End, 0),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let length = word_end(0);
            (if KEYWORDS.contains(&&rest[..length]) { Kind::Keyword } else { Kind::Identifier }, length)
        }
        [b'0'..=b'9', ..] => (Kind::Integer, run(0, u8::is_ascii_digit)),
        [b'#', ..] => (Kind::Directive, word_end(1)),
        [b'"', ..] => (Kind::String, string_length(bytes)?),
        [b'[', b'{', ..] => (Kind::Code, rest[2..].find("}]").ok_or("expected `}]` to end this block")? + 4),
        [b'-' | b'=', b'>', ..] => (Kind::Punctuation, 2),
        [first, ..] if b":,.=;<>{}()[]".contains(first) => (Kind::Punctuation, 1),
        [b'%' | b'$', ..] => return Err("unexpected character; PDLL's variables are plain names, as in `x: Value`"),
        _ => return Err("unexpected character"),
    })
}

/// The last is `End` or `Bad`.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\n', '\r', '\0']);
        if rest.starts_with("//") {
            rest = &rest[rest.find(['\n', '\r']).unwrap_or(rest.len())..];
            continue;
        }
        let (kind, length) = first_token(rest).unwrap_or_else(|cause| (Kind::Bad(cause), 0));
        let start = (text.len() - rest.len()) as u32;
        tokens.push(Token { kind, text: &rest[..length], span: Span { start, end: start + length as u32 } });
        if length == 0 {
            return tokens;
        }
        rest = &rest[length..];
    }
}
