//! Removes what terminals, editors, chat and CI systems wrap around text. No step adds or removes a line.

use super::prefixes::{without_prefixes, without_timestamps};
use super::pretty_locations::without_pretty_locations;
use memchr::{memchr, memchr2, memmem};

pub fn clean(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    let mut signs = Signs::default();
    text.as_bytes().chunks(1 << 16).for_each(|piece| signs.gather(piece));
    let steps: [(bool, Step); 7] = [
        (signs.has_controls, without_carriage_returns),
        (signs.has_controls, without_colour),
        (signs.has_wide_characters, without_odd_spaces),
        (true, without_timestamps),
        (true, without_prefixes),
        (signs.has_fence_characters, without_markdown),
        (true, without_pretty_locations),
    ];
    for (is_needed, step) in steps {
        if let Some(cleaned) = is_needed.then(|| step(&text)).flatten() {
            text = cleaned;
        }
    }
    text
}

/// `None` if it finds nothing to remove.
type Step = fn(&str) -> Option<String>;

/// What one pass over the text tells of the steps that it may need.
#[derive(Default)]
struct Signs {
    has_controls: bool,
    has_wide_characters: bool,
    has_fence_characters: bool,
}

impl Signs {
    /// A browser optimises a function between two calls of it, so one long call would stay slow.
    #[inline(never)]
    fn gather(&mut self, piece: &[u8]) {
        self.has_controls |= memchr2(b'\r', 0x1b, piece).is_some();
        let (words, rest) = piece.as_chunks();
        let high_bits =
            words.iter().fold(0, |bits, &word| bits | u128::from_ne_bytes(word)) & u128::from_ne_bytes([0x80; 16]);
        self.has_wide_characters |= high_bits != 0 || !rest.is_ascii();
        self.has_fence_characters |= memchr2(b'`', b'~', piece).is_some();
    }
}

/// Whether the text is a lesson, whose Markdown must stay.
pub fn is_lesson(text: &str) -> bool {
    // The bounds keep a long line that repeats the word from being searched again for each.
    const MAX_PADDING: usize = 16;
    let bytes = text.as_bytes();
    memmem::find_iter(bytes, "opscope").any(|at| {
        let before = bytes[at.saturating_sub(MAX_PADDING)..at].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let mut after = bytes[at + "opscope".len()..].iter().take(MAX_PADDING).take_while(|&&byte| byte != b'\n');
        let fence = before.trim_ascii();
        let is_fence = fence.len() >= 3 && b"`~".iter().any(|mark| fence.iter().all(|byte| byte == mark));
        is_fence && after.all(u8::is_ascii_whitespace)
    })
}

/// Rebuilds the text from what `edit` writes for each line.
pub fn map_lines(text: &str, mut edit: impl FnMut(&str, &mut String)) -> String {
    let mut out = String::with_capacity(text.len() + 1);
    for line in text.split('\n') {
        edit(line, &mut out);
        out.push('\n');
    }
    out.pop();
    out
}

fn without_carriage_returns(text: &str) -> Option<String> {
    memchr(b'\r', text.as_bytes())?;
    if !text.contains('\n') {
        return Some(text.replace('\r', "\n"));
    }
    Some(map_lines(text, |line, out| out.push_str(line.trim_end_matches('\r'))))
}

fn without_colour(text: &str) -> Option<String> {
    memchr(0x1b, text.as_bytes())?;
    let mut pieces = text.split('\x1b');
    let mut out = String::with_capacity(text.len());
    out.extend(pieces.next());
    for piece in pieces {
        let rest = match piece.as_bytes() {
            [b'[', ..] => {
                let rest = piece[1..].trim_start_matches(|c| (' '..='?').contains(&c));
                rest.strip_prefix(|c| ('@'..='~').contains(&c)).unwrap_or(rest)
            }
            // A title or a hyperlink, which ends at a bell or at the next escape.
            [b']', ..] => piece.find(['\x07', '\n']).map_or("", |end| piece[end..].trim_start_matches('\x07')),
            [b'\\', ..] => &piece[1..],
            [b'(', b'B', ..] => &piece[2..],
            _ => piece,
        };
        out.push_str(rest);
    }
    Some(out)
}

fn plain_space(c: char) -> Option<&'static str> {
    match c {
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => Some(" "),
        '\u{200b}' | '\u{2060}' | '\u{feff}' => Some(""),
        _ => None,
    }
}

/// Web pages indent with non-breaking spaces. Within a string they are data, and stay.
fn without_odd_spaces(text: &str) -> Option<String> {
    let is_odd_space_at = |at: usize| text[at..].starts_with(|c| plain_space(c).is_some());
    let holds = |(first, second)| memchr::memchr2_iter(first, second, text.as_bytes()).any(is_odd_space_at);
    // Each odd space starts with one of these bytes.
    if ![(0xc2, 0xe2), (0xe3, 0xef)].into_iter().any(holds) {
        return None;
    }
    Some(map_lines(text, |line, out| {
        let (mut in_string, mut escaped) = (false, false);
        for c in line.chars() {
            in_string ^= c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            match plain_space(c) {
                Some(space) if !in_string => out.push_str(space),
                _ => out.push(c),
            }
        }
    }))
}

/// The language that a Markdown fence line names, which may be empty.
fn fence_language(line: &str) -> Option<&str> {
    let line = line.trim();
    let language = line.strip_prefix("```").or_else(|| line.strip_prefix("~~~"))?.trim_start_matches(['`', '~', ' ']);
    (!language.contains(['`', '~', '^'])).then_some(language)
}

/// Keeps the code of a Markdown text. Its prose becomes comments, and its blocks become chunks.
fn without_markdown(text: &str) -> Option<String> {
    let holds = |needle: &str| memmem::find(text.as_bytes(), needle.as_bytes()).is_some();
    if (!holds("```") && !holds("~~~")) || is_lesson(text) {
        return None;
    }
    let fences: Vec<&str> = text.lines().filter_map(fence_language).collect();
    // A lone bare fence may as well close the code as open it, and a log keeps stray text as notes.
    if fences.is_empty() {
        return None;
    } else if fences == [""] || holds("IR Dump ") {
        return Some(map_lines(text, |line, out| *out += if fence_language(line).is_some() { "" } else { line }));
    }
    let is_mlir = |language: &str| language.eq_ignore_ascii_case("mlir");
    let some_are_mlir = fences.iter().copied().any(is_mlir);
    let is_shell = |language: &str| ["sh", "bash", "shell", "console"].contains(&language);
    let (mut in_block, mut in_code, mut seen_code) = (false, false, false);
    Some(map_lines(text, |line, out| match fence_language(line) {
        Some(language) => {
            in_block = !in_block;
            in_code = in_block && if some_are_mlir { is_mlir(language) } else { !is_shell(language) };
            if in_code && std::mem::replace(&mut seen_code, true) {
                out.push_str("// -----");
            }
        }
        None if in_code || line.trim().is_empty() => out.push_str(line),
        None => out.extend(["// > ", line]),
    }))
}

#[cfg(test)]
mod tests {
    use super::clean;

    #[test]
    fn wrappings_come_off() {
        for (dirty, cleaned) in [
            ("a\r\nb\r\r\n", "a\nb\n"),
            ("a\rb\r", "a\nb\n"),
            ("\x1b[1;31ma\x1b[0m\x1b[K \x1b]8;;x\x1b\\b\x1b]8;;\x07\n", "a b\n"),
            ("\u{a0}\u{a0}a\u{200b} \"\\\"\u{a0}\"\u{a0}", "  a \"\\\"\u{a0}\" "),
            ("2030-01-02T03:04:05.6789012Z a\n2030-01-02T03:04:05.6789012Z   b\n", "a\n  b\n"),
            ("[03:04:05] a\n[03:04:06]\n", "a\n\n"),
            ("See:\n```mlir\na\n```\n```\nrun\n```\n```mlir\nb\n```", "// > See:\n\na\n\n\n// > run\n\n// -----\nb\n"),
            ("a\n```\n", "a\n\n"),
        ] {
            assert_eq!(clean(dirty.into()), cleaned);
        }
    }

    #[test]
    fn lookalikes_stay() {
        for text in ["// ```\na\n", "a\n  ~~~~^~~\n", "03:04:05 started\na\nb\n"] {
            assert_eq!(clean(text.into()), text);
        }
    }

    #[test]
    fn lines_keep_their_numbers() {
        let pieces = ["\n", "\r\n", "\x1b", "[", "]", "m", "```", "mlir", "é", "\u{a0}", "\"", "01:02:03", " "];
        let pieces = [&pieces[..], &["\n} a:1:2", "\n at ", "\n#loc = ", "\n7: ", "// -----// IR ", "01E+"]].concat();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text: String = (0..12).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert_eq!(clean(text.clone()).matches('\n').count(), text.matches('\n').count(), "{text:?}");
        }
    }
}
