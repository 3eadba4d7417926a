//! Puts a document on the screen: a file, an example, a paste, a branch, or one that was kept.

use std::pin::Pin;
use std::rc::Rc;

use js_sys::JsString;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::FileSystemEntry;

use super::Store;
use super::history::Turn;
use super::keeping::{Keeping, copy_early};
use super::queue::Job;
use crate::snapshot::Source;
use crate::ui::browser::files::{self, NamedBlob};
use crate::ui::browser::{assets, folders};
use crate::ui::documents::{Content, Document, Input, Origin, Parent, Place, new_id};
use crate::ui::examples::Example;
use crate::workspace::protocol::{
    InputFile, Open, PATTERNS_PASS, Position, Request, Response, Screen, TextOf, Tone, ViewState, Window,
};

/// A document on its way to the screen.
pub(super) struct Opening {
    pub document: Document,
    /// `None` takes the place that a link or a snapshot file holds.
    pub place: Option<Place>,
    /// Where to start if the place has no view.
    pub position: Option<Position>,
    pub turn: Turn,
    /// Once the engine has read it. `None` if it is kept already.
    pub keeping: Option<Keeping>,
    pub then: fn(&Store),
}

impl Opening {
    pub fn of_new(document: Document) -> Self {
        Self { document, place: None, position: None, turn: Turn::Push, keeping: Some(Keeping::Needed), then: |_| {} }
    }

    pub fn of_kept(document: Document, place: Option<Place>) -> Self {
        let place = place.or_else(|| Some(document.summary.place.clone()));
        Self { place, keeping: None, ..Self::of_new(document) }
    }

    pub async fn of_example(example: Example) -> Result<Self, String> {
        let blob =
            assets::fetch(&format!("examples/{}", example.path)).await.ok_or("The example could not be loaded.")?;
        let file = NamedBlob { name: example.path.to_owned(), blob };
        let mut document = Document::of_file(example.id(), Origin::Example, file);
        document.summary.gist = example.field("title");
        if let Some((name, path)) = example.source() {
            let blob = assets::fetch(&path).await.ok_or("The example's source could not be loaded.")?;
            let text = JsFuture::from(blob.text()).await.ok().and_then(|text| text.as_string());
            document.content.sources.extend(text.map(|text| Source { name, text }));
        }
        if let Some(path) = example.patterns_path() {
            document.content.patterns =
                Some(assets::fetch_text(&path).await.ok_or("The example could not be loaded.")?);
        }
        let place = Some(Place { pipeline: example.field("pipeline"), view: None });
        Ok(Self { place, position: Some(example.first_position()), ..Self::of_new(document) })
    }

    pub fn of_files(files: Vec<NamedBlob>) -> Self {
        Self::of_new(Document::new(new_id(), Origin::File, Content::of(Input::Files(files))))
    }
}

/// The error is a sentence for the user.
pub(super) type Fetching = Pin<Box<dyn Future<Output = Result<Opening, String>>>>;

impl Store {
    pub fn open_folder(&self, entries: Vec<FileSystemEntry>) {
        let (store, ticket) = (self.clone(), self.abandon_fetch());
        self.update(|state| state.fetching = true);
        spawn_local(async move {
            let files = folders::files_in(entries).await.unwrap_or_default();
            if store.0.fetches.get() != ticket {
                return;
            }
            if files.is_empty() {
                store.update(|state| state.notify(Tone::Error, "The folder is empty, or cannot be read."));
            }
            store.open_inputs(files);
            store.abandon_fetch();
        });
    }

    pub fn open_example(&self, example: Example) {
        self.open_when_fetched(Box::pin(Opening::of_example(example)));
    }

    pub fn open_pasted(&self, text: JsString) {
        let document = Document::of_text(Origin::Pasted, "pasted.mlir", text);
        self.open(self.opening_of_own(document, self.state().screen.document.pipeline.clone(), |store| {
            if store.state().has_input_errors() && store.state().editor.is_none() {
                store.offer_editor();
            }
        }));
    }

    /// With no place, where the user left it.
    pub fn open_kept(&self, id: String, place: Option<Place>, then: fn(&Store)) {
        let store = self.clone();
        self.open_when_fetched(Box::pin(async move {
            let document = store.load_document(&id).await.ok_or("That document is no longer kept in this browser.")?;
            Ok(Opening { then, ..Opening::of_kept(document, place) })
        }));
    }

    pub fn return_to_parent(&self) {
        if let Some(Parent { id, place, .. }) =
            self.state().document.as_ref().and_then(|open| open.summary.parent.clone())
        {
            self.open_kept(id, Some(place), |_| {});
        }
    }

    pub fn compare_with(&self, against: Vec<NamedBlob>) {
        let Some((open, second)) = self.state().document.clone().zip(against.first()) else { return };
        let gist = format!("against {}", second.name);
        let content = Content { against, revision: None, ..open.content.clone() };
        let mut document = Document::new(new_id(), Origin::Comparison, content);
        document.summary.gist = gist;
        document.summary.parent = match open.summary.origin {
            Origin::Comparison => open.summary.parent.clone(),
            _ => Some(open.as_parent(self.place())),
        };
        self.open(Opening { place: Some(Place::default()), ..Opening::of_new(document) });
    }

    /// Makes the IR in sight a new document, to edit and to run passes on.
    pub fn fork(&self) {
        self.ask_text(Request::Text(TextOf::Branch), |store, text| store.branch(text, String::new(), Store::edit));
    }

    /// `text` is the IR in sight. What the user has asked for since is meant for the branch, so that opens first.
    pub(super) fn branch(&self, text: String, pipeline: String, then: fn(&Store)) {
        let state = self.state();
        let Some(open) = &state.document else { return };
        let (Position { step, rewrite }, title) = (state.screen.view.position, &state.screen.timeline.step.title);
        let name = format!("{}-step-{step}.mlir", files::stem(open.summary.shown_name()));
        let rewrite = rewrite.map(|rewrite| format!(", rewrite {rewrite}")).unwrap_or_default();
        let mut document = Document::of_text(Origin::Branch, &name, text.into());
        document.content.dialects.clone_from(&open.content.dialects);
        document.content.sources.clone_from(&open.content.sources);
        let step = Some(format!("step {step} ({title}{rewrite})"));
        document.summary.parent = Some(Parent { step, ..open.as_parent(self.place()) });
        let job = self.job_for(self.opening_of_own(document, pipeline, then));
        self.enqueue_first(job);
    }

    /// The user's own text is kept before the engine sees it, which may not survive that.
    fn opening_of_own(&self, mut document: Document, pipeline: String, then: fn(&Store)) -> Opening {
        self.flush_editor();
        document.content.patterns =
            self.patterns_in_use().filter(|_| pipeline.contains(PATTERNS_PASS) || document.summary.parent.is_some());
        document.summary.place.pipeline = pipeline;
        document.content.dialects = self.with_loaded_dialects(&document.content.dialects);
        self.keep(Rc::new(document.clone()), Keeping::Needed);
        Opening { then, ..Opening::of_kept(document, None) }
    }

    pub(super) fn open(&self, opening: Opening) {
        self.abandon_fetch();
        self.flush_editor();
        self.enqueue(self.job_for(opening));
    }

    pub(super) fn open_when_fetched(&self, fetching: Fetching) {
        let (store, ticket) = (self.clone(), self.abandon_fetch());
        self.update(|state| state.fetching = true);
        self.flush_editor();
        spawn_local(async move {
            let fetched = fetching.await;
            // Whatever the user has opened in the meantime comes first.
            if store.0.fetches.get() == ticket {
                match fetched {
                    Ok(opening) => store.enqueue(store.job_for(opening)),
                    Err(cause) => store.update(|state| state.notify(Tone::Error, &cause)),
                }
                store.abandon_fetch();
            }
        });
    }

    /// Gives the ticket for the next fetch.
    pub(super) fn abandon_fetch(&self) -> u32 {
        self.update(|state| state.fetching = false);
        self.0.fetches.update(|fetches| fetches + 1);
        self.0.fetches.get()
    }

    /// Whether another document is on its way.
    pub(super) fn is_leaving(&self) -> bool {
        self.state().fetching || self.has_job(|job| job.changes_document)
    }

    fn job_for(&self, Opening { mut document, place, position, turn, keeping, then }: Opening) -> Job {
        let traversals = self.0.history.borrow().traversals;
        let content = document.content.clone();
        let early = keeping.and_then(|_| copy_early(&document));
        let mut job = self.reading(content, place, position, move |store, mut screen| {
            document.content.dialects = std::mem::take(&mut screen.document.dialects);
            document.content.sources = std::mem::take(&mut screen.document.sources);
            let summary = &mut document.summary;
            summary.name.clone_from(&screen.document.name);
            summary.place =
                Place { pipeline: screen.document.pipeline.clone(), view: Some(screen.rows.stored_view.clone()) };
            let document = Rc::new(document);
            let mut history = store.0.history.borrow_mut();
            if history.traversals == traversals {
                history.turn(&turn, &document.summary.id);
            } else {
                history.detach();
            }
            drop(history);
            store.update(|state| {
                state.document = Some(document.clone());
                state.openings += 1;
            });
            if let Some(keeping) = keeping {
                store.keep_with(early, document, keeping);
            }
            store.show_read(screen);
            store.refresh_editor();
            then(store);
        });
        job.changes_document = true;
        job
    }

    /// The job that has the engine read the content.
    pub(super) fn reading(
        &self,
        content: Content,
        place: Option<Place>,
        position: Option<Position>,
        on_screen: impl FnOnce(&Store, Screen) + 'static,
    ) -> Job {
        let names = |files: &[NamedBlob]| -> Vec<_> {
            files.iter().map(|file| InputFile { name: file.name.clone(), bytes: Vec::new() }).collect()
        };
        let (pipeline, stored_view) = place.map_or((None, None), |place| (Some(place.pipeline), place.view));
        let open = Open {
            link: if let Input::Link(fragment) = &content.input { Some(fragment.clone()) } else { None },
            files: names(content.files()),
            against: names(&content.against),
            dialects: self.with_loaded_dialects(&content.dialects),
            sources: content.sources.clone(),
            pipeline,
            patterns: content.patterns.clone(),
            stored_view: stored_view.clone(),
            view: position.map(|position| ViewState { position, ..ViewState::default() }),
            rows: self.window().count,
        };
        let blobs = content.files().iter().chain(&content.against).map(|file| file.blob.clone()).collect();
        let mut job = Job::new(Request::Open(Box::new(open)), |store, _, response| {
            if let Response::Screen(screen) = response {
                store.0.read.replace(Some(content));
                let has_errors = screen.document.diagnostics.iter().any(|problem| problem.tone == Tone::Error);
                let is_held_up = has_errors && screen.document.pipeline_error.is_some();
                store.0.view_before_errors.replace(if is_held_up { stored_view } else { None });
                on_screen(store, *screen);
            }
        });
        job.blobs = blobs;
        job
    }

    /// The job that gives a new worker what the last one had.
    pub(super) fn restoration(&self) -> Option<Job> {
        let content = self.0.read.borrow().clone()?;
        Some(self.reading(content, Some(self.place()), None, Store::show_read))
    }

    pub(super) fn show_read(&self, screen: Screen) {
        self.0.window.update(|window| Window { start: screen.view.top, ..window });
        self.update(|state| {
            state.playing = false;
            state.options = screen.view.options.clone();
            state.scroll_to(screen.view.top);
            state.show(screen);
        });
        self.remember_place();
    }

    /// Where the user is. While errors in the text keep the passes from running, it is where they were before that.
    pub(super) fn place(&self) -> Place {
        let state = self.state();
        let view = self.0.view_before_errors.borrow().clone().unwrap_or_else(|| state.stored_view.clone());
        Place { pipeline: state.screen.document.pipeline.clone(), view: Some(view) }
    }
}
