//! Where a search matches. Only rows and counts are kept; a match's columns are found again when its row is drawn.

use super::Pattern;
use crate::ir::{Attr, Location, Part};
use crate::workspace::scene::{Element, Scene, Side};
use crate::workspace::slice::Sliced;
use rustc_hash::FxHashSet;

struct MatchedRow {
    row: u32,
    is_old: bool,
    /// The matches on this row and on all before it.
    count_so_far: u32,
}

#[derive(Clone, Copy)]
pub struct Match {
    pub row: u32,
    pub is_old: bool,
    /// Which of the row's matches it is.
    pub nth: usize,
}

pub struct Matches {
    pub pattern: Pattern,
    /// In the order of the diff.
    rows: Vec<MatchedRow>,
    /// No op's text matches, so these are the ops whose locations do.
    pub are_in_locations: bool,
}

impl Matches {
    /// The rows that a fold hides count, as a jump opens it. Those outside the slice do not.
    pub fn in_scene(scene: &Scene, text: &str, sliced: Option<&Sliced>, shows_old_rows: bool) -> Self {
        let pattern = Pattern::new(text);
        if pattern.is_empty() {
            return Self { pattern, rows: Vec::new(), are_in_locations: false };
        }
        let (new_rows, are_in_locations) = matched_rows(&scene.after, &pattern);
        let is_shown = |&(row, _): &(u32, u32)| !sliced.is_some_and(|sliced| sliced.hides(row));
        let mut found: Vec<_> = new_rows.into_iter().filter(is_shown).map(|(row, count)| (row, false, count)).collect();
        if shows_old_rows && sliced.is_none() {
            let old = scene.old_lens().side;
            let changed = scene.alignment.stretches.iter().filter(|stretch| stretch.old.is_some());
            found.extend(changed.flat_map(|stretch| stretch.before.clone()).filter_map(|row| {
                let (element, line) = old.rows.at(row)?;
                let count = pattern.count_in(old.excerpt(element).line(line).text());
                (count > 0).then_some((row, true, count))
            }));
            found.sort_by_cached_key(|&(row, is_old, _)| (scene.alignment.rank(row, is_old).0, !is_old, row));
        }
        let mut count_so_far = 0;
        let rows = found.into_iter().map(|(row, is_old, count)| {
            count_so_far += count;
            MatchedRow { row, is_old, count_so_far }
        });
        Self { rows: rows.collect(), pattern, are_in_locations }
    }

    pub fn count_in_side(side: &Side, pattern: &Pattern) -> u32 {
        matched_rows(side, pattern).0.iter().map(|(_, count)| count).sum()
    }

    pub fn len(&self) -> u32 {
        self.count_in_first(self.rows.len())
    }

    fn count_in_first(&self, row_count: usize) -> u32 {
        self.rows[..row_count].last().map_or(0, |last| last.count_so_far)
    }

    /// The matches before the first row for which the condition fails.
    pub fn count_while(&self, holds: impl Fn(u32, bool) -> bool) -> u32 {
        self.count_in_first(self.rows.partition_point(|matched| holds(matched.row, matched.is_old)))
    }

    pub fn get(&self, index: u32) -> Match {
        let position = self.rows.partition_point(|matched| matched.count_so_far <= index);
        let MatchedRow { row, is_old, .. } = self.rows[position];
        Match { row, is_old, nth: (index - self.count_in_first(position)) as usize }
    }

    /// At most about `most` of the rows, evenly spread, each with whether it is the old side's.
    pub fn some_rows(&self, most: usize) -> impl Iterator<Item = (u32, bool)> {
        self.rows.iter().step_by(self.rows.len() / most + 1).map(|matched| (matched.row, matched.is_old))
    }
}

/// Each row with its number of matches, and whether they lie in locations.
///
/// The text shows a location by its alias at most. Nearly any letter occurs in one, so locations are searched only
/// if no op's own text matches.
fn matched_rows(side: &Side, pattern: &Pattern) -> (Vec<(u32, u32)>, bool) {
    let (mut matched, mut start) = (Vec::new(), 0);
    for element in side.all_elements() {
        let height = side.rows.height(element);
        if height > 0 {
            let excerpt = side.excerpt(element);
            let counts = (start..start + height).zip(excerpt.text().split('\n').map(|line| pattern.count_in(line)));
            matched.extend(counts.filter(|&(_, count)| count > 0));
        }
        start += height;
    }
    let first_op_row = side.row_of(Element::Op(side.ir.root())).unwrap_or(0);
    if matched.last().is_some_and(|&(row, _)| row >= first_op_row) {
        return (matched, false);
    }
    let located = rows_by_location(side, pattern);
    if located.is_empty() { (matched, false) } else { (located, true) }
}

fn rows_by_location(side: &Side, pattern: &Pattern) -> Vec<(u32, u32)> {
    let ir = &side.ir;
    let named = ir.preamble().aliases.iter().filter(|(name, _)| pattern.count_in(&name.to_string()) > 0);
    let mut locations = LocationSearch {
        pattern,
        matching: named.filter_map(|&(_, part)| if let Part::Attr(attr) = part { Some(attr) } else { None }).collect(),
        seen: FxHashSet::default(),
    };
    let ops = ir.walk(ir.root()).filter(|&op| ir.location(op).is_some_and(|location| locations.matches(location)));
    let mut rows: Vec<_> = ops.filter_map(|op| Some((side.row_of(Element::Op(op))?, 1))).collect();
    rows.sort_unstable();
    rows.dedup();
    rows
}

/// Locations share their parts, and printed in full they can be exponentially long. So each part is looked at once.
struct LocationSearch<'a> {
    pattern: &'a Pattern,
    matching: FxHashSet<Attr>,
    seen: FxHashSet<Attr>,
}

impl LocationSearch<'_> {
    fn matches(&mut self, outermost: Attr) -> bool {
        // A part comes up twice: to push its own parts, and to be judged after them.
        let mut stack = vec![(outermost, false)];
        while let Some((attr, has_judged_parts)) = stack.pop() {
            let parts = || attr.as_location().map(Location::parts).unwrap_or_default();
            if has_judged_parts {
                let own_text = match attr.as_location() {
                    Some(Location::Name { name, .. }) => name.to_string(),
                    Some(Location::CallSite { .. } | Location::Fused { .. }) => String::new(),
                    _ => attr.to_string(),
                };
                if parts().iter().any(|part| self.matching.contains(part)) || self.pattern.count_in(&own_text) > 0 {
                    self.matching.insert(attr);
                }
            } else if self.seen.insert(attr) {
                stack.push((attr, true));
                stack.extend(parts().into_iter().filter(|part| part.as_location().is_some()).map(|part| (part, false)));
            }
        }
        self.matching.contains(&outermost)
    }
}
