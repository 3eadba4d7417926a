//! Links, and the files to send when a link is too long.

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise, spawn_local};

use super::queue::Job;
use super::{Notice, State, Store};
use crate::snapshot::html::PROGRAM_FILES;
use crate::ui::browser::files::{self, NamedBlob};
use crate::ui::browser::{assets, dom};
use crate::ui::examples::Example;
use crate::workspace::protocol::{InputFile, Request, Response, Tone};

/// Chat programs and issue trackers cut or refuse longer links.
const LONG_LINK_BYTES: usize = 8_000;

pub(super) const TOO_LARGE: &str = "This is too large for a link.";

/// What a notice offers in place of a link.
#[derive(Clone, Copy, PartialEq)]
pub enum Offer {
    StepOrFiles,
    Files,
}

impl State {
    pub(super) fn offer(&mut self, text: &str, offer: Offer) {
        self.notice = Some(Notice { tone: Tone::Warning, text: text.into(), offer: Some(offer) });
    }
}

impl Store {
    pub fn share(&self) {
        self.copy_link(Request::Share, Offer::StepOrFiles);
    }

    pub fn share_step(&self) {
        self.copy_link(Request::ShareStep, Offer::Files);
    }

    fn copy_link(&self, request: Request, offer: Offer) {
        self.ask(request, move |store, response| {
            let Response::Text(fragment) = response else {
                return store.update(|state| state.offer(TOO_LARGE, offer));
            };
            let link = dom::set_fragment(Some(&fragment));
            let store = store.clone();
            spawn_local(async move {
                let copied = dom::copy_to_clipboard(&link).await;
                let text = if copied { "Link copied." } else { "The link is in the address bar." };
                store.update(|state| match link.len() {
                    ..=LONG_LINK_BYTES => state.notify(Tone::Plain, text),
                    bytes => state.offer(
                        &format!("{text} At {} kB, it may be too long to paste everywhere.", bytes / 1000),
                        offer,
                    ),
                });
            });
        });
    }

    pub fn save_snapshot(&self) {
        self.enqueue(self.saving(Request::SnapshotFile, "opscope"));
    }

    pub fn save_html(&self) {
        let examples = Example::all().map(|example| format!("examples/{}", example.path));
        let paths: Vec<_> = PROGRAM_FILES.into_iter().map(str::to_owned).chain(examples).collect();
        let fetch = |path: String| async move { assets::fetch(&path).await.map(JsValue::from).ok_or(JsValue::NULL) };
        let fetches: Array = paths.iter().map(|path| future_to_promise(fetch(path.clone()))).collect();
        self.update(|state| state.notify(Tone::Plain, "Making the HTML file…"));
        let store = self.clone();
        spawn_local(async move {
            let Ok(blobs) = JsFuture::from(Promise::all(&fetches)).await else {
                return store.update(|state| state.notify(Tone::Warning, "The explorer's files could not be loaded."));
            };
            let site = paths.into_iter().map(|name| InputFile { name, bytes: Vec::new() }).collect();
            let mut job = store.saving(Request::HtmlFile(site), "html");
            job.blobs = Array::from(&blobs).iter().map(JsCast::unchecked_into).collect();
            store.enqueue(job);
        });
    }

    fn saving(&self, request: Request, extension: &str) -> Job {
        let state = self.state();
        let file = state.screen.document.name.rsplit('/').next().unwrap_or_default();
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem).trim_matches(['<', '>']);
        let name = format!("{}.{extension}", if stem.is_empty() { "opscope" } else { stem });
        Job::new(request, move |store, _, response| {
            if let Response::File(bytes) = response {
                files::save(&NamedBlob::of_bytes(&name, &bytes));
                store.update(|state| state.notify(Tone::Plain, &format!("Saving {name}.")));
            }
        })
    }
}
