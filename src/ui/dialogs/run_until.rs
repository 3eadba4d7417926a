//! Runs forward to the first rewrite at which a condition holds.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::ui::store::{Store, use_page};
use crate::ui::widgets::Modal;
use crate::workspace::protocol::{Action, Target, Until};

#[component]
pub fn RunUntilDialog() -> Html {
    let (store, state) = use_page();
    let selection = state.screen.view.selection;
    let (op_name, reason) = (use_node_ref(), use_node_ref());
    let choice = |label: &'static str, until: Option<Until>| {
        let disabled = until.is_none();
        let onclick = until.map(|until| store.callback(move |store, _| run(store, until.clone())));
        html! { <button type="button" class="card" {disabled} {onclick}>{ label }</button> }
    };
    let named = |label: &'static str, example: &'static str, input: &NodeRef, until: fn(String) -> Until| {
        let field = input.clone();
        let onsubmit = store.callback(move |store, event: SubmitEvent| {
            event.prevent_default();
            field.cast::<HtmlInputElement>().inspect(|field| run(store, until(field.value().trim().to_owned())));
        });
        html! {
            <form class="card" {onsubmit}>
                <label>{ label }<input ref={input} type="text" required=true placeholder={example} spellcheck="false" /></label>
                <button type="submit" class="offer">{ "Run" }</button>
            </form>
        }
    };
    let value = selection.filter(|target| matches!(target, Target::Value(_)));
    let op = selection.filter(|target| matches!(target, Target::Op(_) | Target::Symbol(_)));
    html! {
        <Modal title="Run until">
            <div class="conditions">
                { choice("The selected op changes", op.map(Until::OpChanges)) }
                { choice("The selected value has no uses", value.map(Until::ValueUnused)) }
                { named("An op of this name appears", "arith.constant", &op_name, Until::OpAppears) }
                { named("This reason or pattern fires", "hoisted", &reason, Until::ReasonFires) }
                { choice("The verifier fails", Some(Until::VerifierFails)) }
            </div>
        </Modal>
    }
}

fn run(store: &Store, until: Until) {
    store.show_dialog(None);
    store.act(Action::RunUntil(until));
}
