//! A grid of a tensor's elements, and the sliders that move through it.

use yew::prelude::*;

use crate::ui::browser::dom;
use crate::ui::ir_view::{TINT_COLOURS, mark_name};
use crate::ui::store::Store;
use crate::workspace::protocol::{Action, Axis, Grid, GridCell};

/// In the picture's own units.
const CELL_WIDTH: usize = 20;
const MARGIN_LEFT: usize = 24;
const MARGIN_TOP: usize = 12;

/// The cells are no tab stops: the sliders reach each by keyboard, and a sentence says what is there.
pub fn view_grid(store: &Store, grid: &Grid) -> Html {
    let has = |part: fn(&GridCell) -> &String| grid.cells.iter().any(|cell| !part(cell).is_empty());
    let (width, height) = match (has(|cell| &cell.text), has(|cell| &cell.note)) {
        (false, _) => (CELL_WIDTH * 3 / 4, CELL_WIDTH * 3 / 4),
        (_, false) => (CELL_WIDTH, CELL_WIDTH * 3 / 4),
        _ => (CELL_WIDTH, CELL_WIDTH),
    };
    let columns = grid.columns.len().max(1);
    let text = |class: &'static str, x: usize, y: usize, text: String| {
        html! { <text {class} x={x.to_string()} y={y.to_string()}>{ text }</text> }
    };
    let cell = |(index, cell): (usize, &GridCell)| {
        let (x, y) = (MARGIN_LEFT + index % columns * width, MARGIN_TOP + index / columns * height);
        let tint = cell.tint.map(|tint| format!("tint-{}", tint % TINT_COLOURS));
        html! {
            <g class={classes!("cell", tint, cell.is_shaded.then_some("shaded"))} data-mark={cell.mark.map(mark_name)}
                onclick={store.on_click(Action::SetPoint(cell.point.clone()))}>
                <rect x={x.to_string()} y={y.to_string()} width={(width - 1).to_string()} height={(height - 1).to_string()} />
                { text("cell-text", x + width / 2, y + 10, cell.text.clone()) }
                { text("cell-note", x + width / 2, y + 17, cell.note.clone()) }
            </g>
        }
    };
    let column = |(index, label): (usize, &u32)| {
        text("cell-index", MARGIN_LEFT + index * width + width / 2, MARGIN_TOP - 4, label.to_string())
    };
    let row = |(index, label): (usize, &u32)| {
        text("cell-index", MARGIN_LEFT / 2, MARGIN_TOP + index * height + height / 2 + 2, label.to_string())
    };
    let size = (MARGIN_LEFT + columns * width, MARGIN_TOP + grid.rows.len() * height);
    html! {
        <figure class="grid">
            <figcaption>{ &grid.caption }</figcaption>
            <svg role="img" aria-label={grid.caption.clone()} width={(size.0 * 5 / 4).to_string()}
                viewBox={format!("0 0 {} {}", size.0, size.1)}>
                { grid.columns.iter().enumerate().map(column).chain(grid.rows.iter().enumerate().map(row)).collect::<Html>() }
                { grid.cells.iter().enumerate().map(cell).collect::<Html>() }
            </svg>
        </figure>
    }
}

pub fn view_point(store: &Store, axes: &[Axis]) -> Html {
    let slider = |(index, axis): (usize, &Axis)| {
        let point: Vec<u32> = axes.iter().map(|axis| axis.value).collect();
        let oninput = store.callback(move |store, event: InputEvent| {
            let mut point = point.clone();
            point[index] = dom::input_value(&event).parse().unwrap_or(0);
            store.act(Action::SetPoint(point));
        });
        html! {
            <label class="axis">
                <code>{ &axis.name }</code>
                <input type="range" aria-label={axis.name.clone()} max={axis.size.saturating_sub(1).to_string()}
                    value={axis.value.to_string()} {oninput} />
                <code>{ axis.value.to_string() }</code>
            </label>
        }
    };
    html! { <div class="axes">{ axes.iter().enumerate().map(slider).collect::<Html>() }</div> }
}
