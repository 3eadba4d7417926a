//! Marks beside the scrollbar, for what is out of sight.

use yew::prelude::*;

use super::legend::PIN_COLOURS;
use super::row::{change_name, mark_name};
use crate::ui::store::use_store;
use crate::workspace::protocol::{Tick, TickKind};

#[derive(Properties, PartialEq)]
pub struct TicksProps {
    pub ticks: Vec<Tick>,
    pub hovered: Vec<Tick>,
    pub total: u32,
}

#[component]
pub fn Ticks(TicksProps { ticks, hovered, total }: &TicksProps) -> Html {
    let store = use_store();
    let view = |tick: &Tick| {
        // Changes keep to the left and the selection to the right, so colour is not all that tells them apart.
        let (class, x, width) = match tick.kind {
            TickKind::Change(change) => (format!("tick-{}", change_name(change)), "0", "4"),
            TickKind::Mark(mark) => (format!("tick-{}", mark_name(mark)), "5", "5"),
            TickKind::Pin(pin) => (format!("tick-pin pin-{}", pin % PIN_COLOURS), "5", "5"),
            TickKind::Match => ("tick-match".to_owned(), "2", "6"),
            TickKind::Error => ("tick-error".to_owned(), "0", "10"),
        };
        let permille = u64::from(tick.row) * 1000 / u64::from(*total).max(1);
        let y = format!("{}.{}%", permille / 10, permille % 10);
        html! { <rect {class} {x} {y} {width} height="3" /> }
    };
    let total = *total;
    let onclick = store.callback(move |store, event: MouseEvent| {
        let height = event.target_unchecked_into::<web_sys::Element>().client_height().max(1);
        let row = (f64::from(event.offset_y()) / f64::from(height) * f64::from(total)) as u32;
        store.update(|state| state.scroll_to(row.saturating_sub(store.window().count / 2)));
    });
    // Where all rows are in sight, ticks would only fail to line up with them.
    let all_in_sight = total <= store.window().count;
    html! {
        <div class="ticks" aria-hidden="true" {onclick}>
            if !all_in_sight {
                <svg>{ ticks.iter().chain(hovered).map(view).collect::<Html>() }</svg>
            }
        </div>
    }
}
