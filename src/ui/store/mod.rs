//! The page's one store. Components read a [`State`] and call the store's methods; every change
//! goes through [`Store::update`].

mod actions;
mod arguments;
mod arrival;
mod connection;
mod dialects;
mod editing;
mod following;
mod history;
mod keeping;
mod lessons;
mod opening;
mod patterns;
mod queue;
mod sending;
mod sources;
mod state;
mod tool;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use yew::prelude::*;

pub use editing::Editing;
pub use sending::{link_base, set_link_base};
pub use state::*;

use super::documents::Content;
use crate::workspace::protocol::{Action, StoredView, Window};

#[derive(Clone)]
pub struct Store(Rc<Shared>);

#[derive(Default)]
struct Shared {
    state: RefCell<Rc<State>>,
    on_change: Callback<()>,
    queue: RefCell<queue::Queue>,
    /// The rows of the IR that are in sight. No component depends on it, so it is not state.
    window: Cell<Window>,
    history: RefCell<history::History>,
    keeper: RefCell<keeping::Keeper>,
    /// The latest editor of patterns. Its panel owns it, so it is not state.
    pattern_editor: RefCell<Option<Rc<Editing>>>,
    /// What the engine last read. An edit that it is still at work on is only in the document.
    read: RefCell<Option<Content>>,
    /// The view from before an edit after which the passes cannot run.
    view_before_errors: RefCell<Option<StoredView>>,
    /// The tables of the dialects that the user has loaded since the page opened.
    loaded_dialects: RefCell<Vec<String>>,
    /// Counts the fetches of documents, of which only the latest may open.
    fetches: Cell<u32>,
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Store {
    pub fn new(on_change: Callback<()>) -> Self {
        let window = Cell::new(Window { start: 0, count: 50 });
        let loaded_dialects = dialects::served_tables().into();
        Self(Rc::new(Shared { on_change, window, loaded_dialects, ..Shared::default() }))
    }

    pub fn state(&self) -> Rc<State> {
        self.0.state.borrow().clone()
    }

    pub fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = State::clone(&self.state());
        change(&mut state);
        self.0.state.replace(Rc::new(state));
        self.0.on_change.emit(());
    }

    /// An event handler that is given the store.
    pub fn callback<E: 'static>(&self, handle: impl Fn(&Store, E) + 'static) -> Callback<E> {
        let store = self.clone();
        Callback::from(move |event| handle(&store, event))
    }

    /// A click handler that does the action.
    pub fn on_click(&self, action: Action) -> Callback<MouseEvent> {
        self.callback(move |store, _| store.act(action.clone()))
    }
}

/// The context through which components follow the state.
#[derive(Clone)]
pub struct Current(pub Rc<State>);

impl PartialEq for Current {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[hook]
pub fn use_store() -> Store {
    use_context().expect("the app provides the store")
}

/// Renders the component again at each change.
#[hook]
pub fn use_page() -> (Store, Rc<State>) {
    let Current(state) = use_context().expect("the app provides the state");
    (use_store(), state)
}
