//! The text that is searched for.

use crate::workspace::scene::Excerpt;
use std::borrow::Cow;
use std::ops::Range;

/// The middle of a model's weights is not searched.
const MAX_SEARCHED_BYTES: usize = 1 << 16;
const MAX_MATCHES_IN_PART: usize = 100;

pub struct Pattern {
    text: String,
    is_exact: bool,
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), is_exact: text.bytes().any(|byte| byte.is_ascii_uppercase()) }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    fn offsets_in(&self, line: &str) -> Vec<usize> {
        let head = line.floor_char_boundary(MAX_SEARCHED_BYTES);
        let tail = line.ceil_char_boundary(line.len().saturating_sub(MAX_SEARCHED_BYTES));
        let parts = if tail <= head { [0..line.len(), 0..0] } else { [0..head, tail..line.len()] };
        let mut offsets = Vec::new();
        for part in parts.into_iter().filter(|part| !part.is_empty() && !self.is_empty()) {
            let text = &line[part.clone()];
            let text = if self.is_exact { Cow::Borrowed(text) } else { Cow::Owned(text.to_ascii_lowercase()) };
            offsets.extend(text.match_indices(&self.text).take(MAX_MATCHES_IN_PART).map(|(at, _)| part.start + at));
        }
        offsets
    }

    pub fn count_in(&self, text: &str) -> u32 {
        text.split('\n').map(|line| self.offsets_in(line).len() as u32).sum()
    }

    /// The matches on one line, as ranges of the excerpt's source.
    pub fn ranges_in(&self, line: &Excerpt) -> Vec<Range<usize>> {
        let starts = self.offsets_in(line.text()).into_iter().map(|at| line.range.start + at);
        starts.map(|start| start..start + self.text.len()).collect()
    }
}
