//! Removes what a CI system, a test runner or a container puts before each line.
//!
//! Timestamps are known by their form. Any other prefix is learned from a log's own dump headers, which start
//! their lines: what stands before a header, and in the same shape before the lines below it, is a prefix.

use super::clean::map_lines;
use memchr::memmem;

/// Skips `shape`, in which `0` stands for any digit.
fn after_shape<'a>(text: &'a str, shape: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(shape.len())?;
    let fits = |(found, wanted): (u8, u8)| found == wanted || (wanted == b'0' && found.is_ascii_digit());
    head.bytes().zip(shape.bytes()).all(fits).then_some(rest)
}

/// Skips `2030-01-02T03:04:05.678Z `, `[03:04:05] ` and the forms between them.
fn after_timestamp(line: &str) -> Option<&str> {
    let bracketed = line.strip_prefix('[');
    let rest = bracketed.unwrap_or(line);
    let rest = after_shape(rest, "0000-00-00T").or_else(|| after_shape(rest, "0000-00-00 ")).unwrap_or(rest);
    let rest = after_shape(rest, "00:00:00")?.trim_start_matches(|c: char| c.is_ascii_digit() || ".,:+-Z".contains(c));
    let rest = if bracketed.is_some() { rest.strip_prefix(']')? } else { rest };
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix([' ', '\t']) }
}

/// After its timestamp GitLab names the stream, as `01O` or `01E`. A `+` then marks the rest of a line that it broke.
fn after_stream(rest: &str) -> Option<&str> {
    after_shape(rest, "00")?.strip_prefix(['O', 'E']).filter(|rest| rest.is_empty() || rest.starts_with([' ', '+']))
}

pub fn without_timestamps(text: &str) -> Option<String> {
    const SAMPLED_BYTES: usize = 1 << 20;
    let sample = || text[..text.floor_char_boundary(SAMPLED_BYTES)].lines().filter(|line| !line.is_empty()).take(100);
    if sample().filter_map(after_timestamp).count() * 2 <= sample().count() {
        return None;
    }
    Some(map_lines(text, |line, out| {
        let Some(rest) = after_timestamp(line) else { return out.push_str(line) };
        let Some(rest) = after_stream(rest) else { return out.push_str(rest) };
        match rest.strip_prefix('+') {
            // The line breaks go after the joined line, so that later lines keep their numbers.
            Some(tail) => out.insert_str(out.trim_end_matches('\n').len(), tail),
            None => out.push_str(rest.get(1..).unwrap_or("")),
        }
    }))
}

/// Skips a prefix like `model`, whose numbers may differ, and so may their padding.
fn after_prefix<'a>(mut line: &'a str, mut model: &str) -> Option<&'a str> {
    fn after_number(text: &str) -> Option<&str> {
        let digits = text.trim_start_matches(' ').strip_prefix(|c: char| c.is_ascii_digit())?;
        Some(digits.trim_start_matches(|c: char| c.is_ascii_digit()))
    }
    while let Some(first) = model.chars().next() {
        (line, model) = match after_number(model) {
            Some(rest) => (after_number(line)?, rest),
            // An empty line may have lost the blank that ends its prefix.
            None if line.is_empty() && model.trim().is_empty() => break,
            None => (line.strip_prefix(first)?, &model[first.len_utf8()..]),
        };
    }
    Some(line)
}

/// What stands before the dump header on this line. The first two are LLVM's own comment signs.
fn lead(line: &str) -> Option<&str> {
    let banners = ["; *** IR Dump ", "# *** IR Dump ", "// -----// ", "// *** IR Dump ", "*** IR Dump ", "IR after "];
    banners.iter().find_map(|banner| Some(&line[..line.find(banner)?]))
}

/// Each prefix, with the offset of the first header that has it. The jobs of one CI log differ in theirs.
fn learn_prefixes(text: &str) -> Vec<(usize, &str)> {
    const MAX_PREFIX_BYTES: usize = 400;
    let mut prefixes: Vec<(usize, &str)> = Vec::new();
    for at in memmem::find_iter(text.as_bytes(), "IR ") {
        let near = text.floor_char_boundary(at.saturating_sub(MAX_PREFIX_BYTES));
        let Some(start) = text[near..at].rfind('\n').map(|end| near + end + 1).or((near == 0).then_some(0)) else {
            continue;
        };
        let line = &text[start..text.ceil_char_boundary(at + "IR after ".len())];
        // A header that starts its line shows that the log needs nothing.
        if prefixes.is_empty() && line.starts_with("// -----// IR Dump ") {
            break;
        }
        // A comment only quotes a header, as a test's check lines do.
        let Some(model) = lead(line).filter(|lead| !lead.trim().is_empty() && !lead.trim().starts_with("//")) else {
            continue;
        };
        let is_known = prefixes.last().is_some_and(|&(_, last)| after_prefix(model, last) == Some(""));
        let below = || text[start..].lines().skip(1).take(2).filter_map(|line| after_prefix(line, model));
        if !is_known && below().count() == 2 {
            prefixes.push((start, model));
        }
    }
    prefixes
}

pub fn without_prefixes(text: &str) -> Option<String> {
    let prefixes = learn_prefixes(text);
    let (&(_, mut model), mut later) = prefixes.split_first()?;
    let mut start = 0;
    Some(map_lines(text, |line, out| {
        if let Some((&(_, next), rest)) = later.split_first().filter(|((from, _), _)| *from <= start) {
            (model, later) = (next, rest);
        }
        out.push_str(after_prefix(line, model).unwrap_or(line));
        start += line.len() + 1;
    }))
}

#[cfg(test)]
mod tests {
    use crate::input::clean::clean;

    const LOG: &str = "building\n// -----// IR Dump After A (a) //----- //\nmodule {\n  x.y\n\n}\n\n\
                       // -----// IR Dump After B (b) //----- //\nmodule {\n  x.z\n}\n";

    fn prefixed(prefix: impl Fn(usize) -> String) -> String {
        LOG.lines().enumerate().map(|(n, line)| format!("{}{line}", prefix(n)).trim_end().to_owned() + "\n").collect()
    }

    #[test]
    fn any_prefix_comes_off_a_log() {
        let prefixes: [fn(usize) -> String; 9] = [
            |n| format!("2030-01-02T03:04:05.{n:06}Z 01{} ", ["O", "E"][n % 2]),
            |n| format!("linux ({})\tRun tests\t2030-01-02T03:04:{n:02}.1234567Z ", ["gcc", "clang"][n / 7]),
            |n| format!("#12 {}.5 ", n * 3),
            |n| format!("{:6}\t", n + 1),
            |n| format!("[03:04:{n:02}] 14: "),
            |_| "compiler-1  | ".into(),
            |_| "# | ".into(),
            |_| "[rank0]:".into(),
            |_| "> ".into(),
        ];
        for prefix in prefixes {
            assert_eq!(clean(prefixed(prefix)), LOG, "{}", prefix(0));
        }
    }

    #[test]
    fn a_line_that_gitlab_broke_is_joined() {
        let stamped =
            ["01E x.", "01E+y", "01E+ %0", "01O z"].map(|line| format!("2030-01-02T03:04:05.000001Z {line}\n"));
        assert_eq!(clean(stamped.concat()), "x.y %0\n\n\nz\n");
    }

    #[test]
    fn what_only_looks_like_a_prefix_stays() {
        for text in [
            "// CHECK: // -----// IR Dump After A (a) //----- //\n// CHECK: a\n// CHECK: b\n",
            "50%// -----// IR Dump After A (a) //----- //\nmodule {\n}\n",
            "; *** IR Dump After A on f ***\n; Function Attrs: nounwind\n; more\n",
        ] {
            assert_eq!(clean(text.into()), text);
        }
    }
}
