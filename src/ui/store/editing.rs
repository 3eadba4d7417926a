//! The editor's text, and the document that each edit goes to.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::JsString;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::Callback;

use super::Store;
use super::history::Turn;
use super::keeping::Keeping;
use crate::ui::browser::{dom, files};
use crate::ui::documents::{Document, Origin, Place, Summary, new_id};
use crate::workspace::protocol::{Request, TextOf, TimelineKind, Tone};

/// Past this, handing the text to the editor would stall the page.
pub(super) const MAX_EDITABLE_BYTES: u32 = 8_000_000;

/// One editor, from its first text until it closes or shows another document.
pub struct Editing {
    pub first_text: JsString,
    pub takes_focus: bool,
    /// Has the editor report what was typed since its last pause.
    pub flush: RefCell<Callback<()>>,
    /// What its text belongs to. Keystrokes can arrive after another document has opened.
    document: RefCell<Option<Rc<Document>>>,
    pub(super) writer: String,
    /// Its next text goes to a copy, even of the user's own document.
    pub(super) forks: Cell<bool>,
}

/// By identity: loading the same text again must still replace what was typed.
impl PartialEq for Editing {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Editing {
    pub(super) fn new(document: Option<Rc<Document>>, first_text: JsString, takes_focus: bool) -> Self {
        let (document, flush) = (RefCell::new(document), RefCell::default());
        Self { first_text, takes_focus, flush, document, writer: new_id(), forks: Cell::new(false) }
    }

    /// Whether the first keystroke makes a new document.
    pub fn starts_document(&self) -> bool {
        !self.document.borrow().as_ref().is_some_and(|document| document.summary.origin.is_own())
    }

    pub(super) fn rebase(&self, from: &Document, to: &Rc<Document>) {
        if self.shows(from) {
            self.document.replace(Some(to.clone()));
        }
    }

    fn shows(&self, other: &Document) -> bool {
        self.document.borrow().as_ref().is_some_and(|own| {
            own.summary.id == other.summary.id
                && own.content.revision == other.content.revision
                && own.content.served == other.content.served
        })
    }
}

/// The copy is text, whatever the original was packed in.
fn name_of_copy(original: &Summary) -> String {
    let extension =
        ["md", "log"].into_iter().find(|extension| original.name.rsplit('.').take(2).any(|part| part == *extension));
    format!("{}-edited.{}", files::stem(original.shown_name()), extension.unwrap_or("mlir"))
}

/// It has the original's input until that is edited.
fn copy_of(original: &Document, place: Place) -> Document {
    let name = name_of_copy(&original.summary);
    let mut copy = Document::new(new_id(), Origin::Edit, original.content.clone().copied(&name));
    (copy.summary.name, copy.summary.gist) = (name, original.summary.gist.clone());
    copy.summary.parent = Some(original.as_parent(place));
    copy.text.clone_from(&original.text);
    copy
}

impl Store {
    pub fn edited(&self, editing: &Editing, text: JsString) {
        let (_, mut document, is_in_sight) = self.begin_edit(editing, self.state().editor.as_deref() == Some(editing));
        document.write(text, &editing.writer);
        self.end_edit(editing, document, is_in_sight, |_| {});
    }

    /// The document that the editor had, the one that its edit goes to, and whether the screen is to show that.
    pub(super) fn begin_edit(&self, editing: &Editing, is_shown: bool) -> (Option<Rc<Document>>, Document, bool) {
        let edited = editing.document.take();
        let open = self.state().document.clone();
        let open = open.filter(|open| edited.as_ref().is_some_and(|own| own.summary.id == open.summary.id));
        let place = match &edited {
            Some(edited) if open.is_none() => edited.summary.place.clone(),
            _ => self.place(),
        };
        let is_in_sight = !self.is_leaving() && (open.is_some() || is_shown);
        let mut document = match (edited.as_deref(), editing.forks.take()) {
            (Some(own), false) if own.summary.origin.is_own() => {
                let mut own = own.clone();
                own.summary.title = open.as_ref().and_then(|open| open.summary.title.clone());
                own
            }
            (Some(original), _) => {
                let mut copy = copy_of(original, place.clone());
                if open.is_some() && self.state().screen.lesson.is_none() {
                    copy.content.patterns = self.patterns_in_use();
                }
                copy
            }
            (None, _) => Document::of_text(Origin::Typed, "draft.mlir", "".into()),
        };
        document.content.dialects = self.with_loaded_dialects(&document.content.dialects);
        if let Some(latest) = open.as_ref().or(edited.as_ref()) {
            document.content.sources.clone_from(&latest.content.sources);
        }
        document.summary.place = place;
        (edited, document, is_in_sight)
    }

    pub(super) fn end_edit(
        &self,
        editing: &Editing,
        document: Document,
        is_in_sight: bool,
        then: fn(&Store),
    ) -> Rc<Document> {
        let document = Rc::new(document);
        editing.document.replace(Some(document.clone()));
        self.keep(document.clone(), Keeping::Needed);
        if is_in_sight {
            if self.state().document.as_ref().is_none_or(|open| open.summary.id != document.summary.id) {
                self.0.history.borrow_mut().turn(&Turn::Push, &document.summary.id);
            } else if dom::fragment().is_some() {
                // The link that Share left there holds the old text.
                dom::set_address(&dom::bare_address().href());
            }
            self.read_again(document.clone(), then);
        }
        document
    }

    /// The open document has a new text, and the place that it is to be read at.
    pub(super) fn read_again(&self, document: Rc<Document>, then: fn(&Store)) {
        let (place, content) = (document.summary.place.clone(), document.content.clone());
        self.rebase_pattern_editor(&document);
        self.update(|state| state.document = Some(document));
        self.remember_place();
        self.enqueue(self.reading(content, Some(place), None, move |store, screen| {
            store.show_read(screen);
            then(store);
        }));
    }

    /// The open document is about to become this one.
    pub(super) fn rebase_pattern_editor(&self, next: &Rc<Document>) {
        if let Some((editor, open)) = self.0.pattern_editor.borrow().as_ref().zip(self.state().document.as_ref()) {
            editor.rebase(open, next);
        }
    }

    /// Has both editors report.
    pub fn flush_editor(&self) {
        let editors = [self.state().editor.clone(), self.0.pattern_editor.borrow().clone()];
        for editing in editors.iter().flatten() {
            let flush = editing.flush.borrow().clone();
            flush.emit(());
        }
    }

    pub fn toggle_editor(&self) {
        self.flush_editor();
        match self.state().editor {
            Some(_) => self.update(|state| state.editor = None),
            None => self.edit(),
        }
    }

    pub fn edit_at(&self, line: u32, column: u32) {
        self.update(|state| state.editor_place = Some((line, column)));
        if self.state().editor.is_none() {
            self.edit();
        }
    }

    pub(super) fn edit(&self) {
        if self.state().document.is_none() {
            spawn_local(self.clone().edit_latest());
        } else if self.fits_editor() {
            self.load_editor(true);
        } else {
            let text = format!("The editor takes up to {} MB of text.", MAX_EDITABLE_BYTES / 1_000_000);
            self.update(|state| state.notify(Tone::Plain, &text));
        }
    }

    /// Nothing is open, and the user's latest text may be the very thing that the engine could not read.
    async fn edit_latest(self) {
        match self.latest_if_own().await.filter(|latest| latest.summary.bytes <= MAX_EDITABLE_BYTES.into()) {
            Some(latest) => self.edit_without_engine(Rc::new(latest), true).await,
            None => self.show_editor(None, "".into(), true),
        }
    }

    async fn edit_without_engine(self, own: Rc<Document>, takes_focus: bool) {
        if let [file] = own.content.files()
            && let Ok(text) = JsFuture::from(file.blob.text()).await
        {
            self.show_editor(Some(own), text.into(), takes_focus);
        }
    }

    /// Opens the editor unasked, so the keys must still go to the page.
    pub(super) fn offer_editor(&self) {
        if self.fits_editor() {
            self.load_editor(false);
        }
    }

    /// An open editor goes on to the document that has just been read, unless that is a log or too large.
    pub(super) fn refresh_editor(&self) {
        self.flush_editor();
        let state = self.state();
        let Some((editing, open)) = state.editor.as_ref().zip(state.document.as_ref()) else { return };
        if !editing.shows(open) {
            self.update(|state| state.editor = None);
            if state.screen.timeline.kind == TimelineKind::Pipeline {
                self.offer_editor();
            }
        }
    }

    fn fits_editor(&self) -> bool {
        self.state().screen.document.bytes <= MAX_EDITABLE_BYTES
    }

    fn load_editor(&self, takes_focus: bool) {
        self.ask_text(Request::Text(TextOf::Input), move |store, text| {
            let read = store.0.read.borrow().as_ref().and_then(|content| content.revision.clone());
            match store.state().document.clone() {
                // The reading of the last edit was cancelled or failed, so the engine has an older text.
                Some(open) if open.content.revision != read => {
                    spawn_local(store.clone().edit_without_engine(open, takes_focus))
                }
                open => store.show_editor(open, text.into(), takes_focus),
            }
        });
    }

    fn show_editor(&self, document: Option<Rc<Document>>, first_text: JsString, takes_focus: bool) {
        let editing = Editing::new(document, first_text, takes_focus);
        self.update(|state| state.editor = Some(Rc::new(editing)));
    }
}
