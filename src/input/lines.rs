//! Byte offsets as lines and columns, and text cut to fit a message.

/// Where each line of a text starts.
pub struct Lines(Vec<u32>);

impl Lines {
    pub fn new(text: &str) -> Self {
        let breaks = || memchr::memchr_iter(b'\n', text.as_bytes());
        // A list that grew by doubling could take twice as much, and a text may be all line breaks.
        let mut starts = Vec::with_capacity(breaks().count() + 1);
        starts.push(0);
        starts.extend(breaks().map(|at| at as u32 + 1));
        Self(starts)
    }

    /// The line and the column, both from 1. Columns count bytes.
    pub fn place(&self, offset: u32) -> (u32, u32) {
        let line = self.0.partition_point(|&start| start <= offset);
        (line as u32, offset - self.0[line - 1] + 1)
    }
}

/// Cut to `limit` bytes, and safe to print.
pub fn shortened(text: &str, limit: usize) -> String {
    let head = printable(&text[..text.floor_char_boundary(limit)]);
    if text.len() > limit { head + "…" } else { head }
}

/// Control characters would move the caret, or command the terminal.
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}
