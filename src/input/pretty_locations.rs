//! Respells the locations of `--mlir-pretty-debuginfo`, which MLIR itself cannot read back, as `loc(…)`.
//!
//! Nothing marks where such a location starts, but it ends its op's last line, or an argument. So it is the longest
//! end of that text, after a blank, that reads as a location:
//!
//!     location := place (" at " location)?
//!     place    := "[unknown]" | #alias | file:line:column (" to " line?:column)?
//!               | "name" ("(" location ")")? | ("<" metadata ">")? "[" location, … "]"

use crate::ir::limits::MAX_NESTING;

/// How much of each end of a text is searched for a sign of pretty locations.
const SAMPLED_BYTES: usize = 1 << 16;
/// No file's name is longer.
const MAX_PATH_BYTES: usize = 4096;

fn after_digits(text: &str) -> Option<&str> {
    Some(text.strip_prefix(|c: char| c.is_ascii_digit())?.trim_start_matches(|c: char| c.is_ascii_digit()))
}

fn after_string(text: &str) -> Option<&str> {
    let mut escaped = false;
    let len = text.strip_prefix('"')?.bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })?;
    Some(&text[len + 2..])
}

/// Splits `#loc12 = value` after its `= `.
fn split_alias(line: &str) -> Option<(&str, &str)> {
    let value = line.strip_prefix("#loc")?.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(" = ")?;
    Some(line.split_at(line.len() - value.len()))
}

#[derive(Default)]
struct Reader<'a> {
    /// The file names with blanks in them. Only an alias definition shows where one starts.
    spaced_files: Vec<&'a str>,
}

impl Reader<'_> {
    /// The location that the text starts with, in MLIR's syntax, and the text after it.
    fn location<'t>(&self, text: &'t str, depth: usize) -> Option<(String, &'t str)> {
        let depth = Some(depth + 1).filter(|&depth| depth < MAX_NESTING)?;
        let (callee, rest) = self.place(text, depth)?;
        let Some(rest) = rest.strip_prefix(" at ") else { return Some((callee, rest)) };
        let (caller, rest) = self.location(rest, depth)?;
        Some((format!("callsite({callee} at {caller})"), rest))
    }

    fn place<'t>(&self, text: &'t str, depth: usize) -> Option<(String, &'t str)> {
        let up_to = |rest: &str| &text[..text.len() - rest.len()];
        if let Some(rest) = text.strip_prefix("[unknown]") {
            Some(("unknown".into(), rest))
        } else if let Some(number) = text.strip_prefix("#loc") {
            let rest = after_digits(number).unwrap_or(number);
            Some((up_to(rest).into(), rest))
        } else if let Some(rest) = after_string(text) {
            let Some(inner) = rest.strip_prefix('(') else { return Some((up_to(rest).into(), rest)) };
            let (child, after) = self.location(inner, depth)?;
            Some((format!("{}({child})", up_to(rest)), after.strip_prefix(')')?))
        } else {
            self.file_position(text).or_else(|| self.fused(text, depth))
        }
    }

    fn file_position<'t>(&self, text: &'t str) -> Option<(String, &'t str)> {
        let known = self.spaced_files.iter().find(|file| text.starts_with(**file)).map_or(0, |file| file.len());
        let word = text[known..].bytes().take(MAX_PATH_BYTES).take_while(|byte| !b" \"[(".contains(byte));
        let mut colons = word.enumerate().filter(|&(_, byte)| byte == b':').map(|(at, _)| known + at);
        let after_position = |at: usize| after_digits(after_digits(&text[at + 1..])?.strip_prefix(':')?);
        let (colon, rest) = colons.find_map(|at| Some((at, after_position(at)?)))?;
        let end = rest.strip_prefix(" to ").map(|end| after_digits(end).unwrap_or(end));
        let rest = end.and_then(|end| after_digits(end.strip_prefix(':')?)).unwrap_or(rest);
        Some((format!("\"{}\"{}", text[..colon].replace('\\', "\\\\"), &text[colon..text.len() - rest.len()]), rest))
    }

    fn fused<'t>(&self, text: &'t str, depth: usize) -> Option<(String, &'t str)> {
        let near = &text[..text.floor_char_boundary(MAX_PATH_BYTES)];
        let (metadata, list) = text.split_at(if text.starts_with('<') { near.find(">[")? + 1 } else { 0 });
        let (mut parts, mut rest) = (Vec::new(), list.strip_prefix('[')?);
        loop {
            let (part, after) = self.location(rest, depth)?;
            parts.push(part);
            match after.strip_prefix(", ") {
                Some(next) => rest = next,
                None => return Some((format!("fused{metadata}[{}]", parts.join(", ")), after.strip_prefix(']')?)),
            }
        }
    }

    /// The line with its locations respelled.
    fn respell(&self, line: &str) -> String {
        if let Some((head, value)) = split_alias(line) {
            let Some((location, "")) = self.location(value, 0) else { return line.into() };
            return format!("{head}loc({location})");
        }
        // A diagnostic starts with its own place, and is no op.
        let first_word = line.trim_start().split([' ', '(']).next().unwrap_or("");
        if first_word.starts_with(['/', '#', '!']) || (first_word.contains(':') && !first_word.starts_with('%')) {
            return line.into();
        }
        let (mut out, mut rest) = (String::new(), line);
        while let Some(first) = rest.chars().next() {
            let is_value = out.ends_with('=');
            if first == ' '
                && !out.ends_with(' ')
                && !out.is_empty()
                && let Some((location, after)) = self.location(&rest[1..], 0)
                && ends_location(&out, &rest[1..], after)
                && !(is_value && rest.starts_with(" #"))
            {
                out.extend([" loc(", &location, ")"]);
                rest = after;
                continue;
            }
            let after = after_string(rest).unwrap_or(&rest[first.len_utf8()..]);
            out.push_str(&rest[..rest.len() - after.len()]);
            rest = after;
        }
        out
    }
}

/// Whether what reads as a location, from the start of `text` up to `after`, stands where one can.
fn ends_location(before: &str, text: &str, after: &str) -> bool {
    if before.ends_with([',', '=']) {
        // An attribute's value. A name or a list of names cannot be told from strings.
        return before.ends_with('=') && !text.starts_with(['"', '[']) && after.starts_with([',', '}']);
    }
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_PATH_BYTES))..];
    let since_value = near.rsplit_once('%').map_or(" ", |(_, rest)| rest);
    let is_typed_argument = since_value.split(' ').next().is_some_and(|name| name.ends_with(':'));
    // As the `%i` of `affine.for`. What follows a use, though, may be a string or a list of the op's own.
    let is_bare_argument = !since_value.contains(' ') && (after.starts_with(" = ") || !text.starts_with(['"', '[']));
    after.is_empty()
        || after.starts_with("  //")
        || is_bare_argument
        || (is_typed_argument && after.starts_with([',', ')']))
}

/// The end of a region or a location's alias, with a location that only the pretty form spells so.
fn is_sign(line: &str) -> bool {
    let closing = line.trim_start().strip_prefix('}').map(|rest| rest.strip_prefix(") : () -> ()").unwrap_or(rest));
    let text = split_alias(line).map(|(_, value)| value).or_else(|| closing?.strip_prefix(' '));
    let is_plain_mlir = |text: &str| text.starts_with(['"', '#']) || text.starts_with("[\"") || text.starts_with("[#");
    text.is_some_and(|text| !is_plain_mlir(text) && matches!(Reader::default().location(text, 0), Some((_, ""))))
}

pub fn without_pretty_locations(text: &str) -> Option<String> {
    let head = &text[..text.floor_char_boundary(SAMPLED_BYTES)];
    let tail = &text[text.ceil_char_boundary(text.len().saturating_sub(SAMPLED_BYTES))..];
    let spaced_file = |line| {
        let value: &str = split_alias(line)?.1;
        let file = value.rsplitn(3, ':').nth(2).filter(|_| value.ends_with(|c: char| c.is_ascii_digit()))?;
        (file.contains(' ') && !file.contains(['"', '[', '#']) && !file.contains(" to ")).then_some(file)
    };
    if !head.lines().chain(tail.lines()).any(|line| is_sign(line) || spaced_file(line).is_some()) {
        return None;
    }
    const MAX_SPACED_FILES: usize = 64;
    let spaced_files: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> = text.lines().filter_map(spaced_file).collect();
    let reader = Reader { spaced_files: spaced_files.into_iter().take(MAX_SPACED_FILES).collect() };
    let (mut out, mut owed_breaks) = (String::with_capacity(text.len()), 0);
    let mut lines = text.split('\n').peekable();
    while let Some(first) = lines.next() {
        // A call stack takes a line for each frame. Empty lines stand in for those, though not between two aliases.
        if split_alias(first).is_none() {
            out.extend(std::iter::repeat_n('\n', std::mem::take(&mut owed_breaks)));
        }
        let mut line = first.to_owned();
        while let Some(frame) = lines.next_if(|next| next.starts_with(" at ")) {
            line.push_str(frame);
            owed_breaks += 1;
        }
        out.extend([&reader.respell(&line), "\n"]);
    }
    out.extend(std::iter::repeat_n('\n', owed_breaks));
    out.pop();
    Some(out)
}

#[cfg(test)]
mod tests {
    use super::without_pretty_locations;

    #[test]
    fn every_kind_of_location_is_respelled() {
        let pretty = r#"#loc1 = "in put"
func.func @f(%arg0: i32 {x.y = "s"} "in put", %arg1: i32 [unknown]) attributes {a = #loc1, b = ["s", "t"], c = k.py:1:2} {
  x.say "hello k.py:1:2" "n"(k.py:3:4 to :9)
  %0:2 = x.two %arg0 : i32 <"why">[#loc1, <stdin>:1:2]
  x.for %i k.py:2:2 = 0 to 8 {
  x.deep #loc1
 at k.py:5:6
 at "g"
^bb1(%1: i32 C:\My Files\k.py:7:8):  // pred: ^bb0
k.py:1:1: warning: "odd"
} k.py:0:0
#loc2 = #loc1
 at #loc1
#loc3 = C:\My Files\k.py:7:8
"#;
        expect_test::expect![[r#"
            #loc1 = loc("in put")
            func.func @f(%arg0: i32 {x.y = "s"} loc("in put"), %arg1: i32 loc(unknown)) attributes {a = #loc1, b = ["s", "t"], c = loc("k.py":1:2)} {
              x.say "hello k.py:1:2" loc("n"("k.py":3:4 to :9))
              %0:2 = x.two %arg0 : i32 loc(fused<"why">[#loc1, "<stdin>":1:2])
              x.for %i loc("k.py":2:2) = 0 to 8 {
              x.deep loc(callsite(#loc1 at callsite("k.py":5:6 at "g")))


            ^bb1(%1: i32 loc("C:\\My Files\\k.py":7:8)):  // pred: ^bb0
            k.py:1:1: warning: "odd"
            } loc("k.py":0:0)
            #loc2 = loc(callsite(#loc1 at #loc1))
            #loc3 = loc("C:\\My Files\\k.py":7:8)

        "#]]
        .assert_eq(&without_pretty_locations(pretty).unwrap());
    }

    #[test]
    fn plain_mlir_is_left_alone() {
        let text =
            "#loc = \"a\"\n#loc1 = loc(\"my k.py\":1:2)\nx.y {\n  x.say \"hi\"\n} \"tail\"\nx.y {\n} loc(\"k\":1:2)\n";
        assert_eq!(without_pretty_locations(text), None);
    }
}
