//! What the text ahead looks like. Nothing here consumes it or knows any dialect.

use crate::syntax::Cursor;
use crate::syntax::scan::{bracketed_len, string_len};

/// Whether a line ends between the last token and the next.
#[inline]
pub fn is_on_new_line(cursor: &Cursor) -> bool {
    cursor.text().as_bytes()[cursor.previous_end() as usize..cursor.at() as usize].contains(&b'\n')
}

/// The number of blanks at the start of the line that holds `at`.
pub fn indentation(text: &str, at: u32) -> usize {
    let bytes = text.as_bytes();
    let start = memchr::memrchr(b'\n', &bytes[..at as usize]).map_or(0, |newline| newline + 1);
    bytes[start..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// From the next token to the end of its line.
pub fn rest_of_line<'a>(cursor: &Cursor<'a>) -> &'a [u8] {
    let rest = cursor.rest();
    &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())]
}

/// Skips `%a, %b:2 =` within one line, telling `on_name` of each name.
pub fn skip_results<'a>(cursor: &mut Cursor<'a>, mut on_name: impl FnMut(&'a str)) -> bool {
    loop {
        let Some(name) = cursor.sigil_name(b'%') else { return false };
        on_name(name);
        if cursor.eat(":") {
            match cursor.rest().iter().take_while(|byte| byte.is_ascii_digit()).count() {
                0 => return false,
                digits => cursor.advance(digits),
            }
        }
        if !cursor.eat(",") {
            return cursor.eat("=");
        }
        if is_on_new_line(cursor) {
            return false;
        }
    }
}

/// Whether a number comes next, and the following line starts with the next number.
pub fn is_line_number(cursor: &Cursor) -> bool {
    let mut numbers = cursor.rest().split(|&byte| byte == b'\n').map(|line| {
        let line = line.trim_ascii_start();
        let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
        str::from_utf8(&line[..digits]).ok()?.parse::<u32>().ok()
    });
    numbers.next().flatten().is_some_and(|first| numbers.next().flatten() == Some(first.wrapping_add(1)))
}

/// `"name"(`.
pub fn is_generic_name(cursor: &Cursor) -> bool {
    let rest = cursor.rest();
    let len = rest.starts_with(b"\"").then(|| string_len(rest)).flatten();
    len.is_some_and(|len| rest[len..].trim_ascii_start().starts_with(b"("))
}

/// A whole op in generic form: `"dialect.name"(…) … : (…) -> …`.
pub fn is_generic_op(cursor: &Cursor) -> bool {
    let rest = cursor.rest();
    let Some(name) = is_generic_name(cursor).then(|| string_len(rest)).flatten() else { return false };
    let after_operands = bracketed_len(&rest[name..]).map(|len| rest[name + len..].trim_ascii_start());
    rest[..name].contains(&b'.') && matches!(after_operands, Some([b':' | b'<' | b'{' | b'(', ..]))
}

/// Words that start a further clause of an op in many dialects, and an op in next to none.
pub fn is_clause_word(word: &str) -> bool {
    matches!(word, "case" | "default" | "else" | "then" | "otherwise" | "cond" | "attributes" | "ins" | "outs")
}

/// A name with a dialect, in either form.
pub fn is_full_name(cursor: &Cursor) -> bool {
    cursor.peek_word().contains('.') || is_generic_name(cursor)
}

/// Results and a full name: nothing but an op starts like that.
pub fn is_certainly_op(cursor: &Cursor) -> bool {
    let mut ahead = cursor.clone();
    skip_results(&mut ahead, drop) && is_full_name(&ahead)
}

/// Results and any name, or a full name that is no key of a dictionary.
pub fn is_likely_op(cursor: &Cursor) -> bool {
    let mut ahead = cursor.clone();
    if cursor.peek() == b'%' {
        return skip_results(&mut ahead, drop) && (ahead.peek() == b'"' || ahead.word().is_some());
    }
    is_generic_name(cursor)
        || (ahead.word().is_some_and(|word| word.contains('.')) && !matches!(ahead.peek(), b'=' | b','))
}

/// `^name:` or `^name(…):`.
pub fn is_block_header(cursor: &Cursor) -> bool {
    let mut ahead = cursor.clone();
    if ahead.sigil_name(b'^').is_none() {
        return false;
    }
    if ahead.peek() == b'(' {
        // Arguments that run over several lines are declared, not passed.
        let Some(len) = bracketed_len(ahead.rest()) else { return true };
        ahead.advance(len);
    }
    ahead.peek() == b':'
}

/// An alias definition or a block of resources.
pub fn is_top_level_item(cursor: &Cursor) -> bool {
    let mut ahead = cursor.clone();
    cursor.is_at("{-#") || (ahead.sigil_name(b'#').or_else(|| ahead.sigil_name(b'!')).is_some() && ahead.peek() == b'=')
}

/// The names that end blocks in nearly every dialect.
pub fn is_terminator_name(word: &str) -> bool {
    matches!(word.rsplit('.').next(), Some("return" | "yield"))
}

/// `{}` at the end of a line, where no attribute is due. Only people write an empty region so.
pub fn is_empty_body(cursor: &Cursor) -> bool {
    let (mut ahead, before) = (cursor.clone(), &cursor.text()[..cursor.previous_end() as usize]);
    ahead.eat("{")
        && ahead.eat("}")
        && (ahead.is_done() || is_on_new_line(&ahead))
        && !before.ends_with('=')
        && !before.ends_with("attributes")
}

/// Whether the `{` that comes next opens a region, rather than a dictionary or a list of operands.
pub fn is_region(cursor: &Cursor) -> bool {
    let mut ahead = cursor.clone();
    ahead.advance(1);
    let breaks_line = is_on_new_line(&ahead);
    match ahead.peek() {
        b'}' | 0 => return breaks_line,
        b'^' => return is_block_header(&ahead),
        b'%' | b'"' => return is_likely_op(&ahead),
        _ => {}
    }
    let Some(word) = ahead.word() else { return false };
    let is_label = ahead.peek() == b':' && ahead.at() == ahead.previous_end();
    match ahead.peek() {
        b'=' | b',' => false,
        _ if is_label || is_clause_word(word) => false,
        b'}' if breaks_line => is_on_new_line(&ahead),
        b'}' => is_terminator_name(word) && ahead.at() > ahead.previous_end(),
        // Ops have no commas between them.
        _ if breaks_line => word.contains('.') || !rest_of_line(&ahead).trim_ascii_end().ends_with(b","),
        _ => word.contains('.') || is_terminator_name(word),
    }
}

/// Whether the last token is one that no op ends with.
pub fn is_left_open(cursor: &Cursor) -> bool {
    matches!(
        cursor.text().as_bytes()[..cursor.previous_end() as usize],
        [.., b',' | b'=' | b':'] | [.., b'-' | b'=', b'>']
    )
}
