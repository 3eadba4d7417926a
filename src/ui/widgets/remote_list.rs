//! Follows a window of a list that the engine holds.

use std::rc::Rc;

use yew::prelude::*;

use crate::ui::store::{Store, use_page};
use crate::workspace::protocol::{InSight, Request, Response, Screen, Window, Windowed};

/// Items beyond each end of the window, so that scrolling and tabbing find them there.
const MARGIN: u32 = 12;

/// How to get the items of one of the engine's lists.
pub struct ListSource<T> {
    /// Takes the filter.
    pub request: fn(String, Window) -> Request,
    pub in_response: fn(Response) -> Option<Windowed<T>>,
    /// A screen may bring the items for the window that was last asked for.
    pub in_screen: fn(&Screen) -> Option<&InSight<T>>,
}

/// Gives the items in sight, and the callback that says which those are. It asks again when `filter` changes, and after
/// each screen that does not bring them.
#[hook]
pub fn use_remote_list<T: Clone + 'static>(
    filter: String,
    source: ListSource<T>,
) -> (Rc<Windowed<T>>, Callback<Window>) {
    let (store, state) = use_page();
    let window = use_state_eq(|| Window { start: 0, count: MARGIN });
    let wider = Window { start: window.start.saturating_sub(MARGIN), count: window.count + 2 * MARGIN };
    let slice = use_mut_ref(Rc::<Windowed<T>>::default);
    let brought = use_memo((state.revision, wider), |_| {
        let (window, items) = (source.in_screen)(&state.screen)?;
        (*window == wider).then(|| Rc::new(items.clone()))
    });
    let is_brought = brought.is_some();
    if let Some(items) = &*brought {
        slice.replace(items.clone());
    }

    let (latest, render_again) = (slice.clone(), use_force_update());
    let last_contents = use_mut_ref(|| (0, String::new()));
    use_effect_with(((state.revision, filter), wider), move |(contents, wider)| {
        let is_new = contents.0 > 0 && last_contents.replace(contents.clone()) != *contents;
        if is_brought && is_new {
            return;
        }
        let request = (source.request)(contents.1.clone(), *wider);
        let on_answer = move |_: &Store, response| {
            if let Some(items) = (source.in_response)(response) {
                latest.replace(Rc::new(items));
                render_again.force_update();
            }
        };
        if is_new {
            store.ask(request, on_answer);
        } else if store.state().document.is_some() {
            store.ask_in_background(request, on_answer);
        }
    });
    let items = slice.borrow().clone();
    (items, Callback::from(move |in_sight| window.set(in_sight)))
}
