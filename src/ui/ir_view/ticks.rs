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
                <svg viewBox="0 0 10 1000" preserveAspectRatio="none">{ view_ticks(ticks.iter().chain(hovered), total) }</svg>
            }
        </div>
    }
}

/// One path for each kind of tick: hundreds of elements would slow every step.
fn view_ticks<'a>(ticks: impl Iterator<Item = &'a Tick>, total: u32) -> Html {
    let mut paths: Vec<(TickKind, String)> = Vec::new();
    for tick in ticks {
        // Changes keep to the left and the selection to the right, so colour is not all that tells them apart.
        let (x, width) = match tick.kind {
            TickKind::Change(_) => (0, 4),
            TickKind::Mark(_) | TickKind::Pin(_) => (5, 5),
            TickKind::Match => (2, 6),
            TickKind::Error => (0, 10),
        };
        let shape = format!("M{x} {}h{width}v4h-{width}z", u64::from(tick.row) * 996 / u64::from(total.max(1)));
        match paths.iter_mut().find(|(kind, _)| *kind == tick.kind) {
            Some((_, path)) => path.push_str(&shape),
            None => paths.push((tick.kind, shape)),
        }
    }
    paths.into_iter().map(|(kind, d)| html! { <path class={class_of(kind)} {d} /> }).collect()
}

fn class_of(kind: TickKind) -> String {
    match kind {
        TickKind::Change(change) => format!("tick-{}", change_name(change)),
        TickKind::Mark(mark) => format!("tick-{}", mark_name(mark)),
        TickKind::Pin(pin) => format!("tick-pin pin-{}", pin % PIN_COLOURS),
        TickKind::Match => "tick-match".to_owned(),
        TickKind::Error => "tick-error".to_owned(),
    }
}
