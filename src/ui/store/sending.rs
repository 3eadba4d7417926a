//! Links, and the files to send when a link will not do.

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise, spawn_local};
use web_sys::Url;

use super::queue::Job;
use super::{Offer, Store};
use crate::snapshot::LONGEST_URL;
use crate::snapshot::html::PROGRAM_FILES;
use crate::ui::browser::clipboard::PendingCopy;
use crate::ui::browser::files::{self, NamedBlob};
use crate::ui::browser::storage::Storage;
use crate::ui::browser::{assets, dom, network};
use crate::ui::documents::Origin;
use crate::ui::examples::Example;
use crate::ui::lessons::LESSONS;
use crate::workspace::protocol::{InputFile, Request, Response, Tone};

/// Chat programs and issue trackers cut or refuse longer links.
const LONG_LINK_BYTES: usize = 8_000;
const BASE_KEY: &str = "opscope.base.v1";

/// Where links lead in place of this page, by `--base` or by the user's setting. A page that others can reach needs none.
pub fn link_base() -> Option<Url> {
    if !network::is_local(&dom::address()) {
        return None;
    }
    let base = dom::meta("opscope-base", "content").or_else(|| Storage::Local.load(BASE_KEY))?;
    let url = Url::new(&base).ok().filter(network::is_web)?;
    url.set_hash("");
    Some(url)
}

/// An empty address takes the setting back. It holds for this page even if the browser will not store it.
pub fn set_link_base(address: &str) {
    Storage::Local.save(BASE_KEY, &address);
    dom::find("meta[name=opscope-base]").inspect(|old| old.remove());
    dom::add_meta(&[("name", "opscope-base"), ("content", address)]);
}

#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Whole,
    Step,
}

impl Store {
    pub fn share(&self) {
        self.copy_link(Extent::Whole);
    }

    pub fn share_step(&self) {
        self.copy_link(Extent::Step);
    }

    fn copy_link(&self, extent: Extent) {
        let copy = PendingCopy::begin();
        self.flush_editor();
        self.ask(if extent == Extent::Whole { Request::Share } else { Request::ShareStep }, move |store, response| {
            let (here, base) = (dom::bare_address(), link_base());
            let base = base.as_ref().unwrap_or(&here);
            let mut offers = vec![Offer::Html, Offer::Snapshot];
            let shorter = (extent == Extent::Whole).then_some(Offer::StepLink);
            let fragment = match response {
                Response::Text(fragment) if base.href().len() + fragment.len() < LONGEST_URL => fragment,
                _ => {
                    offers.extend(shorter);
                    return store.refuse_link(&offers);
                }
            };
            // The sender goes on with the whole document, so a link to one step stays out of their address.
            if extent == Extent::Whole {
                dom::set_address(&format!("{}#{fragment}", here.href()));
            }
            let link = format!("{}#{fragment}", base.href());
            let mut doubts = String::new();
            if link.len() > LONG_LINK_BYTES {
                doubts = format!(" At {} kB, it may be too long to paste everywhere.", link.len() / 1000);
                offers.extend(shorter);
            }
            let is_local = network::is_local(base);
            if is_local {
                doubts += " For others, save a file or set a public address.";
                offers.push(Offer::LinkBase);
            }
            let (store, host) = (store.clone(), (base.origin() != here.origin()).then(|| base.host()));
            spawn_local(async move {
                let is_copied = copy.finish(&link).await;
                let outcome = match (is_copied, is_local, host) {
                    (true, true, _) => "The copied link opens only on this computer.".to_owned(),
                    (false, true, _) => "This link opens only on this computer.".to_owned(),
                    (true, false, Some(host)) => format!("Link copied. It opens at {host}."),
                    (true, false, None) => "Link copied.".to_owned(),
                    (false, false, _) => "The browser would not copy the link, so here it is.".to_owned(),
                };
                store.update(|state| {
                    if is_copied && doubts.is_empty() {
                        return state.notify(Tone::Plain, &outcome);
                    }
                    state.offer(Tone::Warning, &(outcome + &doubts), &offers);
                    if let Some(notice) = &mut state.notice {
                        notice.link = (!is_copied).then(|| link.into());
                    }
                });
            });
        });
    }

    pub fn refuse_link(&self, offers: &[Offer]) {
        self.update(|state| {
            state.dialog = None;
            state.offer(Tone::Warning, "This is too large for a link, so nothing was copied.", offers);
        });
    }

    /// One text is saved as it is. Anything else takes the engine, and so is opened and saved as a snapshot.
    pub async fn save_document(&self, id: String) {
        let Some(document) = self.load_document(&id).await else { return };
        let has_patterns = document.content.patterns.as_ref().is_some_and(|patterns| !patterns.is_empty());
        match document.content.files() {
            [file]
                if !has_patterns
                    && document.content.against.is_empty()
                    && document.summary.origin != Origin::Packed =>
            {
                let extension = file.name.rsplit_once('.').map_or("mlir", |(_, extension)| extension);
                let name =
                    document.summary.shown_name().rsplit('/').next().unwrap_or_default().trim_matches(['<', '>']);
                let name = format!("{}.{extension}", name.strip_suffix(&format!(".{extension}")).unwrap_or(name));
                files::save(&NamedBlob { name, blob: file.blob.clone() });
            }
            _ => self.open_kept(id, None, Store::save_snapshot),
        }
    }

    pub fn save_snapshot(&self) {
        self.enqueue(self.saving(Request::SnapshotFile, "opscope"));
    }

    pub fn save_html(&self) {
        let examples = Example::all().map(|example| format!("examples/{}", example.path));
        let examples = examples.chain(Example::all().filter_map(Example::patterns_path));
        let examples = examples.chain(LESSONS.iter().map(|(path, _)| format!("lessons/{path}")));
        let examples = examples.chain(Example::all().filter_map(|example| Some(example.source()?.1)));
        let dialects = crate::dialects::TABLE_NAMES.iter().chain(&["tf"]).map(|name| format!("dialects/{name}.txt"));
        let paths: Vec<_> = PROGRAM_FILES.into_iter().map(str::to_owned).chain(examples).chain(dialects).collect();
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
        let name = state.document.as_ref().map_or("", |open| open.summary.shown_name());
        let name = format!("{}.{extension}", files::stem(name));
        Job::new(request, move |store, _, response| {
            if let Response::File(bytes) = response {
                files::save(&NamedBlob::of_bytes(&name, &bytes));
                store.update(|state| state.notify(Tone::Plain, &format!("Saving {name}.")));
            }
        })
    }
}
