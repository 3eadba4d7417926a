//! The key to pins and tints.

use yew::prelude::*;

use crate::ui::store::use_page;
use crate::ui::widgets::Icon;
use crate::workspace::protocol::{Action, Target};

/// How many `.pin-N` and `.tint-N` rules the style sheet has. Numbers tell apart any more.
pub const PIN_COLOURS: u32 = 6;
pub const TINT_COLOURS: u32 = 6;

const MAX_TINTS_LISTED: usize = 24;

#[component]
pub fn Legend() -> Html {
    let (store, state) = use_page();
    let screen = &state.screen;
    let attribute = &screen.view.options.tint;
    if screen.pins.is_empty() && attribute.is_empty() {
        return Html::default();
    }
    let view_pin = |(index, (name, target)): (u32, (&String, &Target))| {
        html! {
            <span class={format!("chip pin-{}", index % PIN_COLOURS)}>
                <button type="button" onclick={store.on_click(Action::Reveal(*target))}><b>{ index + 1 }</b>{ name }</button>
                <button type="button" aria-label={format!("Unpin {name}")}
                    onclick={store.on_click(Action::TogglePin(*target))}>{ Icon::CLOSE.view() }</button>
            </span>
        }
    };
    let view_tint = |(index, value): (u32, &String)| {
        html! {
            <span class={format!("chip tint-{}", index % TINT_COLOURS)} title={value.clone()}>
                <span><b>{ index + 1 }</b>{ value }</span>
            </span>
        }
    };
    html! {
        <div class="legend">
            { (0..).zip(screen.pins.iter().zip(&screen.view.pins)).map(view_pin).collect::<Html>() }
            if !attribute.is_empty() {
                <span class="quiet">
                    { if screen.tints.is_empty() { "No op here has " } else { "Tinted by " } }<code>{ attribute }</code>
                </span>
                { (0..).zip(&screen.tints).take(MAX_TINTS_LISTED).map(view_tint).collect::<Html>() }
                if screen.tints.len() > MAX_TINTS_LISTED {
                    <span class="quiet">{ format!("and {} more", screen.tints.len() - MAX_TINTS_LISTED) }</span>
                }
            }
        </div>
    }
}
