//! The list of keyboard shortcuts.

use yew::prelude::*;

use crate::ui::keys::SHORTCUTS;
use crate::ui::widgets::Modal;

const IN_THE_IR: [(&str, &str); 5] = [
    ("↑ ↓", "Select the op above or below"),
    ("← →", "Select along the line"),
    ("Enter", "Fold or unfold"),
    ("Alt Click", "Pin a value"),
    ("Shift Click", "On a step: compare with it"),
];

#[component]
pub fn KeysDialog() -> Html {
    let groups = SHORTCUTS.iter().map(|(title, group)| view_group(title, group.iter().map(|key| (key.key, key.does))));
    html! {
        <Modal title="Keyboard shortcuts">
            <div class="key-groups" tabindex="0">
                { groups.collect::<Html>() }
                { view_group("In the IR, and with the mouse", IN_THE_IR.into_iter()) }
            </div>
        </Modal>
    }
}

fn view_group(title: &'static str, keys: impl Iterator<Item = (&'static str, &'static str)>) -> Html {
    let view = |(keys, does): (&'static str, &'static str)| {
        html! { <><dt>{ does }</dt><dd>{ keys.split(' ').map(|key| html! { <kbd>{ key }</kbd> }).collect::<Html>() }</dd></> }
    };
    html! { <div><h3>{ title }</h3><dl>{ keys.map(view).collect::<Html>() }</dl></div> }
}
