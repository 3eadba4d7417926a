//! What a user has open, and the requests that the page makes of it.

mod actions;
mod answers;
mod branch;
mod catalogue;
mod costs;
mod dialects;
mod document;
mod execution;
mod frame;
mod graph;
mod inspector;
pub mod logs;
mod navigation;
mod outline;
mod patterns;
pub mod phrasing;
mod problems;
pub mod protocol;
mod render;
mod reproducer;
pub mod run;
mod scene;
mod screen;
mod search;
mod selection;
mod sending;
mod session;
mod slice;
mod source;
mod step_counts;
mod step_source;
mod step_tree;
mod stored_view;
mod teaching;
#[cfg(test)]
mod tests;
mod timeline;
mod viewport;

#[cfg(not(target_arch = "wasm32"))]
pub use teaching::faults_of_lesson;

use crate::ir::Context;
use document::Document;
use protocol::{Action, Panel, Progress, Request, Response, Screen, TextOf, ViewState, Window};
use session::Session;
use stored_view::{EarlierTexts, FirstView};

#[derive(Default)]
pub struct Workspace {
    session: Option<Session>,
    /// Owns the types, attributes and dialects of the open document.
    context: Option<Context>,
    earlier_texts: EarlierTexts,
    /// As the page last asked for them.
    steps_in_sight: Option<Window>,
    events_in_sight: Option<Window>,
}

impl Workspace {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn handle(&mut self, request: Request, report: &mut dyn FnMut(Progress)) -> Response {
        let context = match request {
            // SAFETY: responses are plain data, and only the session keeps handles. It goes before its context does.
            Request::Open(_) => unsafe { Context::new() },
            _ => self.context.clone().unwrap_or_else(Context::current),
        };
        context.enter(|| self.respond(request, report)).unwrap_or_else(Response::Failed)
    }

    /// With nothing open, the document is empty.
    fn session(&mut self) -> &mut Session {
        self.session.get_or_insert_with(|| Session::new(Document::default(), ViewState::default(), None, &mut |_| {}))
    }

    fn screen(&mut self, report: &mut dyn FnMut(Progress)) -> Screen {
        let (steps, events) = (self.steps_in_sight, self.events_in_sight);
        let session = self.session();
        let (screen, frame) = (session.screen(report), session.frame());
        Screen {
            steps: steps.map(|window| (window, frame.steps(window))),
            events: events.map(|window| (window, frame.events(window))),
            ..screen
        }
    }

    fn respond(&mut self, request: Request, report: &mut dyn FnMut(Progress)) -> Result<Response, String> {
        Ok(match request {
            Request::Open(open) => {
                let (height, may_be_edit) = (open.rows, open.stored_view.is_some());
                let is_link = open.link.is_some();
                let (document, view) = Document::open(*open)?;
                // The old module goes first, as wasm's memory never shrinks.
                if let (Some(session), true) = (self.session.take(), may_be_edit) {
                    self.earlier_texts.add(&session);
                }
                self.context = Some(Context::current());
                let starts_afresh = matches!(&view, FirstView::Live(view) if **view == ViewState::default());
                let mut session = Session::open(document, view, &self.earlier_texts, report);
                self.earlier_texts.drop_large();
                session.viewport.set_window(Window { start: session.viewport.top, count: height }, u32::MAX);
                if starts_afresh && !is_link {
                    session.go_to_failure();
                }
                // Only the user's own view can say that source may go out; one in a link or a file cannot.
                session.viewport.options.source.is_shared &= may_be_edit;
                if starts_afresh && !session.document.sources.is_empty() {
                    session.viewport.options.panel = Panel::Source;
                }
                let session = if starts_afresh { session.turn_to(0, report) } else { session };
                let dialects = session.document.needed_dialects();
                let sources = session.document.sources.to_vec();
                self.session = Some(session);
                let mut screen = self.screen(report);
                screen.document.dialects = dialects;
                screen.document.sources = sources;
                Response::Screen(Box::new(screen))
            }
            Request::Act(Action::SetPipeline(pipeline), _) if self.session().branches_for(&pipeline) => {
                Response::Text(self.session().branch_text())
            }
            Request::Act(action, window) => {
                self.session();
                self.session = self.session.take().map(|session| session.act(action, window, report));
                Response::Screen(Box::new(self.screen(report)))
            }
            Request::Rows(window) => {
                let session = self.session();
                session.scroll(window);
                Response::Rows(session.frame().rows())
            }
            Request::Steps(window) => {
                self.steps_in_sight = Some(window);
                Response::Steps(self.session().frame().steps(window))
            }
            Request::Events(window) => {
                self.events_in_sight = Some(window);
                Response::Events(self.session().frame().events(window))
            }
            Request::Outline(filter, window) => {
                Response::Outline(outline::outline(self.session().timeline.scene.lens(), &filter, window))
            }
            Request::Hover(target) => Response::Hover(self.session().frame().hover(target)),
            Request::ImportDialects(files) => Response::Dialects(dialects::import(files)?),
            Request::SourcePaths(files) => Response::SourcePaths(source::source_paths(self.session(), &files)),
            Request::ReadSources(files) => Response::Sources(source::read_sources(files)?),
            Request::SourceRows(window) => Response::SourceRows(self.session().frame().source_rows(window)),
            Request::ReadArray(file) => Response::Text(execution::read_array(&file)?),
            Request::Passes => Response::Passes(catalogue::passes()),
            Request::WouldChange => {
                Response::WouldChange(catalogue::would_change(&self.session().timeline.scene.after.ir, report)?)
            }
            Request::Text(TextOf::Input) => Response::Text(String::clone(&self.session().document.text)),
            Request::Text(TextOf::Lesson) => Response::Text(self.session().document.lesson_file()),
            Request::Text(TextOf::Position) => Response::Text(self.session().module_text()),
            Request::Text(TextOf::Source) => {
                Response::Text(String::clone(self.session().timeline.scene.after.ir.source()))
            }
            Request::Text(TextOf::Branch) => Response::Text(self.session().branch_text()),
            Request::Text(TextOf::Reproducer) => Response::Text(self.session().reproducer()?),
            Request::Text(TextOf::GraphSvg) => Response::Text(self.session().frame().graph_svg()),
            Request::Text(TextOf::PatternDraft) => Response::Text(self.session().frame().pattern_draft()?),
            Request::CompleteOp(typed) => {
                Response::Completions(crate::pdll::op_completions(&self.session().timeline.scene.old_lens(), &typed))
            }
            Request::Graph(sight) => Response::Graph(self.session().frame().graph(Some(sight))),
            Request::Complete(text) => {
                let offers = crate::query::completions(&self.session().timeline.scene.after.ir, &text);
                Response::Completions(offers.into_iter().map(|(query, about)| (query, about.to_owned())).collect())
            }
            Request::Share => self.session().link(),
            Request::ShareStep => self.session().step_alone().link(),
            Request::SnapshotFile => Response::File(self.session().snapshot_file()),
            Request::HtmlFile(site) => Response::File(self.session().html_file(&site)),
        })
    }
}
