//! `--verify-diagnostics`: matches diagnostics with comments such as `// expected-error @+1 {{words}}`.

use super::flags::Verified;
use crate::input::Lines;
use crate::ir::{Diagnostic, Severity};
use regex_lite::Regex;

const KINDS: [&str; 4] = ["error", "warning", "remark", "note"];

/// A comment, as it is written.
struct Comment<'a> {
    column: usize,
    kind: &'static str,
    is_regex: bool,
    designator: &'a str,
    wanted: &'a str,
}

struct Expectation<'a> {
    comment: Comment<'a>,
    /// From 1. `None` for `@unknown`.
    line: Option<i64>,
    regex: Option<Regex>,
    at: u32,
    is_met: bool,
}

impl Expectation<'_> {
    fn fits(&self, kind: &str, line: u32, message: &str) -> bool {
        self.comment.kind == kind
            && self.line.is_none_or(|wanted| wanted == i64::from(line))
            && self
                .regex
                .as_ref()
                .map_or_else(|| message.contains(self.comment.wanted), |regex| regex.is_match(message))
    }
}

/// An error for each comment that is miswritten or not met, and for each diagnostic that should have been expected.
pub fn unmet_expectations(text: &str, diagnostics: &[Diagnostic], verified: Verified) -> Vec<Diagnostic> {
    let lines = Lines::new(text);
    let (mut expectations, mut errors) = expectations(text);
    let messages = diagnostics.iter().flat_map(|diagnostic| {
        let note = diagnostic.note.iter().map(|note| ("note", note.at, &note.message));
        std::iter::once((word(diagnostic.severity), diagnostic.at, &diagnostic.message)).chain(note)
    });
    for (kind, at, message) in messages {
        // One comment may stand for several diagnostics, but one that is still unmet goes first.
        let fitting = expectations.iter_mut().filter(|wanted| wanted.fits(kind, lines.place(at).0, message));
        match fitting.min_by_key(|wanted| wanted.is_met) {
            Some(wanted) => wanted.is_met = true,
            None if verified == Verified::OnlyExpected => {}
            None => errors.push(Diagnostic::error(at, format!("unexpected {kind}: {message}"))),
        }
    }
    errors.extend(expectations.iter().filter(|wanted| !wanted.is_met).map(|Expectation { comment, at, .. }| {
        Diagnostic::error(*at, format!("expected {} \"{}\" was not produced", comment.kind, comment.wanted))
    }));
    errors
}

fn word(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Remark => "remark",
    }
}

fn expectations(text: &str) -> (Vec<Expectation<'_>>, Vec<Diagnostic>) {
    let lines: Vec<&str> = text.split('\n').collect();
    let is_code = |&index: &usize| comment_in(lines[index]).is_none();
    let (mut found, mut errors, mut line_start) = (Vec::new(), Vec::new(), 0);
    for (index, line) in lines.iter().enumerate() {
        if let Some(comment) = comment_in(line) {
            let at = (line_start + comment.column) as u32;
            let line = match comment.designator {
                "" => Ok(Some(index as i64)),
                "@unknown" => Ok(None),
                "@above" => Ok(Some((0..index).rev().find(is_code).map_or(-1, |index| index as i64))),
                "@below" => Ok(Some((index + 1..lines.len()).find(is_code).map_or(-1, |index| index as i64))),
                other => line_offset(other).map(|offset| Some(index as i64 + offset)),
            };
            let regex = if comment.is_regex { compile(comment.wanted).map(Some) } else { Ok(None) };
            match (line, regex) {
                (Ok(line), Ok(regex)) => {
                    found.push(Expectation { comment, line: line.map(|index| index + 1), regex, at, is_met: false });
                }
                (Err(cause), _) | (_, Err(cause)) => errors.push(Diagnostic::error(at, cause)),
            }
        }
        line_start += line.len() + 1;
    }
    (found, errors)
}

fn line_offset(designator: &str) -> Result<i64, String> {
    match designator[1..].parse::<i32>() {
        Ok(offset) if designator[1..].starts_with(['+', '-']) => Ok(offset.into()),
        _ => Err(format!("'{designator:.40}' is no designator; write @+N, @-N, @above, @below or @unknown")),
    }
}

fn comment_in(line: &str) -> Option<Comment<'_>> {
    line.match_indices("expected-").find_map(|(column, prefix)| {
        let rest = &line[column + prefix.len()..];
        let (kind, rest) = KINDS.into_iter().find_map(|kind| Some((kind, rest.strip_prefix(kind)?)))?;
        let (head, rest) = rest.split_once("{{")?;
        let designator = head.strip_prefix("-re").unwrap_or(head).trim();
        let comment =
            Comment { column, kind, is_regex: head.starts_with("-re"), designator, wanted: rest.rsplit_once("}}")?.0 };
        (designator.is_empty() || designator.starts_with('@')).then_some(comment)
    })
}

/// Plain text, in which each `{{…}}` is a regular expression.
fn compile(wanted: &str) -> Result<Regex, String> {
    let (mut pattern, mut rest) = ("(?s)".to_owned(), wanted);
    while let Some((plain, after)) = rest.split_once("{{") {
        let (regex, after) = after.split_once("}}").ok_or("found start of regex with no end '}}'")?;
        pattern += &format!("{}(?:{regex})", regex_lite::escape(plain));
        rest = after;
    }
    Regex::new(&(pattern + &regex_lite::escape(rest))).map_err(|error| format!("invalid regex: {error}"))
}
