//! `--verify-diagnostics`: matches diagnostics with comments such as `// expected-error @+1 {{words}}`.

use crate::input::Lines;
use crate::ir::{Diagnostic, Severity};

struct Expectation<'a> {
    severity: Severity,
    /// `None` for `@unknown`.
    line: Option<i64>,
    /// Pieces of text that must come in this order.
    pieces: Vec<&'a str>,
    at: u32,
}

/// An error for each diagnostic that was not expected, and for each expectation that was not met.
pub fn unmet_expectations(text: &str, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let lines = Lines::new(text);
    let mut expectations = expectations(text);
    let mut errors = Vec::new();
    for diagnostic in diagnostics {
        let line = i64::from(lines.place(diagnostic.at).0);
        let is_met = |wanted: &Expectation| {
            let mut pieces = wanted.pieces.iter();
            wanted.severity == diagnostic.severity
                && wanted.line.is_none_or(|wanted| wanted == line)
                && pieces.try_fold(diagnostic.message.as_str(), |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
        };
        match expectations.iter().position(is_met) {
            Some(met) => drop(expectations.remove(met)),
            None => {
                let message = format!("unexpected {}: {}", word(diagnostic.severity), diagnostic.message);
                errors.push(Diagnostic::error(diagnostic.at, message));
            }
        }
    }
    errors.extend(expectations.iter().map(|unmet| {
        Diagnostic::error(
            unmet.at,
            format!("expected {} \"{}\" was not produced", word(unmet.severity), unmet.pieces.join("…")),
        )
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

/// opscope attaches no notes to its diagnostics, so `expected-note` is passed over.
fn expectations(text: &str) -> Vec<Expectation<'_>> {
    let lines: Vec<&str> = text.split('\n').collect();
    let is_code = |&index: &usize| !lines[index].contains("expected-");
    let (mut found, mut line_start) = (Vec::new(), 0);
    for (index, line) in lines.iter().enumerate() {
        if let Some((column, severity, designator, pieces)) = expectation_in(line) {
            let line = match designator {
                "" => Some(index as i64),
                "@above" => (0..index).rev().find(is_code).map(|index| index as i64),
                "@below" => (index + 1..lines.len()).find(is_code).map(|index| index as i64),
                offset => offset[1..].parse::<i32>().ok().map(|offset| index as i64 + i64::from(offset)),
            };
            found.push(Expectation {
                severity,
                line: line.map(|index| index + 1),
                pieces,
                at: (line_start + column) as u32,
            });
        }
        line_start += line.len() + 1;
    }
    found
}

/// With `-re`, each inner `{{...}}` stands for any text.
fn expectation_in(line: &str) -> Option<(usize, Severity, &str, Vec<&str>)> {
    let (before, rest) = line.split_once("expected-")?;
    let mut severities = [Severity::Error, Severity::Warning, Severity::Remark].into_iter();
    let (severity, rest) = severities.find_map(|severity| Some((severity, rest.strip_prefix(word(severity))?)))?;
    let (head, rest) = rest.split_once("{{")?;
    let wanted = rest.rsplit_once("}}")?.0;
    let (designator, pieces) = match head.strip_prefix("-re") {
        Some(head) => {
            (head, wanted.split("{{").map(|piece| piece.split_once("}}").map_or(piece, |split| split.1)).collect())
        }
        None => (head, vec![wanted]),
    };
    let designator = designator.trim();
    (designator.is_empty() || designator.starts_with('@')).then_some((before.len(), severity, designator, pieces))
}
