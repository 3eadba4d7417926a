//! What a user has open, and the requests that the page makes of it.

mod actions;
mod catalogue;
mod document;
mod graph;
mod inspector;
mod logs;
mod navigation;
mod outline;
pub mod phrasing;
pub mod protocol;
mod questions;
mod render;
mod reproducer;
pub mod run;
mod scene;
mod screen;
mod search;
mod sending;
mod session;
mod step_source;
mod teaching;
#[cfg(test)]
mod tests;

use document::Document;
use protocol::{Progress, Request, Response, TextOf, ViewState};
use session::Session;

#[derive(Default)]
pub struct Workspace {
    session: Option<Session>,
}

impl Workspace {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn handle(&mut self, request: Request, report: &mut dyn FnMut(Progress)) -> Response {
        self.respond(request, report).unwrap_or_else(Response::Failed)
    }

    /// With nothing open, the document is empty.
    fn session(&mut self) -> &mut Session {
        self.session.get_or_insert_with(|| Session::new(Document::default(), ViewState::default(), None, &mut |_| {}))
    }

    fn respond(&mut self, request: Request, report: &mut dyn FnMut(Progress)) -> Result<Response, String> {
        Ok(match request {
            Request::Open(open) => {
                let height = open.rows;
                let (document, view) = Document::open(*open)?;
                // The old module goes first, as wasm's memory never shrinks.
                self.session = None;
                let starts_lesson = document.lesson.is_some() && view == ViewState::default();
                let session = Session::new(document, view, None, report);
                let session = if starts_lesson { session.turn_to(0, height, report) } else { session };
                Response::Screen(Box::new(self.session.insert(session).screen(height)))
            }
            Request::Act(action, window) => {
                self.session();
                self.session = self.session.take().map(|session| session.act(action, window, report));
                Response::Screen(Box::new(self.session().screen(window.count)))
            }
            Request::Rows(window) => {
                let session = self.session();
                session.view.top = window.start.min(session.layout.len());
                Response::Rows(session.rows(window))
            }
            Request::Steps(window) => Response::Steps(self.session().steps(window)),
            Request::Events(window) => {
                let session = self.session();
                Response::Events(session.source.events(&session.scene, session.view.position.step, window))
            }
            Request::Outline(filter, window) => {
                Response::Outline(outline::outline(self.session().scene.lens(), &filter, window))
            }
            Request::Hover(target) => Response::Hover(self.session().hover(target)),
            Request::Passes => Response::Passes(catalogue::passes()),
            Request::WouldChange => {
                Response::WouldChange(catalogue::would_change(&self.session().scene.after.ir, report)?)
            }
            Request::Text(TextOf::Input) => Response::Text(String::clone(&self.session().document.text)),
            Request::Text(TextOf::Position) => Response::Text(self.session().module_text()),
            Request::Text(TextOf::Reproducer) => Response::Text(self.session().reproducer()?),
            Request::Text(TextOf::GraphSvg) => Response::Text(self.session().graph_svg()),
            Request::Graph(sight) => Response::Graph(self.session().graph(Some(sight))),
            Request::Complete(text) => {
                let offers = crate::query::completions(&self.session().scene.after.ir, &text);
                Response::Completions(offers.into_iter().map(|(query, about)| (query, about.to_owned())).collect())
            }
            Request::Share => self.session().link(),
            Request::ShareStep => self.session().step_alone().link(),
            Request::SnapshotFile => Response::File(self.session().snapshot_file()),
            Request::HtmlFile(site) => Response::File(self.session().html_file(&site)),
        })
    }
}
