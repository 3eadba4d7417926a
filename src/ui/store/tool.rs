//! The compiler that `opscope trace` serves. It runs only when the user steps into a pass or enters a pipeline.

use std::rc::Rc;

use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Blob;

use super::Store;
use super::keeping::Keeping;
use crate::ui::browser::files::NamedBlob;
use crate::ui::browser::storage::Storage;
use crate::ui::browser::{dom, network};
use crate::ui::documents::Input;
use crate::workspace::protocol::{Action, Direction, Position, Progress, Request, TextOf, Tone, TracedStep};

const TOKEN_KEY: &str = "opscope.token.v1";

/// Moves the token out of the address, where a link would pass it on.
pub(super) fn take_token() {
    let address = dom::address();
    if let Some(token) = address.search_params().get("token")
        && network::is_local(&address)
    {
        Storage::Session.save(TOKEN_KEY, &token);
        address.search_params().delete("token");
        dom::set_address(&address.href());
    }
}

fn token() -> Option<String> {
    Storage::Session.load(TOKEN_KEY)
}

impl Store {
    /// The step in sight, if it is of a trace and this page may call a tool.
    pub fn live_step(&self) -> Option<TracedStep> {
        token().and(self.state().screen.timeline.step.traced.clone())
    }

    /// Has the tool trace the pass at whose start the user has arrived, if that is still to do.
    pub(super) fn enter_pending_pass(&self) {
        let Position { step, rewrite: Some(0) } = self.state().screen.view.position else { return };
        let Some(live) = self.live_step().filter(|live| live.is_pending) else { return };
        self.call_tool(format!("{}/{step}", live.trace), String::new(), &live.tool, |store, blob| {
            let Some(mut open) = store.state().document.clone() else { return };
            let document = Rc::make_mut(&mut open);
            document.content.input = Input::Files(vec![NamedBlob { name: document.summary.name.clone(), blob }]);
            document.summary.bytes = document.content.bytes();
            document.summary.place = store.place();
            store.keep(open.clone(), Keeping::Optional);
            store.read_again(open, |store| {
                let screen = store.state().screen.clone();
                let Position { step, rewrite: Some(0) } = screen.view.position else { return };
                let whole = Action::Go(Position { step, rewrite: None });
                store.act(if screen.timeline.step.rewrites > 0 { Action::Rewrite(Direction::Forward) } else { whole });
            });
        });
    }

    /// Runs the tool on the IR in sight, and opens that trace as a branch.
    pub fn run_tool(&self, live: TracedStep, pipeline: String) {
        self.ask_text(Request::Text(TextOf::Source), move |store, module| {
            store.call_tool(live.trace, format!("{pipeline}\n{module}"), &live.tool, |store, blob| {
                let store = store.clone();
                spawn_local(async move {
                    if let Some(log) = JsFuture::from(blob.text()).await.ok().and_then(|text| text.as_string()) {
                        store.branch(log, String::new(), |_| {});
                    }
                });
            });
        });
    }

    fn call_tool(&self, path: String, body: String, tool: &str, on_log: fn(&Store, Blob)) {
        let (store, ticket, opening) = (self.clone(), self.abandon_fetch(), self.state().openings);
        self.update(|state| {
            state.fetching = true;
            state.progress = Some(Progress { doing: format!("Running {tool}"), done: 0, total: 0 });
        });
        spawn_local(async move {
            let answer = network::post(&format!("tool/{path}"), &token().unwrap_or_default(), &body).await;
            // The user may have cancelled, or opened something else.
            if store.0.fetches.get() != ticket {
                return;
            }
            store.update(|state| state.progress = None);
            match answer {
                Ok(log) if store.state().openings == opening => on_log(&store, log),
                Ok(_) => {}
                Err(cause) => store.update(|state| state.notify(Tone::Error, &cause)),
            }
            store.abandon_fetch();
        });
    }
}
