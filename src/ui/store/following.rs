//! Follows the file that `opscope FILE` serves, whenever it is the open document.

use std::rc::Rc;
use std::time::Duration;

use wasm_bindgen_futures::spawn_local;
use yew::platform::time::sleep;

use super::Store;
use super::arrival::Supplied;
use super::keeping::Keeping;
use super::sources::served_sources;
use crate::snapshot::merge_sources;
use crate::ui::browser::files::NamedBlob;
use crate::ui::browser::network;
use crate::ui::documents::{Document, Input};

const POLL_INTERVAL: Duration = Duration::from_millis(250);
const POLL_INTERVAL_WITHOUT_SERVER: Duration = Duration::from_secs(1);

impl Store {
    pub(super) fn follow_served_file(&self) {
        if let Some(supplied) = Supplied::of_page().filter(|supplied| supplied.version.is_some()) {
            spawn_local(self.clone().follow(supplied));
        }
    }

    /// The open document, if it shows the served file, alone or in a comparison.
    fn followed(&self, supplied: &Supplied) -> Option<Rc<Document>> {
        let open = self.state().document.clone()?;
        open.content.served.as_ref()?.starts_with(&supplied.id).then_some(open)
    }

    /// A version is the input's id, a space, and then `missing`, `empty` or a fingerprint.
    async fn follow(self, supplied: Supplied) {
        let (name, mut last_version) = (&supplied.name, supplied.version.clone());
        // A version that could not be fetched, which would otherwise be tried without end.
        let mut unreadable = None;
        loop {
            sleep(if last_version.is_some() { POLL_INTERVAL } else { POLL_INTERVAL_WITHOUT_SERVER }).await;
            if self.followed(&supplied).is_none() {
                continue;
            }
            let version = network::fetch_text("input-version").await;
            // A file that is still being written would lose the place on the timeline.
            if std::mem::replace(&mut last_version, version.clone()) != version {
                continue;
            }
            let trouble = match version.as_deref().map(|version| version.strip_prefix(&supplied.id)) {
                None => Some(format!("The server has stopped. Changes to {name} will show when it is back.")),
                Some(None) => Some(format!("The server no longer serves {name}. Reload to see what it has now.")),
                Some(Some(" missing")) => Some(format!("{name} has been deleted or moved. This is its last text.")),
                Some(Some(" empty")) => Some(format!("{name} is empty now. This is its last text.")),
                Some(Some(_)) => {
                    if unreadable != version && !self.catch_up(&supplied, &version).await {
                        unreadable.clone_from(&version);
                    }
                    (unreadable == version).then(|| format!("{name} cannot be read now. This is its last text."))
                }
            };
            if self.state().served_trouble.as_deref() != trouble.as_deref() {
                self.update(|state| state.served_trouble = trouble.map(Into::into));
            }
        }
    }

    /// False if the server cannot give this version. While the page is busy, it waits for the next poll.
    async fn catch_up(&self, supplied: &Supplied, version: &Option<String>) -> bool {
        let stale =
            || self.followed(supplied).filter(|open| open.content.served != *version && !self.state().is_busy());
        if stale().is_none() {
            return true;
        }
        let Ok(blob) = network::fetch("input").await else { return false };
        let sources = served_sources().await;
        if let Some(mut open) = stale() {
            let document = Rc::make_mut(&mut open);
            document.content.input = Input::Files(vec![NamedBlob { name: supplied.name.clone(), blob }]);
            document.content.served.clone_from(version);
            merge_sources(&mut document.content.sources, sources);
            document.summary.bytes = document.content.bytes();
            document.summary.place = self.place();
            self.keep(open.clone(), Keeping::Optional);
            self.read_again(open, Store::refresh_editor);
        }
        true
    }
}
