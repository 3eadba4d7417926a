//! The errors and warnings of a text, placed by line and column.

use super::protocol::Problem;
use super::render::tone_of;
use crate::input::{Lines, shortened};
use crate::ir::Diagnostic;

pub const MAX_PROBLEMS: usize = 100;
/// The bytes of a source line that are shown on each side of a problem.
const EXCERPT_BYTES: usize = 100;

/// `start` is where the text that the diagnostics are about begins.
pub fn problems(text: &str, start: usize, diagnostics: &[Diagnostic]) -> Vec<Problem> {
    if diagnostics.is_empty() {
        return Vec::new();
    }
    let lines = Lines::new(text);
    let problems = diagnostics.iter().take(MAX_PROBLEMS).map(|diagnostic| {
        let at = text.floor_char_boundary(start + diagnostic.at as usize);
        let (line, column) = lines.place(at as u32);
        let before = &text[text.ceil_char_boundary(at - (column as usize - 1).min(EXCERPT_BYTES))..at];
        let after = text[at..text.ceil_char_boundary(at + EXCERPT_BYTES + 1)].lines().next().unwrap_or("");
        Problem {
            tone: tone_of(diagnostic.severity),
            line,
            column,
            message: shortened(&diagnostic.message, 1000),
            excerpt: shortened(before, usize::MAX) + &shortened(after, EXCERPT_BYTES),
            caret: before.chars().count() as u32,
        }
    });
    problems.collect()
}
