//! What the page shows when the user comes to it: by an address, by a reload, or by Back and Forward.
//!
//! An entry of the history names its document. Without one, the address decides: its link, its `?src=`, the input that
//! came with the page, the user's latest text, or the worked example.

use web_sys::Url;

use super::history::{Entry, Turn};
use super::keeping::Keeping;
use super::opening::Opening;
use super::sources::served_sources;
use super::{Dialog, Store};
use crate::snapshot::merge_sources;
use crate::ui::browser::files::NamedBlob;
use crate::ui::browser::{assets, dom, network};
use crate::ui::documents::{Content, Document, Input, Origin, Place, id_of};
use crate::ui::examples::Example;
use crate::workspace::protocol::{Position, Tone};

/// The input of `opscope FILE` or of a single HTML file. See `snapshot::html::input_tag`.
#[derive(Clone)]
pub(super) struct Supplied {
    pub id: String,
    pub name: String,
    /// If it can change: what the server called it when it gave out the page.
    pub version: Option<String>,
}

impl Supplied {
    pub fn of_page() -> Option<Self> {
        let field = |attribute| dom::meta("opscope-input", attribute);
        Some(Self { id: field("data-id")?, name: field("content")?, version: field("data-version") })
    }
}

/// An input that the address or the page names.
enum Named {
    Link(String),
    Source(Url),
    Supplied(Supplied),
    WorkedExample,
}

impl Named {
    /// Those that can be had without asking the user, the most specific first.
    fn all() -> Vec<Self> {
        let source = source().and_then(Result::ok).filter(network::is_own);
        let named =
            [dom::fragment().map(Self::Link), source.map(Self::Source), Supplied::of_page().map(Self::Supplied)];
        named.into_iter().flatten().chain([Self::WorkedExample]).collect()
    }

    fn id(&self) -> String {
        match self {
            Self::Link(fragment) => id_of("link", fragment),
            Self::Source(url) => id_of("address", &url.href()),
            Self::Supplied(supplied) => supplied.id.clone(),
            Self::WorkedExample => Example::start().id(),
        }
    }

    async fn fetch(self) -> Result<Opening, String> {
        let id = self.id();
        let opening = match self {
            Self::Link(fragment) => {
                Opening::of_new(Document::new(id, Origin::Link, Content::of(Input::Link(fragment))))
            }
            Self::Source(url) => {
                let file = NamedBlob { name: network::file_name(&url), blob: network::fetch(&url.href()).await? };
                let mut document = Document::of_file(id, Origin::Address, file);
                document.summary.gist = url.href();
                Opening::of_new(document)
            }
            Self::Supplied(Supplied { name, version, .. }) => {
                let origin = match version {
                    Some(_) => Origin::Served,
                    None if assets::is_single_file() => Origin::Packed,
                    None => Origin::Piped,
                };
                let file = NamedBlob { name, blob: network::fetch(&assets::url("input")).await? };
                let mut document = Document::of_file(id, origin, file);
                document.content.served = version;
                document.content.sources = served_sources().await;
                Opening::of_new(document)
            }
            Self::WorkedExample => Opening::of_example(Example::start()).await?,
        };
        Ok(Opening { keeping: Some(Keeping::Optional), position: asked_position().or(opening.position), ..opening })
    }
}

/// `?step=N`, or `?step=N.M` for a rewrite.
fn asked_position() -> Option<Position> {
    let asked = dom::address().search_params().get("step")?;
    let mut numbers = asked.split('.').map(|number| number.parse().ok());
    Some(Position { step: numbers.next()??, rewrite: numbers.next().flatten() })
}

/// A link overrides `?src=`, and a single file has no network.
fn source() -> Option<Result<Url, String>> {
    if dom::fragment().is_some() || assets::is_single_file() { None } else { network::source() }
}

impl Store {
    pub fn start(&self) {
        super::tool::take_token();
        self.connect();
        self.adopt_rescued();
        self.follow_served_file();
        let source = source();
        if !assets::is_single_file() {
            network::confine_to(source.as_ref().and_then(|source| source.as_ref().ok()));
        }
        match source {
            Some(Err(cause)) => return self.update(|state| state.notify(Tone::Error, &cause)),
            Some(Ok(url)) if !network::is_own(&url) => self.update(|state| {
                state.foreign_source = Some(url);
                state.dialog = Some(Dialog::Source);
            }),
            _ => {}
        }
        let supplied = Supplied::of_page();
        match (Entry::current(), supplied) {
            // The command was run again, or the HTML file written again, with another input.
            (Some(entry), Some(supplied)) if entry.supplied.as_ref() != Some(&supplied.id) => {
                let store = self.clone();
                self.open_when_fetched(Box::pin(async move {
                    store.adopt_rescued_patterns().await;
                    Named::Supplied(supplied).fetch().await
                }));
            }
            (entry, _) => self.arrive(entry, true),
        }
    }

    pub(super) fn return_to(&self, entry: Option<Entry>) {
        self.arrive(entry, false);
    }

    /// The user has agreed to load from the other origin that `?src=` names.
    pub fn open_source(&self, url: Url) {
        let named = Named::Source(url);
        let is_open = self.state().document.as_ref().is_some_and(|open| open.summary.id == named.id());
        let place = is_open.then(|| self.place());
        self.open_when_fetched(Box::pin(async { Ok(Opening { turn: Turn::Stay, place, ..named.fetch().await? }) }));
    }

    fn arrive(&self, entry: Option<Entry>, is_reload: bool) {
        let place = entry.as_ref().and_then(|entry| self.0.history.borrow().place_of(entry));
        let store = self.clone();
        self.open_when_fetched(Box::pin(async move {
            if is_reload {
                store.adopt_rescued_patterns().await;
            }
            let returning = match entry {
                Some(entry) => store.find_again(&entry.document, place, is_reload).await,
                None => None,
            };
            let mut opening = match returning {
                Some(opening) => opening,
                None => store.first_input().await?,
            };
            // An input that is fetched anew keeps the source that the user has added to it.
            if opening.keeping.is_some()
                && let Some(kept) = store.load_document(&opening.document.summary.id).await
            {
                let sources = &mut opening.document.content.sources;
                let fetched = std::mem::replace(sources, kept.content.sources);
                merge_sources(sources, fetched);
            }
            Ok(Opening { turn: Turn::Stay, ..opening })
        }));
    }

    /// As on any site, a reload asks the server again, and Back does not.
    async fn find_again(&self, id: &str, place: Option<Place>, is_reload: bool) -> Option<Opening> {
        let named = Named::all().into_iter().find(|named| named.id() == id);
        let kept = self.load_document(id).await.map(|document| Opening::of_kept(document, place.clone()));
        if let Some(named) = named
            && (is_reload || kept.is_none())
            && let Ok(mut fresh) = named.fetch().await
        {
            if let Some(place) = place.or_else(|| kept.as_ref()?.place.clone()) {
                (fresh.place, fresh.position) = (Some(place), None);
            }
            fresh.document.summary.title = kept.and_then(|kept| kept.document.summary.title);
            return Some(fresh);
        }
        // The link that Share left in the address is the next best thing.
        if kept.is_none() && dom::fragment().is_none() {
            let text = "The document that was open here is no longer kept in this browser.";
            self.update(|state| state.notify(Tone::Warning, text));
        }
        kept
    }

    async fn first_input(&self) -> Result<Opening, String> {
        let named = Named::all().swap_remove(0);
        if matches!(named, Named::WorkedExample)
            && let Some(document) = self.latest_if_own().await
        {
            return Ok(Opening::of_kept(document, None));
        }
        named.fetch().await
    }
}
