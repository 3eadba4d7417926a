//! Sends requests to the worker one at a time, and replaces the worker when it dies.

use std::collections::VecDeque;
use std::mem::discriminant;

use web_sys::Blob;

use super::Store;
use super::connection::Connection;
use crate::ui::wire::FromWorker;
use crate::workspace::protocol::{Action, Request, Response, Tone};

pub(super) struct Job {
    pub request: Request,
    pub blobs: Vec<Blob>,
    /// It opens another document, rather than a new text of the open one.
    pub changes_document: bool,
    /// The page is not busy while it waits for this.
    is_background: bool,
    /// Not called for [`Response::Failed`], which becomes a notice.
    on_answer: Box<OnAnswer>,
}

type OnAnswer = dyn FnOnce(&Store, &Request, Response);

impl Job {
    pub fn new(request: Request, on_answer: impl FnOnce(&Store, &Request, Response) + 'static) -> Self {
        Self {
            request,
            blobs: Vec::new(),
            changes_document: false,
            is_background: false,
            on_answer: Box::new(on_answer),
        }
    }
}

#[derive(Default)]
pub(super) struct Queue {
    connection: Option<Connection>,
    is_ready: bool,
    /// The worker has the session open. A new one must first be given it again.
    has_session: bool,
    is_restoring: bool,
    running: Option<Job>,
    waiting: VecDeque<Job>,
}

/// Whether `newer` makes it pointless to send `older`, so that scrolling or dragging never builds
/// up a backlog.
fn supersedes(newer: &Request, older: &Request) -> bool {
    match (newer, older) {
        (
            Request::Act(
                newer @ (Action::Go(_)
                | Action::Search(_)
                | Action::SetPoint(_)
                | Action::Select(_)
                | Action::SetOptions(_)),
                _,
            ),
            Request::Act(older, _),
        ) => discriminant(newer) == discriminant(older),
        (
            Request::Open(_)
            | Request::Rows(_)
            | Request::Steps(_)
            | Request::Events(_)
            | Request::Outline(..)
            | Request::SourceRows(_)
            | Request::Graph(_)
            | Request::Complete(_)
            | Request::Hover(_),
            _,
        ) => discriminant(newer) == discriminant(older),
        _ => false,
    }
}

impl Store {
    /// Asks the engine. A failure is shown to the user instead of answered.
    pub fn ask(&self, request: Request, on_answer: impl FnOnce(&Store, Response) + 'static) {
        self.enqueue(Job::new(request, |store, _, response| on_answer(store, response)));
    }

    /// For what follows the pointer or a scrollbar, and should not make the page flicker to busy.
    pub fn ask_in_background(&self, request: Request, on_answer: impl FnOnce(&Store, Response) + 'static) {
        self.enqueue(Job { is_background: true, ..Job::new(request, |store, _, response| on_answer(store, response)) });
    }

    pub(super) fn enqueue(&self, mut job: Job) {
        {
            let waiting = &mut self.0.queue.borrow_mut().waiting;
            if let Some(older) = waiting.iter().position(|older| supersedes(&job.request, &older.request)) {
                job.is_background &= waiting.remove(older).is_some_and(|older| older.is_background);
            }
            waiting.push_back(job);
        }
        self.advance();
    }

    /// For the second half of the job that has just been answered.
    pub(super) fn enqueue_first(&self, job: Job) {
        self.0.queue.borrow_mut().waiting.push_front(job);
        self.advance();
    }

    /// Abandons the work in hand, and goes back to the last screen.
    pub fn cancel(&self) {
        self.abandon_fetch();
        self.replace_worker(Tone::Plain, "Cancelled.");
    }

    fn advance(&self) {
        if !self.connect() {
            return self.replace_worker(Tone::Error, "The engine cannot start: this browser refused its worker.");
        }
        self.send_next();
        let working = {
            let queue = self.0.queue.borrow();
            queue.running.iter().chain(&queue.waiting).any(|job| !job.is_background)
        };
        if working != self.state().working {
            self.update(|state| {
                state.working = working;
                state.progress = None;
            });
        }
    }

    /// Starts a worker if there is none. False if the browser refuses.
    pub(super) fn connect(&self) -> bool {
        let connection = &mut self.0.queue.borrow_mut().connection;
        if connection.is_none() {
            *connection = Connection::start(self.callback(Store::receive));
        }
        connection.is_some()
    }

    fn send_next(&self) {
        let queue = &mut *self.0.queue.borrow_mut();
        let (Some(next), Some(connection)) = (queue.waiting.front(), &queue.connection) else { return };
        if !queue.is_ready || queue.running.is_some() {
            return;
        }
        let needs_session = !queue.has_session && !matches!(next.request, Request::Open(_) | Request::Passes);
        let restoration = needs_session.then(|| self.restoration()).flatten();
        queue.is_restoring = restoration.is_some();
        queue.running = restoration.or_else(|| queue.waiting.pop_front());
        if let Some(job) = &mut queue.running {
            // An earlier answer may have scrolled since this was asked.
            if let Request::Act(_, window) | Request::Rows(window) = &mut job.request {
                *window = self.0.window.get();
            }
            connection.post(&job.request, &job.blobs);
        }
    }

    fn receive(&self, message: FromWorker) {
        match message {
            FromWorker::Ready => self.0.queue.borrow_mut().is_ready = true,
            FromWorker::Progress(progress) => self.update(|state| state.progress = Some(progress)),
            FromWorker::Response(response) => self.finish(response),
            FromWorker::Died(cause) => return self.mourn(&cause),
        }
        self.advance();
    }

    fn finish(&self, response: Response) {
        let Some(job) = self.0.queue.borrow_mut().running.take() else { return };
        if let Response::Failed(cause) = response {
            let mut queue = self.0.queue.borrow_mut();
            if queue.is_restoring {
                queue.waiting.retain(|job| matches!(job.request, Request::Open(_)));
            }
            drop(queue);
            return self.update(|state| state.notify(Tone::Error, &cause));
        }
        if matches!(job.request, Request::Open(_)) {
            self.0.queue.borrow_mut().has_session = true;
        }
        (job.on_answer)(self, &job.request, response);
    }

    fn mourn(&self, cause: &str) {
        if self.0.queue.borrow().has_session {
            let text = format!("The engine stopped ({cause}). A new one has started, and nothing was lost.");
            self.replace_worker(Tone::Warning, &text);
        } else {
            self.replace_worker(
                Tone::Error,
                &format!("The engine stopped ({cause}). Your next action starts another."),
            );
        }
    }

    fn replace_worker(&self, tone: Tone, notice: &str) {
        let had_session = self.0.queue.take().has_session;
        self.update(|state| {
            state.notify(tone, notice);
            state.playing = false;
            state.working = false;
        });
        // If restoring the session is what failed, trying again at once would never end.
        if let Some(job) = self.restoration().filter(|_| had_session) {
            self.enqueue(job);
        }
    }

    /// Whether such a job is running or waiting.
    pub(super) fn has_job(&self, wanted: fn(&Job) -> bool) -> bool {
        let queue = self.0.queue.borrow();
        queue.running.iter().chain(&queue.waiting).any(wanted)
    }

    /// False from a worker's death until its successor has the session open.
    pub(super) fn has_session(&self) -> bool {
        self.0.queue.borrow().has_session
    }
}
