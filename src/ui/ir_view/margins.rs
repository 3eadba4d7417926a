//! Puts off the rows beyond the edges of the view. They are over half of all, and would make one long task.

use std::ops::Range;

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use crate::ui::store::State;
use crate::workspace::protocol::Window;

/// A shorter text is quick to render, and is often shown whole.
const MANY_ROWS: u32 = 500;
/// In a larger document, few rows mean that unchanged ones are hidden.
const MANY_BYTES: u32 = 1 << 20;
const DELAY_MS: u32 = 120;

/// The rows to render: after a step or a jump, at first only those in sight.
#[hook]
pub fn use_rendered_rows(state: &State, sight: Window) -> Range<u32> {
    let rows = &state.rows;
    let held = rows.start..rows.start + rows.items.len() as u32;
    let last = use_mut_ref(|| (0u32, 0u32));
    let (start, jumps) = &mut *last.borrow_mut();
    *jumps += u32::from(start.abs_diff(held.start) > sight.count);
    *start = held.start;

    let scene = (state.openings, state.screen.view.position, *jumps);
    let completed = use_state_eq(|| None);
    let complete = completed.setter();
    use_effect_with(scene, move |&scene| {
        let timer = Timeout::new(DELAY_MS, move || complete.set(Some(scene)));
        move || drop(timer)
    });
    let in_sight = held.start.max(sight.start.saturating_sub(1))..held.end.min(sight.start + sight.count + 2);
    let is_short = rows.total < MANY_ROWS && state.screen.document.bytes < MANY_BYTES;
    if is_short || *completed == Some(scene) || in_sight.is_empty() { held } else { in_sight }
}
