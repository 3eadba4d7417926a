//! Inputs that come with the page: from `?src=`, from `opscope FILE`, or packed in a single file.

use std::time::Duration;

use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, Url};
use yew::platform::time::sleep;

use super::{Dialog, Input, Session, Store};
use crate::ui::browser::files::NamedBlob;
use crate::ui::browser::{assets, dom, network};
use crate::workspace::protocol::{Tone, ViewState};

const POLL_INTERVAL: Duration = Duration::from_millis(250);

impl Store {
    /// Starts to open the input that came with the page. False if the page is to open its usual one.
    pub(super) fn receive_input(&self) -> bool {
        let has_link = dom::fragment().is_some();
        if assets::is_single_file() {
            return !has_link && self.open_supplied();
        }
        let source = network::source().filter(|_| !has_link);
        network::confine_to(source.as_ref().and_then(|source| source.as_ref().ok()));
        match source {
            Some(Ok(url)) if network::is_own(&url) => self.open_source(url),
            Some(Ok(url)) => {
                self.update(|state| {
                    state.foreign_source = Some(url);
                    state.dialog = Some(Dialog::Source);
                });
                return false;
            }
            Some(Err(cause)) => self.update(|state| state.notify(Tone::Error, &cause)),
            None => return !has_link && self.open_supplied(),
        }
        true
    }

    pub fn open_source(&self, url: Url) {
        self.download(url.href(), move |store, blob| {
            let name = network::file_name(&url);
            let session = Session::of(Input::Files(vec![NamedBlob { name, blob }]));
            // Opening clears the address, but a reload should come back to this input.
            store.open_then(session, None, None, move |_| network::show_source(&url));
        });
    }

    /// See `snapshot::html::input_tag`.
    fn open_supplied(&self) -> bool {
        let Some(tag) = dom::find("meta[name=opscope-input]") else { return false };
        let Some(name) = tag.get_attribute("content").filter(|name| !name.is_empty()) else { return false };
        self.download(assets::url("input"), move |store, blob| {
            let file = NamedBlob { name, blob };
            store.open_files(vec![file.clone()]);
            if let Some(version) = tag.get_attribute("data-version") {
                spawn_local(store.clone().follow(file, version));
            }
        });
        true
    }

    fn download(&self, url: String, then: impl FnOnce(&Store, Blob) + 'static) {
        self.update(|state| state.fetching = true);
        let store = self.clone();
        spawn_local(async move {
            let fetched = network::fetch(&url).await;
            // Whatever the user has opened in the meantime comes first.
            if store.state().fetching {
                match fetched {
                    Ok(blob) => then(&store, blob),
                    Err(cause) => store.update(|state| state.notify(Tone::Error, &cause)),
                }
                store.update(|state| state.fetching = false);
            }
        });
    }

    /// Opens the served input again whenever it changes, until the user edits it or opens another.
    async fn follow(self, mut file: NamedBlob, mut shown_version: String) {
        let mut last_version = shown_version.clone();
        let mut shown = Input::Files(vec![file.clone()]);
        loop {
            sleep(POLL_INTERVAL).await;
            let Some(version) = network::fetch_text("input-version").await else {
                let text = format!("The server has stopped, so changes to {} no longer show here.", file.name);
                return self.update(|state| state.notify(Tone::Plain, &text));
            };
            // A file that is still being written would lose the place on the timeline.
            let is_settled = std::mem::replace(&mut last_version, version.clone()) == version;
            if !is_settled || version.is_empty() || version == shown_version || self.state().is_busy() {
                continue;
            }
            let fetched = network::fetch("input").await;
            let state = self.state();
            let Some(session) = state.session.as_ref().filter(|_| !state.is_busy()) else { continue };
            // The last reload may have failed, and left the one before it open.
            if session.input != shown && session.input != Input::Files(vec![file.clone()]) {
                return;
            }
            shown = session.input.clone();
            shown_version = version;
            match fetched {
                Ok(blob) => {
                    file.blob = blob;
                    self.reopen(Session { input: Input::Files(vec![file.clone()]), against: session.against.clone() });
                }
                Err(cause) => self.update(|state| state.notify(Tone::Error, &cause)),
            }
        }
    }

    fn reopen(&self, session: Session) {
        // Ids do not survive a change of the text.
        let view = ViewState { selection: None, pins: Vec::new(), folds: Vec::new(), slice: None, ..self.view() };
        self.open(session, Some(self.state().screen.document.pipeline.clone()), Some(view));
    }
}
