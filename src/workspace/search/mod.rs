//! Finds text in the rows of the scene, or in every step. A search in lower case ignores case.

mod all_steps;
mod matches;
mod pattern;

pub use matches::Matches;
pub use pattern::Pattern;

use super::Session;
use super::frame::Frame;
use super::protocol::{Direction, Target, grouped};
use super::render::target_at;
use matches::Match;
use std::rc::{Rc, Weak};

#[derive(Default)]
pub struct Search {
    pub text: String,
    /// The match that was last jumped to, as an index into the matches of that moment.
    current: Option<(Weak<Matches>, u32)>,
    /// What that match selected. The next one takes its place, so that typing does not fill the history.
    selected: Option<Target>,
    /// How many matches each step has, once the user has asked.
    in_steps: Option<Vec<u32>>,
}

impl Search {
    pub fn new(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn set_text(&mut self, text: String) {
        *self = Self { selected: self.selected, ..Self::new(text) };
    }
}

impl Frame<'_> {
    fn current_match_index(&self) -> Option<u32> {
        let (matches, index) = self.search.current.as_ref()?;
        (matches.as_ptr() == Rc::as_ptr(&self.matches)).then_some(*index)
    }

    pub(super) fn current_match(&self) -> Option<Match> {
        Some(self.matches.get(self.current_match_index()?))
    }

    /// Such as "3 of 17".
    pub(super) fn search_status(&self) -> String {
        let count = grouped(self.matches.len() as usize);
        let place = if self.matches.are_in_locations { " in locations" } else { "" };
        match self.current_match_index() {
            _ if self.search.text.is_empty() => String::new(),
            _ if self.matches.len() == 0 => "No match".into(),
            Some(index) => format!("{} of {count}{place}", grouped(index as usize + 1)),
            None => format!("{count} found{place}"),
        }
    }
}

impl Session {
    /// Selects the next or previous match, and reveals it. Gives its row in view.
    pub(super) fn go_to_match(&mut self, direction: Direction) -> Option<u32> {
        let frame = self.frame();
        let (matches, count) = (&frame.matches, frame.matches.len());
        let is_above = |row, is_old| frame.layout.index_of(row, is_old) < self.viewport.top;
        let index = match (frame.current_match_index(), direction) {
            _ if count == 0 => return None,
            (Some(current), Direction::Forward) => current + 1,
            (Some(current), Direction::Back) => current + count - 1,
            (None, Direction::Forward) => matches.count_while(is_above),
            (None, Direction::Back) => matches.count_while(is_above) + count - 1,
        } % count;
        let found = matches.get(index);
        let lens = if found.is_old { frame.scene.old_lens() } else { frame.scene.lens() };
        let target =
            target_at(lens, found.row, |excerpt| matches.pattern.ranges_in(excerpt).into_iter().nth(found.nth));
        self.search.current = Some((Rc::downgrade(matches), index));
        // While a lesson asks, selecting would give the answer away.
        if !self.is_asking() {
            match std::mem::replace(&mut self.search.selected, target) {
                earlier @ Some(_) if earlier == self.selection.current => self.selection.replace(target),
                _ => self.selection.select(target),
            }
        }
        self.reveal_row(found.row, found.is_old)
    }
}
