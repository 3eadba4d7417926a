//! Finds text in the printed module. A search in lower case ignores case.

use super::scene::{Excerpt, Side};
use std::ops::Range;

/// The middle of a model's weights is not searched.
const MAX_SEARCHED_BYTES: usize = 1 << 16;

#[derive(Default)]
pub struct Search {
    text: String,
    /// The rows of the new side that match, in order.
    pub rows: Vec<u32>,
    /// The match that was last jumped to.
    pub current: Option<usize>,
}

impl Search {
    pub fn new(side: &Side, text: &str) -> Self {
        let mut search = Self { text: text.to_owned(), ..Self::default() };
        let mut row = 0;
        for element in if text.is_empty() { Vec::new() } else { side.all_elements() } {
            let height = side.rows.height(element);
            if height > 0 {
                let excerpt = side.excerpt(element);
                let lines = (row..row + height).zip(excerpt.text().split('\n'));
                let rows: Vec<u32> =
                    lines.filter(|(_, line)| !search.offsets_in(line).is_empty()).map(|(row, _)| row).collect();
                search.rows.extend(rows);
            }
            row += height;
        }
        search
    }

    fn offsets_in(&self, line: &str) -> Vec<usize> {
        let head = line.floor_char_boundary(MAX_SEARCHED_BYTES);
        let tail = line.ceil_char_boundary(line.len().saturating_sub(MAX_SEARCHED_BYTES)).max(head);
        let is_exact = self.text.bytes().any(|byte| byte.is_ascii_uppercase());
        let mut offsets = Vec::new();
        for part in [0..head, tail..line.len()].into_iter().filter(|part| !part.is_empty() && !self.text.is_empty()) {
            let text = if is_exact { line[part.clone()].to_owned() } else { line[part.clone()].to_ascii_lowercase() };
            offsets.extend(text.match_indices(&self.text).take(100).map(|(at, _)| part.start + at));
        }
        offsets
    }

    /// The matches, as ranges of the excerpt's source.
    pub fn ranges_in(&self, excerpt: &Excerpt) -> Vec<Range<usize>> {
        let starts = self.offsets_in(excerpt.text()).into_iter().map(|at| excerpt.range.start + at);
        starts.map(|start| start..start + self.text.len()).collect()
    }

    /// Such as "3 of 17".
    pub fn status(&self) -> String {
        match (self.rows.len(), self.current) {
            _ if self.text.is_empty() => String::new(),
            (0, _) => "No match".into(),
            (count, Some(current)) => format!("{} of {count}", current + 1),
            (count, None) => format!("{count} found"),
        }
    }
}
