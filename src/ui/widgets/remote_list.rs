//! Follows a window of a list that the engine holds.

use std::rc::Rc;

use yew::prelude::*;

use crate::ui::store::{Store, use_page};
use crate::workspace::protocol::{Request, Response, Window, Windowed};

/// Items beyond each end of the window, so that scrolling and tabbing find them there.
const MARGIN: u32 = 12;

/// Gives the items in sight, and the callback that says which those are. It asks again after each
/// screen, and when `filter` changes.
#[hook]
pub fn use_remote_list<T: 'static>(
    filter: String,
    request: fn(String, Window) -> Request,
    items_of: fn(Response) -> Option<Windowed<T>>,
) -> (Rc<Windowed<T>>, Callback<Window>) {
    let (store, state) = use_page();
    let window = use_state_eq(|| Window { start: 0, count: MARGIN });
    let slice = use_state(Rc::<Windowed<T>>::default);
    let set_slice = slice.setter();
    let last_contents = use_mut_ref(|| (0, String::new()));
    use_effect_with(((state.revision, filter), *window), move |(contents, window)| {
        let wider = Window { start: window.start.saturating_sub(MARGIN), count: window.count + 2 * MARGIN };
        let request = request(contents.1.clone(), wider);
        let on_answer = move |_: &Store, response| {
            if let Some(items) = items_of(response) {
                set_slice.set(Rc::new(items));
            }
        };
        if contents.0 > 0 && last_contents.replace(contents.clone()) != *contents {
            store.ask(request, on_answer);
        } else if store.state().document.is_some() {
            store.ask_in_background(request, on_answer);
        }
    });
    ((*slice).clone(), Callback::from(move |in_sight| window.set(in_sight)))
}
