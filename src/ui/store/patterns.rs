//! The user's patterns. They are part of the document, so typing them is an edit like any other.

use std::rc::Rc;

use js_sys::JsString;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::editing::MAX_EDITABLE_BYTES;
use super::keeping::Keeping;
use super::{Editing, Store};
use crate::ui::browser::files::NamedBlob;
use crate::ui::documents::{Content, Document, Origin, database, rescue};
use crate::ui::lessons::latest_text;
use crate::workspace::protocol::{Action, DraftKind, PATTERNS_PASS, Panel, Position, Request, TextOf, Tone};

fn applying_patterns(pipeline: &str) -> String {
    match pipeline.trim() {
        "" => PATTERNS_PASS.to_owned(),
        _ if pipeline.contains(PATTERNS_PASS) => pipeline.to_owned(),
        others => format!("{others}, {PATTERNS_PASS}"),
    }
}

impl Store {
    pub fn apply_patterns(&self) {
        self.run_to_end(applying_patterns(&self.state().screen.document.pipeline));
    }

    /// An editor for the open document's patterns.
    pub fn edit_patterns(&self) -> Rc<Editing> {
        let state = self.state();
        let kept = state.document.as_ref().and_then(|open| open.content.patterns.as_deref());
        let text = self.patterns_in_use().unwrap_or_default();
        let editing = Rc::new(Editing::new(state.document.clone(), text.as_str().into(), false));
        editing.forks.set(kept.is_some_and(|kept| kept != text));
        self.0.pattern_editor.replace(Some(editing.clone()));
        editing
    }

    pub fn write_patterns(&self, editing: &Editing, text: String) {
        let (before, mut document, is_in_sight) = self.begin_edit(editing, self.state().document.is_none());
        document.write_patterns(text, &editing.writer);
        document.summary.place.pipeline = applying_patterns(&document.summary.place.pipeline);
        let document = self.end_edit(editing, document, is_in_sight, Store::show_what_patterns_do);
        if let Some((editor, before)) = self.state().editor.as_ref().zip(before) {
            editor.rebase(&before, &document);
        }
    }

    fn show_what_patterns_do(&self) {
        // Whoever changes a pattern expects its rewrites to go.
        self.update(|state| drop(state.notice.take_if(|notice| notice.tone == Tone::Plain)));
        let screen = &self.state().screen;
        let (Some(step), now) = (screen.patterns.as_ref().and_then(|view| view.step), screen.view.position) else {
            return;
        };
        if now.step < step || now.rewrite == Some(0) {
            self.act(Action::Go(Position { step, rewrite: None }));
        }
    }

    /// The engine may not have read the document's last edit yet; but a lesson's page brings its own.
    pub(super) fn patterns_in_use(&self) -> Option<String> {
        let state = self.state();
        let kept = state.document.as_ref()?.content.patterns.clone().filter(|_| state.screen.lesson.is_none());
        kept.or_else(|| Some(state.screen.document.patterns.clone()).filter(|text| !text.is_empty()))
    }

    fn show_patterns(&self) {
        self.set_options(|options| options.panel = Panel::Patterns);
    }

    /// Patterns cannot run on a log, so its IR in sight becomes a document.
    pub fn fork_for_patterns(&self) {
        self.ask_text(Request::Text(TextOf::Branch), |store, text| {
            store.branch(text, PATTERNS_PASS.into(), Store::show_patterns)
        });
    }

    /// Gives the open IR the patterns of a file. Those that it had stay in the document that this copies.
    pub(super) fn open_patterns(&self, file: NamedBlob) {
        if file.blob.size() > MAX_EDITABLE_BYTES.into() {
            return self.update(|state| state.notify(Tone::Error, "The file is too large to be patterns."));
        }
        let store = self.clone();
        spawn_local(async move {
            let Ok(text) = JsFuture::from(file.blob.text()).await else {
                return store.update(|state| state.notify(Tone::Error, "The file of patterns cannot be read."));
            };
            store.flush_editor();
            let text = String::from(JsString::from(text)).replace("\r\n", "\n");
            // A lesson's page has no copy to keep what was typed there, so the file is added to that.
            if let Some(draft) = store.state().draft(DraftKind::Patterns) {
                store.write_draft(draft.key, format!("{}\n{text}", latest_text(draft)));
            } else {
                let editing = store.edit_patterns();
                editing.forks.set(true);
                store.write_patterns(&editing, text);
            }
            store.update(|state| state.openings += 1);
            store.show_patterns();
        });
    }

    /// Joins the patterns that a closing page left behind with their IR, which the database has.
    pub(super) async fn adopt_rescued_patterns(&self) {
        for rescue::UnsavedPatterns { summary, patterns, revision, base } in rescue::waiting_patterns() {
            let mut source = None;
            for id in [&summary.id].into_iter().chain(summary.parent.as_ref().map(|parent| &parent.id)) {
                if source.is_none() {
                    source = database::load(id).await.ok().flatten();
                }
            }
            let no_ir = || Document::of_text(Origin::Typed, &summary.name, "".into());
            let content = source.unwrap_or_else(no_ir).content;
            let content = Content { patterns: Some(patterns), revision, ..content.copied(&summary.name) };
            self.keep(Rc::new(Document { summary, content, text: None, base }), Keeping::Needed);
        }
    }
}
