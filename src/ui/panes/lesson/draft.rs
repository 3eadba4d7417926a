//! The editor in which a reader changes the IR that a question gives.

use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::JsString;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use crate::ui::browser::dom;
use crate::ui::editor::{Editor, use_editor_script};
use crate::ui::lessons::kept_draft;
use crate::ui::store::use_page;
use crate::workspace::protocol::Draft;

#[component]
pub fn DraftEditor() -> Html {
    let (_, state) = use_page();
    let asked = state.quiz().and_then(|quiz| Some((quiz.key, quiz.draft.clone()?)));
    let Some((question, draft)) = asked else { return Html::default() };
    html! { <IrDraft key={format!("{}.{question}", state.openings)} {question} {draft} /> }
}

#[derive(Properties, PartialEq)]
struct IrDraftProps {
    question: u32,
    draft: Draft,
}

#[component]
fn IrDraft(IrDraftProps { question, draft }: &IrDraftProps) -> Html {
    let (store, _) = use_page();
    let (parent, is_loaded, editor) = (use_node_ref(), use_editor_script(&store), use_state(|| None::<Rc<Editor>>));
    {
        let (parent, set_editor, question, shown) = (parent.clone(), editor.setter(), *question, draft.text.clone());
        use_effect_with(is_loaded, move |&is_loaded| {
            let text = kept_draft(question).unwrap_or_else(|| shown.clone());
            if text != shown {
                store.write_draft(question, text.clone());
            }
            let on_change =
                Closure::<dyn Fn(JsString)>::new(move |text: JsString| store.write_draft(question, text.into()));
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
