//! The list of recent documents.

use std::rc::Rc;

use js_sys::Date;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::{filter_box, passes_filter};
use crate::ui::browser::files::size_in_words;
use crate::ui::documents::{Document, Summary};
use crate::ui::store::{use_page, use_store};
use crate::ui::widgets::{Icon, IconButton, Modal};
use crate::workspace::protocol::counted;

/// The filter finds the older ones.
const MAX_ROWS: usize = 100;

#[component]
pub fn DocumentsDialog() -> Html {
    let store = use_store();
    let filter = use_state_eq(String::new);
    let summaries = use_state(|| None::<Vec<Rc<Summary>>>);
    let set_summaries = summaries.setter();
    use_effect_with((), move |()| {
        spawn_local(
            async move { set_summaries.set(Some(store.list_documents().await.into_iter().map(Rc::new).collect())) },
        );
    });
    let is_wanted = |summary: &&Rc<Summary>| {
        passes_filter(&filter, &[summary.shown_name(), &summary.gist, &summary.provenance(), &summary.place.pipeline])
    };
    let wanted: Vec<_> = summaries.iter().flatten().filter(is_wanted).collect();
    let view =
        |summary: &&Rc<Summary>| html! { <DocumentRow key={summary.id.as_str()} summary={Rc::clone(summary)} /> };
    html! {
        <Modal title="Recent documents">
            { filter_box("Filter documents", &filter) }
            <ul class="documents" aria-busy={summaries.is_none().to_string()}>
                { wanted.iter().take(MAX_ROWS).map(view).collect::<Html>() }
            </ul>
            <p class="documents-foot quiet">
                if wanted.len() > MAX_ROWS {
                    { format!("The filter finds {} more. ", wanted.len() - MAX_ROWS) }
                } else if wanted.is_empty() && summaries.is_some() {
                    { "No document is found. " }
                }
                { "They are kept in this browser only. Past 1 GB, old copies of files make way, unless you rename them." }
            </p>
        </Modal>
    }
}

#[derive(Properties, PartialEq)]
struct DocumentRowProps {
    summary: Rc<Summary>,
}

#[derive(Clone)]
enum RowState {
    Listed,
    Renaming,
    Deleted(Rc<Document>),
}

#[component]
fn DocumentRow(DocumentRowProps { summary }: &DocumentRowProps) -> Html {
    let (store, state) = use_page();
    let (name, row_state) = (use_state(|| summary.shown_name().to_owned()), use_state(|| RowState::Listed));
    let row = use_focus_kept(&row_state);
    let id = &summary.id;
    let enter = |next: RowState| {
        let row_state = row_state.setter();
        Callback::from(move |_| row_state.set(next.clone()))
    };
    let contents = match &*row_state {
        RowState::Deleted(document) => {
            let (document, listed) = (document.clone(), enter(RowState::Listed));
            let undo = store.callback(move |store, event| {
                store.undelete_document(Document::clone(&document));
                listed.emit(event);
            });
            html! {
                <>
                    <p class="quiet">{ format!("{} is deleted.", *name) }</p>
                    <button type="button" class="offer" onclick={undo}>{ "Undo" }</button>
                </>
            }
        }
        RowState::Renaming => {
            let (summary, set_name, row_state) = (summary.clone(), name.setter(), row_state.setter());
            let rename = store.callback(move |store, input: HtmlInputElement| {
                let (store, id, title) = (store.clone(), summary.id.clone(), input.value().trim().to_owned());
                set_name.set(if title.is_empty() { summary.name.clone() } else { title.clone() });
                row_state.set(RowState::Listed);
                spawn_local(async move { store.rename_document(&id, &title).await });
            });
            html! { <NameForm name={(*name).clone()} on_name={rename} on_cancel={enter(RowState::Listed)} /> }
        }
        RowState::Listed => {
            let (opened, saved, deleted) = (id.clone(), id.clone(), id.clone());
            let open = store.callback(move |store, _| {
                store.show_dialog(None);
                store.open_kept(opened.clone(), None, |_| {});
            });
            let save = store.callback(move |store, _| {
                let (store, id) = (store.clone(), saved.clone());
                spawn_local(async move { store.save_document(id).await });
            });
            let row_state = row_state.setter();
            let delete = store.callback(move |store, _| {
                let (store, id, row_state) = (store.clone(), deleted.clone(), row_state.clone());
                spawn_local(async move {
                    if let Some(document) = store.delete_document(&id).await {
                        row_state.set(RowState::Deleted(Rc::new(document)));
                    }
                });
            });
            let facts = [summary.provenance(), size_in_words(summary.bytes), age(summary.used)].join(" · ");
            html! {
                <>
                    <button type="button" class="document-open" onclick={open}>
                        <span class="document-name">
                            <strong>{ name.as_str() }</strong>
                            if !state.is_kept(id) {
                                <span class="document-flag tone-warning">{ "not kept" }</span>
                            }
                            <span class="quiet">{ &summary.gist }</span>
                        </span>
                        <span class="document-facts quiet">{ facts }<code>{ &summary.place.pipeline }</code></span>
                    </button>
                    <IconButton icon={Icon::RENAME} label="Rename" onclick={enter(RowState::Renaming)} />
                    <IconButton icon={Icon::SAVE} label="Save as a file" onclick={save} />
                    <IconButton icon={Icon::DELETE} label="Delete" onclick={delete} />
                </>
            }
        }
    };
    let is_open = state.document.as_ref().is_some_and(|open| open.summary.id == *id);
    html! { <li ref={row} aria-current={is_open.then_some("true")}>{ contents }</li> }
}

/// The control that changed the row's state goes with that state, so the focus moves to the row's first one.
#[hook]
fn use_focus_kept(row_state: &RowState) -> NodeRef {
    let (row, is_new) = (use_node_ref(), use_mut_ref(|| true));
    use_effect_with((row.clone(), std::mem::discriminant(row_state)), move |(row, _)| {
        if !is_new.replace(false)
            && let Some(Ok(Some(control))) = row.cast::<HtmlElement>().map(|row| row.query_selector("input, button"))
        {
            control.unchecked_ref::<HtmlElement>().focus().ok();
        }
    });
    row
}

#[derive(Properties, PartialEq)]
struct NameFormProps {
    name: String,
    on_name: Callback<HtmlInputElement>,
    on_cancel: Callback<MouseEvent>,
}

#[component]
fn NameForm(NameFormProps { name, on_name, on_cancel }: &NameFormProps) -> Html {
    let input = use_node_ref();
    use_effect_with((input.clone(), name.clone()), |(input, name)| {
        if let Some(input) = input.cast::<HtmlInputElement>() {
            input.set_value(name);
            input.select();
        }
    });
    let (typed, on_name) = (input.clone(), on_name.clone());
    let onsubmit = move |event: SubmitEvent| {
        event.prevent_default();
        typed.cast().into_iter().for_each(|input| on_name.emit(input));
    };
    html! {
        <form {onsubmit}>
            <input ref={input} type="text" aria-label="Name" maxlength="200" spellcheck="false" />
            <button type="submit" class="offer">{ "Rename" }</button>
            <button type="button" onclick={on_cancel}>{ "Cancel" }</button>
        </form>
    }
}

fn age(used: Option<f64>) -> String {
    let Some(used) = used else { return "from an earlier version".to_owned() };
    match ((Date::now() - used) / 60_000.0) as usize {
        0 => "just now".to_owned(),
        minutes @ 1..60 => format!("{} ago", counted(minutes, "minute")),
        minutes @ 60..1_440 => format!("{} ago", counted(minutes / 60, "hour")),
        minutes => format!("{} ago", counted(minutes / 1_440, "day")),
    }
}
