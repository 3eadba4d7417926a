//! Diagnostics as a terminal shows them.

use super::lines::{Lines, printable, shortened};
use crate::ir::{Diagnostic, Severity};

/// How much of a source line is shown on each side of a diagnostic's place.
const CONTEXT_BYTES: usize = 100;
const MAX_MESSAGE_BYTES: usize = 1000;

/// `FILE:LINE:COL: error: cause`, the source line and a caret, with no line break at the end.
pub fn render(file: &str, text: &str, lines: &Lines, diagnostic: &Diagnostic) -> String {
    let severity = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Remark => "remark",
    };
    render_at(file, text, lines, diagnostic.at, severity, &diagnostic.message)
}

/// As `render`, for a message of any kind, such as a `note`.
pub fn render_at(file: &str, text: &str, lines: &Lines, at: u32, severity: &str, message: &str) -> String {
    let at = text.floor_char_boundary(at as usize);
    let (line, column) = lines.place(at as u32);
    let message = shortened(message, MAX_MESSAGE_BYTES);

    let before = &text[at + 1 - column as usize..at];
    let cut = before.ceil_char_boundary(before.len().saturating_sub(CONTEXT_BYTES));
    let before = format!("{}{}", if cut > 0 { "…" } else { "" }, printable(&before[cut..]));
    let after = &text[at..text.ceil_char_boundary(at + CONTEXT_BYTES + 1)];
    let after = shortened(after.lines().next().unwrap_or(""), CONTEXT_BYTES);
    let indent = " ".repeat(before.chars().count());
    format!("{file}:{line}:{column}: {severity}: {message}\n{before}{after}\n{indent}^")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(text: &str, at: u32) -> String {
        render("f", text, &Lines::new(text), &Diagnostic::error(at, "bad"))
    }

    #[test]
    fn the_caret_stands_under_the_place() {
        assert_eq!(rendered("a\n\té x\nb", 6), "f:2:5: error: bad\n é x\n   ^");
        assert_eq!(rendered("a\n", 99), "f:2:1: error: bad\n\n^");
    }

    #[test]
    fn a_long_line_is_cut_around_the_place() {
        let text = format!("{0}x{0}", "é".repeat(5000));
        let shown = format!("…{}x{}…", "é".repeat(50), "é".repeat(49));
        assert_eq!(rendered(&text, 10_000), format!("f:1:10001: error: bad\n{shown}\n{}^", " ".repeat(51)));
    }
}
