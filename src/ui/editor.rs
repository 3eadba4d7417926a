//! Hosts the CodeMirror editor of `www/editor`, which is loaded on first use.

use std::rc::Rc;

use js_sys::{JsString, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Element;
use yew::prelude::*;

use super::browser::{assets, dom};
use super::store::{Editing, Store, use_page};
use super::widgets::{Icon, IconButton};
use crate::workspace::protocol::Tone;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = OpscopeEditor)]
    pub type Editor;

    #[wasm_bindgen(constructor, js_class = "OpscopeEditor")]
    pub fn new(parent: &Element, text: &JsString, is_eager: bool, on_change: &JsValue) -> Editor;

    #[wasm_bindgen(method)]
    fn focus(this: &Editor);

    #[wasm_bindgen(method)]
    pub fn flush(this: &Editor);

    #[wasm_bindgen(method, js_name = setProblems)]
    pub fn set_problems(this: &Editor, problems: JsValue);

    #[wasm_bindgen(method, js_name = replaceText)]
    pub fn replace_text(this: &Editor, text: &str);

    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, line: u32, column: u32);

    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);
}

#[derive(Properties, PartialEq)]
pub struct EditorPaneProps {
    pub editing: Rc<Editing>,
}

#[component]
pub fn EditorPane(EditorPaneProps { editing }: &EditorPaneProps) -> Html {
    let (store, state) = use_page();
    let parent = use_node_ref();
    let is_loaded = use_editor_script(&store);
    let editor = use_state(|| None::<Rc<Editor>>);
    {
        let (store, parent, set_editor) = (store.clone(), parent.clone(), editor.setter());
        use_effect_with((is_loaded, editing.clone()), move |(is_loaded, editing)| {
            let (editing, edited) = (editing.clone(), editing.clone());
            let on_change = Closure::<dyn Fn(JsString)>::new(move |text| store.edited(&edited, text));
            let create =
                |parent| Editor::new(&parent, &editing.first_text, editing.starts_document(), on_change.as_ref());
            let editor = if *is_loaded { parent.cast::<Element>().map(create).map(Rc::new) } else { None };
            if let Some(editor) = editor.clone() {
                if editing.takes_focus {
                    editor.focus();
                }
                editing.flush.replace(Callback::from(move |()| editor.flush()));
            }
            set_editor.set(editor.clone());
            move || {
                editor.inspect(|editor| editor.destroy());
                drop(on_change);
            }
        });
    }
    {
        let (editor, screen) = ((*editor).clone(), state.screen.clone());
        use_effect_with((editor.as_ref().map(Rc::as_ptr), state.revision), move |_| {
            if let (Some(editor), Ok(problems)) = (editor, serde_wasm_bindgen::to_value(&screen.document.diagnostics)) {
                editor.set_problems(problems);
            }
        });
    }
    {
        let (store, editor) = (store.clone(), (*editor).clone());
        use_effect_with((editor.is_some(), state.editor_place), move |(_, place)| {
            if let (Some(editor), Some((line, column))) = (editor, *place) {
                editor.go_to(line, column);
                store.update(|state| state.editor_place = None);
            }
        });
    }
    html! {
        <section class="editor-pane" aria-label="Editor">
            <div class="pane-head">
                <h2>{ "Editor" }</h2>
                <span class="quiet">
                    { if state.has_input_errors() { "The passes wait for the errors to go." } else { "The passes run again as you type." } }
                </span>
                <IconButton icon={Icon::CLOSE} label="Close the editor"
                    onclick={store.callback(|store, _| store.toggle_editor())} />
            </div>
            <div class="editor" ref={parent} />
        </section>
    }
}

#[hook]
pub fn use_editor_script(store: &Store) -> bool {
    let is_loaded = use_state_eq(|| Reflect::has(&dom::window(), &"OpscopeEditor".into()).unwrap_or(false));
    let (store, loaded) = (store.clone(), is_loaded.clone());
    use_effect_with((), move |()| {
        spawn_local(async move {
            if *loaded || assets::load_script("editor.js").await.is_ok() {
                loaded.set(true);
            } else {
                store.update(|state| state.notify(Tone::Warning, "The editor could not be loaded."));
            }
        });
    });
    *is_loaded
}
