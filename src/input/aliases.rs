//! Finds aliases in text that has not been parsed.

/// `#name = value` or `!name = value`, which may run over several lines.
#[derive(Clone, Copy)]
pub struct AliasDefinition<'a> {
    /// With its `#` or `!`.
    pub name: &'a str,
    pub value: &'a str,
    /// From the name to the end of the value. It is a part of the text that was searched.
    pub text: &'a str,
}

/// The length of the `#name` or `!name` that the text starts with.
fn name_len(text: &str) -> usize {
    1 + text.bytes().skip(1).take_while(|byte| byte.is_ascii_alphanumeric() || b"_$.-".contains(byte)).count()
}

/// The length of the string or the comment that the text starts with; otherwise 1. Neither outlasts its line.
fn token_len(text: &[u8]) -> usize {
    let mut escaped = false;
    let ends_string = |&byte: &u8| {
        let ends = (byte == b'"' && !escaped) || byte == b'\n';
        escaped = byte == b'\\' && !escaped;
        ends
    };
    match text {
        [b'"', rest @ ..] => rest.iter().position(ends_string).map_or(text.len(), |len| len + 2),
        [b'/', b'/', ..] => memchr::memchr(b'\n', text).unwrap_or(text.len()),
        _ => 1,
    }
}

/// A value ends with the first line on which its brackets are closed.
fn value_len(text: &[u8]) -> usize {
    let (mut at, mut depth) = (0, 0);
    loop {
        match text[at..] {
            [] => return at,
            [b'\n', ..] | [b'/', b'/', ..] if depth <= 0 => return at,
            [b'-', b'>', ..] | [b'>' | b'<', b'=', ..] => at += 1,
            // Within a dialect's own syntax, as in a path, two slashes are no comment.
            [b'/', b'/', ..] if at > 0 && !text[at - 1].is_ascii_whitespace() => at += 1,
            [b'(' | b'[' | b'{' | b'<', ..] => depth += 1,
            [b')' | b']' | b'}' | b'>', ..] => depth -= 1,
            _ => {}
        }
        at += token_len(&text[at..]);
    }
}

/// The definitions that start a line, in order.
pub fn alias_definitions(mut rest: &str) -> impl Iterator<Item = AliasDefinition<'_>> {
    std::iter::from_fn(move || {
        loop {
            let text = rest.trim_start();
            let (name, after) = text.split_at(if text.starts_with(['#', '!']) { name_len(text) } else { 0 });
            if let Some(value) = after.trim_start().strip_prefix('=').map(str::trim_start).filter(|_| name.len() > 1) {
                let value_start = text.len() - value.len();
                let value = value[..value_len(value.as_bytes())].trim_end();
                rest = &text[value_start + value.len()..];
                return Some(AliasDefinition { name, value, text: &text[..value_start + value.len()] });
            }
            rest = text.split_once('\n')?.1;
        }
    })
}

/// Each `#name` and `!name` outside strings and comments.
pub fn alias_names(text: &str) -> impl Iterator<Item = &str> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + text.as_bytes()[at..].iter().position(|byte| b"#!\"/".contains(byte))?;
            if text[start..].starts_with(['#', '!']) {
                at = start + name_len(&text[start..]);
                return Some(&text[start..at]);
            }
            at = start + token_len(&text.as_bytes()[start..]);
        }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_definition_ends_where_its_brackets_close() {
        let text =
            "#a = affine_set<(d) : (d >= 0)> // (\nx.y #a\n  !b=\n (i1) -> i2\n#c = {\n k = \"}\" // }\n}\n#é = 1";
        let found: Vec<_> = super::alias_definitions(text).map(|it| (it.name, it.value)).collect();
        assert_eq!(
            found,
            [("#a", "affine_set<(d) : (d >= 0)>"), ("!b", "(i1) -> i2"), ("#c", "{\n k = \"}\" // }\n}")]
        );
        assert_eq!(Vec::from_iter(super::alias_names("#a \"#b\" !c // #d\n#e")), ["#a", "!c", "#e"]);
    }
}
