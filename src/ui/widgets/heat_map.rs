//! A tensor as a grid of shaded cells.

use yew::prelude::*;

use crate::workspace::protocol::HeatMap;

/// Without a label it is hidden from screen readers, as the words beside it say the same.
pub fn view_heat_map(HeatMap { columns, rows, shades }: &HeatMap, label: Option<&String>) -> Html {
    let view_shade = |(class, path): &(String, String)| html! { <path class={class.clone()} d={path.clone()} /> };
    html! {
        <svg class="heat-map" viewBox={format!("0 0 {columns} {rows}")} preserveAspectRatio="none" role="img"
            data-rows={rows.min(&6).to_string()} aria-label={label.cloned()} aria-hidden={label.is_none().then_some("true")}>
            { shades.iter().map(view_shade).collect::<Html>() }
        </svg>
    }
}
