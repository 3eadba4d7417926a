//! Which rows are in sight, and how they are shown.

use super::protocol::{Fold, Target, ViewOptions, Window};
use crate::syntax::PrintOptions;

const MAX_HEIGHT: u32 = 10_000;

#[derive(Default)]
pub struct Viewport {
    /// The first row in sight, and how many there are.
    pub top: u32,
    pub height: u32,
    /// Those that the user has switched from their default.
    pub folds: Vec<Fold>,
    pub options: ViewOptions,
    /// Keeps its context when unchanged stretches fold. It is the selection on arrival, so that a click moves no row.
    pub kept_in_sight: Option<Target>,
    /// The row that the latest jump went to.
    pub last_jump: Option<u32>,
}

impl Viewport {
    pub fn window(&self) -> Window {
        Window { start: self.top, count: self.height }
    }

    pub fn set_window(&mut self, window: Window, row_count: u32) {
        (self.top, self.height) = (window.start.min(row_count), window.count.min(MAX_HEIGHT));
    }

    /// Puts the row a third of the way down, unless it is well in sight.
    pub fn scroll_to(&mut self, row: u32) {
        let in_sight = self.top + u32::from(self.top > 0)..self.top.saturating_add(self.height).saturating_sub(2);
        if !in_sight.contains(&row) {
            self.top = row.saturating_sub(self.height / 3);
        }
    }

    pub fn toggle(&mut self, fold: Fold) {
        match self.folds.iter().position(|&toggled| toggled == fold) {
            Some(index) => drop(self.folds.remove(index)),
            None => self.folds.push(fold),
        }
    }
}

pub fn print_options(options: &ViewOptions) -> PrintOptions {
    PrintOptions { generic: options.generic, locations: options.locations, keep_names: true }
}
