//! A button that drops down a panel.

use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::Icon;
use crate::ui::browser::dom;

#[derive(Properties, PartialEq)]
pub struct MenuProps {
    pub label: AttrValue,
    /// A click on a button among them closes the menu; other controls leave it open.
    pub children: Html,
}

#[component]
pub fn Menu(MenuProps { label, children }: &MenuProps) -> Html {
    let (menu, button) = (use_node_ref(), use_node_ref());
    let is_open = use_state_eq(|| false);
    use_effect_with((is_open.clone(), menu.clone()), |(is_open, menu)| {
        let close_from_outside = |kind| {
            let (is_open, menu) = (is_open.clone(), menu.clone());
            EventListener::new(&dom::document(), kind, move |event| {
                let target = event.target().and_then(|target| target.dyn_into().ok());
                if menu.get().is_some_and(|menu| !menu.contains(target.as_ref())) {
                    is_open.set(false);
                }
            })
        };
        let listeners = is_open.then(|| ["pointerdown", "focusin"].map(close_from_outside));
        move || drop(listeners)
    });
    let close = {
        let (is_open, button) = (is_open.clone(), button.clone());
        Callback::from(move |()| {
            is_open.set(false);
            button.cast::<HtmlElement>().map(|button| button.focus());
        })
    };
    let onkeydown = {
        let close = close.clone();
        is_open.then_some(move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                event.prevent_default();
                close.emit(());
            }
        })
    };
    let on_choice = move |event: MouseEvent| {
        if dom::closest(&event, "button").is_some() {
            close.emit(());
        }
    };
    let toggle = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    html! {
        <div class="menu" ref={menu} {onkeydown}>
            <button type="button" ref={button} aria-expanded={is_open.to_string()} onclick={toggle}>
                { label }{ Icon::DOWN.view() }
            </button>
            if *is_open {
                <div class="menu-panel" onclick={on_choice}>{ children.clone() }</div>
            }
        </div>
    }
}
