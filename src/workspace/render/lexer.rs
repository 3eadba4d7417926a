//! Splits printed text into coloured tokens. Names of values, blocks and ops come marked by the printer.

use crate::syntax::scan::{bracketed_len, string_len};
use crate::workspace::protocol::Syntax;
use std::ops::Range;

const SHAPED_TYPES: [&str; 5] = ["tensor", "memref", "vector", "complex", "tuple"];
const BRACKETED_ATTRS: [&str; 7] =
    ["dense", "dense_resource", "sparse", "array", "affine_map", "affine_set", "strided"];

pub fn tokens(text: &str) -> impl Iterator<Item = (Range<usize>, Syntax)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let (len, syntax) = next_token(text.get(start..).filter(|rest| !rest.is_empty())?);
        start += len;
        Some((start - len..start, syntax))
    })
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_$.".contains(&byte)
}

fn next_token(text: &str) -> (usize, Syntax) {
    let bytes = text.as_bytes();
    let name_end = |from: usize| from + bytes[from..].iter().take_while(|&&byte| is_name_byte(byte)).count();
    let with_brackets = |end: usize, open: u8| {
        if bytes.get(end) == Some(&open) { end + bracketed_len(&bytes[end..]).unwrap_or(0) } else { end }
    };
    match bytes {
        [b'/', b'/', ..] => (text.len(), Syntax::Comment),
        [b'"', ..] => (string_len(bytes).unwrap_or(text.len()), Syntax::String),
        [b'@', b'"', ..] => (1 + string_len(&bytes[1..]).unwrap_or(1), Syntax::Symbol),
        [b'@', ..] => (name_end(1), Syntax::Symbol),
        [b'!', ..] => (with_brackets(name_end(1), b'<'), Syntax::Type),
        [b'#', ..] => (with_brackets(name_end(1), b'<'), Syntax::Attribute),
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => {
            let end = name_end(1);
            let has_exponent = matches!(bytes[end - 1..], [b'e' | b'E', b'+' | b'-', ..]) && text[..end].contains('.');
            (if has_exponent { name_end(end + 1) } else { end }, Syntax::Number)
        }
        [first, ..] if first.is_ascii_alphabetic() || *first == b'_' => match &text[..name_end(1)] {
            "loc" if text[3..].starts_with('(') => (with_brackets(3, b'('), Syntax::Comment),
            word if text[word.len()..].starts_with(" = ") => (word.len(), Syntax::Attribute),
            word if SHAPED_TYPES.contains(&word) || is_scalar_type(word) => {
                (with_brackets(word.len(), b'<'), Syntax::Type)
            }
            word if BRACKETED_ATTRS.contains(&word) => (with_brackets(word.len(), b'<'), Syntax::Number),
            word @ ("true" | "false") => (word.len(), Syntax::Number),
            word => (word.len(), Syntax::Keyword),
        },
        _ => {
            let starts_token = |c: char| c.is_ascii_alphanumeric() || "_\"@!#-/".contains(c);
            (
                text.char_indices().skip(1).find(|&(_, c)| starts_token(c)).map_or(text.len(), |(at, _)| at),
                Syntax::Plain,
            )
        }
    }
}

fn is_scalar_type(word: &str) -> bool {
    let has_width =
        |prefix| word.strip_prefix(prefix).is_some_and(|rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()));
    matches!(word, "index" | "none") || ["i", "si", "ui", "f", "bf", "tf"].into_iter().any(has_width)
}

#[cfg(test)]
mod tests {
    #[test]
    fn tokens_cover_the_text() {
        let text = r#" @f to -1.0e-03 {é, n = dense<[1]> : tensor<1x!a.b<"x>">>} loc("a":1:2) // "#;
        let shown: Vec<_> = super::tokens(text).map(|(range, syntax)| format!("{syntax:?}:{}", &text[range])).collect();
        let wanted = r#"Plain: |Symbol:@f|Plain: |Keyword:to|Plain: |Number:-1.0e-03|Plain: {é, |Attribute:n|Plain: = |Number:dense<[1]>|Plain: : |Type:tensor<1x!a.b<"x>">>|Plain:} |Comment:loc("a":1:2)|Plain: |Comment:// "#;
        assert_eq!(shown.join("|"), wanted);
    }
}
