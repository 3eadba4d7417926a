//! Opens inputs: files, links, examples, and text that is pasted or edited.

use std::rc::Rc;

use js_sys::JsString;
use wasm_bindgen_futures::spawn_local;
use web_sys::FileSystemEntry;

use super::queue::Job;
use super::{Draft, EditorText, Store};
use crate::ui::browser::files::NamedBlob;
use crate::ui::browser::{assets, dom, folders};
use crate::ui::examples::Example;
use crate::workspace::protocol::{InputFile, Open, Request, Response, Screen, TextOf, Tone, ViewState, Window};

/// Past this, handing the text to the editor would stall the page.
const MAX_EDITABLE_BYTES: usize = 8_000_000;

#[derive(Clone, PartialEq)]
pub enum Input {
    /// A URL fragment.
    Link(String),
    Files(Vec<NamedBlob>),
}

#[derive(Clone, PartialEq)]
pub struct Session {
    pub input: Input,
    /// The second file or log, when two are compared.
    pub against: Vec<NamedBlob>,
}

impl Session {
    pub fn of(input: Input) -> Self {
        Self { input, against: Vec::new() }
    }

    fn of_text(name: &str, text: &JsString) -> Self {
        Self::of(Input::Files(vec![NamedBlob::of_text(name, text)]))
    }
}

impl Store {
    /// Opens the link in the address, else what came with the page, else the draft, else the worked example.
    pub fn open_first_input(&self) {
        self.connect();
        if self.receive_input() {
            return;
        }
        if let Some(fragment) = dom::fragment() {
            self.open(Session::of(Input::Link(fragment)), None, None);
        } else if let Some(draft) = Draft::load().filter(|draft| draft.current) {
            self.open_draft(draft);
        } else {
            self.open_example(Example::start());
        }
    }

    /// `None` takes a link's own pipeline or view.
    pub fn open(&self, session: Session, pipeline: Option<String>, view: Option<ViewState>) {
        self.open_then(session, pipeline, view, |_| {});
    }

    pub(super) fn open_then(
        &self,
        session: Session,
        pipeline: Option<String>,
        view: Option<ViewState>,
        then: impl FnOnce(&Store) + 'static,
    ) {
        self.enqueue(self.opening(session, pipeline, view, |store| {
            then(store);
            Draft::set_aside();
            store.update(|state| state.openings += 1);
            if store.state().editor.is_some() {
                store.update(|state| state.editor = None);
                store.edit();
            }
        }));
    }

    pub fn open_files(&self, files: Vec<NamedBlob>) {
        if !files.is_empty() {
            self.open(Session::of(Input::Files(files)), None, None);
        }
    }

    pub fn open_folder(&self, entries: Vec<FileSystemEntry>) {
        let store = self.clone();
        spawn_local(async move {
            match folders::files_in(entries).await {
                Ok(files) if !files.is_empty() => store.open_files(files),
                _ => store.update(|state| state.notify(Tone::Error, "The folder is empty, or cannot be read.")),
            }
        });
    }

    /// With no files, ends the comparison.
    pub fn compare_with(&self, against: Vec<NamedBlob>) {
        if let Some(session) = &self.state().session {
            let session = Session { input: session.input.clone(), against };
            self.open(session, Some(String::new()), None);
        }
    }

    pub fn open_example(&self, example: Example) {
        self.update(|state| state.fetching = true);
        let store = self.clone();
        spawn_local(async move {
            let fetched = assets::fetch(&format!("examples/{}", example.path)).await;
            // Whatever the user has opened in the meantime comes first.
            if !store.state().fetching {
                return;
            }
            match fetched {
                Some(blob) => {
                    let file = NamedBlob { name: example.path.to_owned(), blob };
                    let session = Session::of(Input::Files(vec![file]));
                    store.open(session, Some(example.field("pipeline")), Some(example.first_view()));
                }
                None => store.update(|state| state.notify(Tone::Error, "The example could not be loaded.")),
            }
            store.update(|state| state.fetching = false);
        });
    }

    pub fn open_pasted(&self, text: JsString) {
        let pipeline = self.state().screen.document.pipeline.clone();
        self.open_draft(Draft { name: "pasted.mlir".to_owned(), text, pipeline, current: true });
    }

    pub fn open_draft(&self, mut draft: Draft) {
        draft.current = true;
        self.keep(&draft);
        let Draft { name, text, pipeline, .. } = draft;
        self.enqueue(self.opening(Session::of_text(&name, &text), Some(pipeline), None, move |store| {
            let fits = text.length() as usize <= MAX_EDITABLE_BYTES;
            store.update(|state| {
                state.openings += 1;
                let wanted = state.editor.is_some() || state.has_input_errors();
                state.editor = (wanted && fits).then(|| EditorText(Rc::new(text)));
            });
        }));
    }

    /// Reads the editor's text again, keeping the pipeline and the place on the timeline.
    pub fn edited(&self, text: JsString) {
        let screen = self.state().screen.clone();
        let name = Some(screen.document.name.as_str()).filter(|name| !name.is_empty()).unwrap_or("draft.mlir");
        let pipeline = screen.document.pipeline.clone();
        let session = Session::of_text(name, &text);
        self.keep(&Draft { name: name.to_owned(), text, pipeline: pipeline.clone(), current: true });
        dom::set_fragment(None);
        // Ids do not survive an edit.
        let view = ViewState { selection: None, pins: Vec::new(), folds: Vec::new(), ..self.view() };
        self.enqueue(self.opening(session, Some(pipeline), Some(view), |_| {}));
    }

    pub fn toggle_editor(&self) {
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

    fn edit(&self) {
        let state = self.state();
        if state.session.is_none() {
            // The draft may be the very thing that could not be opened.
            self.show_editor(Draft::load().map_or_else(|| "".into(), |draft| draft.text));
        } else if self.fits_editor(state.screen.document.bytes as usize) {
            self.ask_text(Request::Text(TextOf::Input), |store, text| store.show_editor(text.into()));
        }
    }

    /// Makes the IR in sight a new input, to edit and to run passes on.
    pub fn fork(&self) {
        let name = format!("step-{}.mlir", self.state().screen.view.position.step);
        self.ask_text(Request::Text(TextOf::Position), move |store, text| {
            let editable = store.fits_editor(text.len());
            let text = JsString::from(text);
            let session = Session::of_text(&name, &text);
            store.enqueue(store.opening(session, Some(String::new()), None, move |store| {
                Draft::set_aside();
                store.update(|state| {
                    state.openings += 1;
                    state.editor = editable.then(|| EditorText(Rc::new(text)));
                });
            }));
        });
    }

    fn show_editor(&self, text: JsString) {
        self.update(|state| state.editor = Some(EditorText(Rc::new(text))));
    }

    fn fits_editor(&self, bytes: usize) -> bool {
        if bytes > MAX_EDITABLE_BYTES {
            let text = format!("The editor takes up to {} MB of text.", MAX_EDITABLE_BYTES / 1_000_000);
            self.update(|state| state.notify(Tone::Plain, &text));
        }
        bytes <= MAX_EDITABLE_BYTES
    }

    pub(super) fn view(&self) -> ViewState {
        ViewState { top: self.window().start, ..self.state().screen.view.clone() }
    }

    /// The job that gives a new worker what the last one had.
    pub(super) fn restoration(&self) -> Option<Job> {
        let state = self.state();
        let session = Session::clone(state.session.as_ref()?);
        let mut job = self.opening(session, Some(state.screen.document.pipeline.clone()), None, |_| {});
        if let Request::Open(open) = &mut job.request {
            open.stored_view = Some(state.stored_view.clone());
        }
        Some(job)
    }

    fn opening(
        &self,
        session: Session,
        pipeline: Option<String>,
        view: Option<ViewState>,
        then: impl FnOnce(&Store) + 'static,
    ) -> Job {
        let (link, files) = match &session.input {
            Input::Link(fragment) => (Some(fragment.clone()), &[][..]),
            Input::Files(files) => (None, &files[..]),
        };
        let names = |files: &[NamedBlob]| -> Vec<_> {
            files.iter().map(|file| InputFile { name: file.name.clone(), bytes: Vec::new() }).collect()
        };
        let rows = self.window().count;
        let open = Open {
            link,
            files: names(files),
            against: names(&session.against),
            pipeline,
            stored_view: None,
            view,
            rows,
        };
        let blobs = files.iter().chain(&session.against).map(|file| file.blob.clone()).collect();
        let mut job = Job::new(Request::Open(Box::new(open)), |store, _, response| {
            if let Response::Screen(screen) = response {
                store.show_opened(session, *screen);
                then(store);
            }
        });
        job.blobs = blobs;
        job
    }

    fn show_opened(&self, session: Session, screen: Screen) {
        let is_new = self.state().session.as_deref() != Some(&session);
        if is_new && matches!(session.input, Input::Files(_)) {
            dom::set_fragment(None);
        }
        self.0.window.set(Window { start: screen.view.top, ..self.window() });
        self.update(|state| {
            state.session = Some(Rc::new(session));
            state.playing = false;
            state.options = screen.view.options.clone();
            state.scroll_to(screen.view.top);
            state.show(screen);
        });
    }
}
