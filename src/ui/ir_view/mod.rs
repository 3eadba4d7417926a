//! The IR as text: the rows in sight, their toolbar, and the marks on the scrollbar.

mod cursor;
mod legend;
mod margins;
mod row;
mod search;
mod ticks;
mod toolbar;

use std::rc::Rc;

use yew::prelude::*;

use super::browser::dom;
use super::store::use_page;
use super::widgets::Scroller;
use crate::workspace::protocol::{DiffStyle, Panel, Row, Target};
use cursor::Cursor;
use legend::Legend;
pub use legend::TINT_COLOURS;
use margins::use_rendered_rows;
use row::RowView;
pub use row::{mark_name, syntax_class};
use ticks::Ticks;
use toolbar::Toolbar;

#[component]
pub fn IrPane() -> Html {
    let (store, state) = use_page();
    let cursor = use_mut_ref(|| None::<Cursor>);
    // Where the keys last put it.
    let followed = use_state_eq(|| None::<Cursor>);
    let spoken = use_state_eq(|| None);
    let on_point = use_callback(cursor.clone(), |place, cursor| *cursor.borrow_mut() = Some(place));
    use_effect_with((state.openings, state.screen.view.lesson_page), {
        let (cursor, followed) = (cursor.clone(), followed.setter());
        move |_| {
            cursor.take();
            followed.set(None);
        }
    });
    let onkeydown = {
        let (followed, spoken) = (followed.clone(), spoken.clone());
        store.callback(move |store, event| {
            let last = *cursor.borrow();
            if let Some(moved) = cursor::on_key(store, last, &event) {
                cursor.replace(Some(moved));
                followed.set(Some(moved));
                spoken.set(moved.spoken(&store.state().rows));
            }
        })
    };

    let rows = &state.rows;
    let wants_halves = state.screen.view.options.diff == DiffStyle::SideBySide;
    let halves = wants_halves && rows.items.iter().any(|row| row.before.is_some());
    let rendered = use_rendered_rows(&state, store.window());
    search::use_match_in_sight(&state);
    let view_row = |(index, row): (u32, &Rc<Row>)| {
        // Only the rows that show the hovered target render again.
        let hovered = state.hovered.filter(|target| mentions(row, *target));
        let cursor = followed.filter(|cursor| cursor.row == index && state.is_picking());
        html! { <RowView key={index} {index} row={row.clone()} {halves} {hovered} {cursor} on_point={&on_point} /> }
    };
    let frame = use_node_ref();
    use_effect_with((frame.clone(), halves.then(|| widest_line(&rows.items))), |(frame, widest)| {
        widest.inspect(|widest| dom::set_style(frame, "--widest", &format!("{widest}ch")));
    });
    let digits = format!("digits-{}", rows.total.max(100).ilog10() + 1);
    let options = &state.screen.view.options;
    let line_picked = (options.panel == Panel::Source && options.source.line.is_some()).then_some("line-picked");
    html! {
        <div class="ir-pane">
            <Toolbar />
            <Legend />
            <div ref={frame} class={classes!("ir-frame", digits, halves.then_some("halves"), line_picked)}>
                <Scroller class="ir" label="IR" total={rows.total} start={rendered.start} request={state.scroll}
                    follow={followed.map(|cursor| cursor.row)} {onkeydown} on_window={store.callback(|store, window| store.scrolled(window))}>
                    { (rows.start..).zip(&rows.items).filter(|(index, _)| rendered.contains(index)).map(view_row).collect::<Html>() }
                </Scroller>
                <Ticks ticks={state.screen.ticks.clone()} hovered={state.hover.ticks.clone()} total={rows.total} />
            </div>
            <p class="unseen" aria-live="polite">{ (*spoken).clone() }</p>
        </div>
    }
}

/// In characters. Side by side, it says how far both halves scroll.
fn widest_line(rows: &[Rc<Row>]) -> usize {
    let lines = rows.iter().flat_map(|row| row.before.iter().chain(&row.line));
    lines.map(|line| line.tokens.iter().map(|token| token.text.len()).sum()).max().unwrap_or(0)
}

fn mentions(row: &Row, target: Target) -> bool {
    row.before.iter().chain(&row.line).flat_map(|line| &line.tokens).any(|token| token.target == Some(target))
}
