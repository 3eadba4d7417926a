//! Where a reader types an answer. Patterns are typed in their own panel.

use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::JsString;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use crate::ui::browser::dom;
use crate::ui::editor::{Editor, use_editor_script};
use crate::ui::lessons::latest_text;
use crate::ui::store::use_page;
use crate::workspace::protocol::{Action, Draft, DraftKind};

#[component]
pub fn DraftEditor() -> Html {
    let (_, state) = use_page();
    let Some(draft) = state.draft(DraftKind::Ir).cloned() else { return Html::default() };
    let key = format!("{}.{}", state.openings, draft.key);
    html! { <IrDraft {key} {draft} /> }
}

#[derive(Properties, PartialEq)]
pub struct DraftProps {
    pub draft: Draft,
}

#[component]
fn IrDraft(DraftProps { draft }: &DraftProps) -> Html {
    let (store, _) = use_page();
    let (parent, is_loaded, editor) = (use_node_ref(), use_editor_script(&store), use_state(|| None::<Rc<Editor>>));
    {
        let (parent, set_editor, draft) = (parent.clone(), editor.setter(), draft.clone());
        use_effect_with(is_loaded, move |&is_loaded| {
            let (key, text) = (draft.key, latest_text(&draft));
            let on_change = Closure::<dyn Fn(JsString)>::new(move |text: JsString| store.write_draft(key, text.into()));
            let create = |parent| Rc::new(Editor::new(&parent, &text.into(), false, on_change.as_ref()));
            let editor = if is_loaded { parent.cast::<Element>().map(create) } else { None };
            let on_leaving =
                editor.clone().map(|editor| EventListener::new(&dom::window(), "pagehide", move |_| editor.flush()));
            set_editor.set(editor.clone());
            move || {
                editor.inspect(|editor| editor.destroy());
                drop((on_change, on_leaving));
            }
        });
    }
    {
        let editor = (*editor).clone();
        use_effect_with((editor.is_some(), draft.clone()), move |(_, draft)| {
            if let (Some(editor), Ok(problems)) = (editor, serde_wasm_bindgen::to_value(&draft.problems)) {
                editor.set_problems(problems);
            }
        });
    }
    let start = draft.start.clone();
    let start_over = Callback::from(move |_| editor.iter().for_each(|editor| editor.replace_text(&start)));
    html! {
        <section class="draft-pane" aria-label="Your answer">
            <div class="pane-head">
                <h2>{ "Your answer" }</h2>
                <span class="tone-error" role="status">
                    { draft.problems.first().map(|problem| format!("Line {}: {}", problem.line, problem.message)) }
                </span>
                <button type="button" class="small" title="Undo brings your text back" onclick={start_over}>{ "Start over" }</button>
            </div>
            <div class="editor" ref={parent} />
        </section>
    }
}

#[component]
pub fn ValueBox(DraftProps { draft }: &DraftProps) -> Html {
    let (store, state) = use_page();
    // The box is left alone after this, as the engine's text lags behind the keys.
    let (input, first, key) = (use_node_ref(), draft.clone(), draft.key);
    use_effect_with((input.clone(), key, state.openings), move |(input, ..)| {
        input.cast::<HtmlInputElement>().inspect(|input| input.set_value(&latest_text(&first)));
    });
    let oninput = store.callback(move |store, event: InputEvent| store.write_draft(key, dom::input_value(&event)));
    let onkeydown = store.callback(|store, event: KeyboardEvent| {
        if event.key() == "Enter" {
            store.act(Action::CheckAnswer);
        }
    });
    html! {
        <input ref={input} type="text" aria-label="Your answer" enterkeyhint="go" autocomplete="off" autocapitalize="off"
            spellcheck="false" {oninput} {onkeydown} />
    }
}
