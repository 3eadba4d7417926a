//! Puts off the rows beyond the edges of the view. They are over half of all, and would make one long task.

use std::ops::Range;

use yew::prelude::*;

use crate::ui::store::State;
use crate::ui::widgets::use_after_delay;
use crate::workspace::protocol::Window;

/// A shorter text is quick to render, and is often shown whole.
const MANY_ROWS: u32 = 500;

/// The rows to render: after a step or a jump, at first only those in sight.
#[hook]
pub fn use_rendered_rows(state: &State, sight: Window) -> Range<u32> {
    let rows = &state.rows;
    let held = rows.start..rows.start + rows.items.len() as u32;
    let last = use_mut_ref(|| (0u32, 0u32));
    let (start, jumps) = &mut *last.borrow_mut();
    *jumps += u32::from(start.abs_diff(held.start) > sight.count);
    *start = held.start;

    let is_complete = use_after_delay((state.openings, state.screen.view.position, *jumps));
    let in_sight = held.start.max(sight.start.saturating_sub(1))..held.end.min(sight.start + sight.count + 2);
    let is_short = rows.total < MANY_ROWS && !state.is_large();
    if is_short || is_complete || in_sight.is_empty() { held } else { in_sight }
}
