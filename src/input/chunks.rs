//! Splits a test file at its `// -----` lines.

use std::ops::Range;

const MARKER: &str = "// -----";

/// The stretches of text between marker lines. There is always at least one.
pub fn chunks(text: &str) -> Vec<Range<usize>> {
    let mut chunks = Vec::new();
    let mut start = 0;
    for at in memchr::memmem::find_iter(text.as_bytes(), MARKER) {
        let before = text[..at].trim_end_matches([' ', '\t']);
        let after = text[at + MARKER.len()..].trim_start_matches([' ', '\t', '\r']);
        if (before.is_empty() || before.ends_with('\n')) && (after.is_empty() || after.starts_with('\n')) {
            chunks.push(start..before.len());
            start = text.len() - after.len().saturating_sub(1);
        }
    }
    chunks.push(start..text.len());
    chunks
}

#[cfg(test)]
mod tests {
    fn split(text: &str) -> Vec<&str> {
        super::chunks(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn splits_only_at_whole_marker_lines() {
        assert_eq!(split(""), [""]);
        assert_eq!(split("a\n// -----\nb\n  // ----- \n// -----"), ["a\n", "b\n", "", ""]);
        for whole in ["a // -----\nb", "// ------\nb", "// -----// IR Dump After CSE //----- //\nb"] {
            assert_eq!(split(whole), [whole]);
        }
    }
}
