//! What the user has picked out of the IR: the selection with its history, the pins and the slice.

use super::protocol::{Direction, SliceView, Target};
use super::stored_view::LastSeen;

pub const MAX_PINS: usize = 8;
const MAX_PAST_SELECTIONS: usize = 200;

#[derive(Default)]
pub struct Selection {
    pub current: Option<Target>,
    /// The element or the iteration that grids are about. It stays, so that an element can be followed from op to op.
    pub point: Vec<u32>,
    /// In a log, the latest step visited that had the selection. A step that lacks it has no id for it.
    pub last_seen: Option<LastSeen>,
    /// A pin's colour is its index.
    pub pins: Vec<Target>,
    pub slice: Option<SliceView>,
    /// Earlier selections, and those that "back" has left.
    past: Vec<Target>,
    future: Vec<Target>,
}

impl Selection {
    pub fn new(current: Option<Target>, mut pins: Vec<Target>, slice: Option<SliceView>) -> Self {
        pins.truncate(MAX_PINS);
        Self { current, pins, slice, ..Self::default() }
    }

    pub fn select(&mut self, target: Option<Target>) {
        if target != self.current {
            self.past.extend(self.current);
            self.past.drain(..self.past.len().saturating_sub(MAX_PAST_SELECTIONS));
            self.future.clear();
        }
        self.replace(target);
    }

    /// Selects without adding to the history.
    pub fn replace(&mut self, target: Option<Target>) {
        if target != self.current {
            self.last_seen = None;
        }
        self.current = target;
    }

    pub fn can_retrace(&self, direction: Direction) -> bool {
        !if direction == Direction::Back { &self.past } else { &self.future }.is_empty()
    }

    /// Goes to an earlier selection, or forward again.
    pub fn retrace(&mut self, direction: Direction) {
        let (from, to) = match direction {
            Direction::Back => (&mut self.past, &mut self.future),
            Direction::Forward => (&mut self.future, &mut self.past),
        };
        if let Some(target) = from.pop() {
            to.extend(self.current);
            self.replace(Some(target));
        }
    }

    pub fn forget_history(&mut self) {
        self.past.clear();
        self.future.clear();
    }

    /// The selection, the slice's root and the pins, for a step to give new ids.
    pub fn targets(&self) -> Vec<Option<Target>> {
        [self.current, self.slice.map(|slice| slice.root)]
            .into_iter()
            .chain(self.pins.iter().copied().map(Some))
            .collect()
    }

    /// Takes back what `targets` gave.
    pub fn set_targets(&mut self, targets: &[Option<Target>]) {
        self.current = targets[0];
        self.slice = self.slice.zip(targets[1]).map(|(slice, root)| SliceView { root, ..slice });
        self.pins = targets[2..].iter().flatten().copied().collect();
    }
}
