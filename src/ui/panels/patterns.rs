//! An editor of PDLL, and under it what the patterns matched and what they did not.

use std::rc::Rc;

use js_sys::{Function, JsString};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use crate::ui::editor::{Editor, use_editor_script};
use crate::ui::lessons::latest_text;
use crate::ui::panes::SectionView;
use crate::ui::store::{Store, use_page};
use crate::ui::widgets::{tone_class, tone_icon};
use crate::workspace::protocol::{Action, DraftKind, PATTERNS_PASS, Problem, Request, Response, TextOf, TimelineKind};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = OpscopePatternEditor, extends = Editor)]
    type PatternEditor;

    #[wasm_bindgen(constructor, js_class = "OpscopePatternEditor")]
    fn new(parent: &Element, text: &JsString, is_eager: bool, on_change: &JsValue, complete: &JsValue)
    -> PatternEditor;

    /// It does nothing unless the editor has this very text.
    #[wasm_bindgen(method)]
    fn annotate(this: &PatternEditor, text: &str, view: JsValue);

    #[wasm_bindgen(method)]
    fn append(this: &PatternEditor, text: &str);
}

#[component]
pub fn PatternsPanel() -> Html {
    let (store, state) = use_page();
    if state.screen.timeline.kind == TimelineKind::Pipeline {
        let draft = state.draft(DraftKind::Patterns).map_or(0, |draft| draft.key);
        return html! { <Workbench key={format!("{}.{}.{draft}", state.openings, state.screen.view.lesson_page)} /> };
    }
    html! {
        <div class="section">
            <p>{ "Patterns run on a module, not on a log or a comparison." }</p>
            <button type="button" class="offer" onclick={store.callback(|store, _| store.fork_for_patterns())}>
                { "Write patterns for the IR at this step" }
            </button>
        </div>
    }
}

fn complete(store: &Store, typed: String, answer: Function) {
    store.ask_in_background(Request::CompleteOp(typed), move |_, response| {
        if let Response::Completions(offers) = response
            && let Ok(offers) = serde_wasm_bindgen::to_value(&offers)
        {
            drop(answer.call1(&JsValue::NULL, &offers));
        }
    });
}

#[hook]
fn use_pattern_editor(store: &Store, parent: &NodeRef) -> Option<Rc<PatternEditor>> {
    let editor = use_state(|| None);
    let (store, parent, set_editor) = (store.clone(), parent.clone(), editor.setter());
    let is_loaded = use_editor_script(&store);
    use_effect_with(is_loaded, move |&is_loaded| {
        let editing = store.edit_patterns();
        let (writer, edited) = (store.clone(), editing.clone());
        // In a lesson that has patterns they belong to the page, and not to the document.
        let draft = store.state().draft(DraftKind::Patterns).cloned();
        let text = draft.as_ref().map_or_else(|| editing.first_text.clone(), |draft| latest_text(draft).into());
        let on_change = Closure::<dyn Fn(String)>::new(move |text| match &draft {
            Some(draft) => writer.write_draft(draft.key, text),
            None => writer.write_patterns(&edited, text),
        });
        let on_ask = Closure::<dyn Fn(String, Function)>::new(move |typed, answer| complete(&store, typed, answer));
        let create = |parent| {
            let (text, is_eager) = (&text, editing.starts_document());
            Rc::new(PatternEditor::new(&parent, text, is_eager, on_change.as_ref(), on_ask.as_ref()))
        };
        let editor = if is_loaded { parent.cast::<Element>().map(create) } else { None };
        if let Some(editor) = editor.clone() {
            editing.flush.replace(Callback::from(move |()| editor.flush()));
        }
        set_editor.set(editor.clone());
        move || {
            editor.inspect(|editor| editor.destroy());
            drop((on_change, on_ask));
        }
    });
    (*editor).clone()
}

#[component]
fn Workbench() -> Html {
    let (store, state) = use_page();
    let parent = use_node_ref();
    let editor = use_pattern_editor(&store, &parent);
    {
        let (editor, screen) = (editor.clone(), state.screen.clone());
        use_effect_with((editor.is_some(), state.revision), move |_| {
            if let (Some(editor), Ok(view)) = (editor, serde_wasm_bindgen::to_value(&screen.patterns)) {
                editor.annotate(&screen.document.patterns, view);
            }
        });
    }
    let (view, document) = (state.screen.patterns.clone().unwrap_or_default(), &state.screen.document);
    let drafting = editor.clone();
    let draft = store.callback(move |store, _| {
        let Some(editor) = drafting.clone() else { return };
        editor.flush();
        store.ask_text(Request::Text(TextOf::PatternDraft), move |_, text| editor.append(&text));
    });
    let view_problem = |&Problem { tone, line, column, ref message, .. }: &Problem| {
        let editor = editor.clone();
        let show = Callback::from(move |_| editor.iter().for_each(|editor| editor.go_to(line, column)));
        html! {
            <p class={classes!("section", "pattern-problem", tone_class(tone))}>
                { tone_icon(tone) }
                <button type="button" class="link" onclick={show}>{ format!("{line}:{column}") }</button>
                <span>{ message }</span>
            </p>
        }
    };
    let start_over = state.draft(DraftKind::Patterns).map(|draft| {
        let (editor, start) = (editor.clone(), draft.start.clone());
        Callback::from(move |_: MouseEvent| editor.iter().for_each(|editor| editor.replace_text(&start)))
    });
    let is_unapplied = !document.patterns.is_empty() && !document.pipeline.contains(PATTERNS_PASS);
    html! {
        <div class="patterns">
            <div class="pattern-tools">
                <button type="button" class="offer" title="The selected op, and the pinned ones that feed it" onclick={draft}>
                    { "Make a pattern from these ops" }
                </button>
                if let Some(onclick) = start_over {
                    <button type="button" class="offer" title="Undo brings your text back" {onclick}>{ "Start over" }</button>
                }
                // A lesson's question has a Check of its own.
                if state.quiz().is_none() {
                    <button type="button" class="offer" title="Run the program before and after the patterns"
                        disabled={view.step.is_none()} onclick={store.callback(|store, _| {
                            store.flush_editor();
                            store.act(Action::CheckPatterns);
                        })}>
                        { "Check" }
                    </button>
                }
            </div>
            <div class="editor" ref={parent} />
            <div class="sections" role="region" aria-label="Matches" tabindex="0">
                <div role="alert">{ view.problems.iter().map(view_problem).collect::<Html>() }</div>
                if is_unapplied {
                    <p class="section">
                        { "The pipeline does not apply these patterns. " }
                        <button type="button" class="offer" onclick={store.callback(|store, _| store.apply_patterns())}>
                            { "Add apply-patterns" }
                        </button>
                    </p>
                }
                if document.patterns.trim().is_empty() {
                    <p class="section quiet">
                        { "Write a rewrite in PDLL, MLIR's pattern language, or select an op to start from. It is applied as you type." }
                    </p>
                }
                for section in view.sections {
                    <SectionView {section} />
                }
            </div>
        </div>
    }
}
