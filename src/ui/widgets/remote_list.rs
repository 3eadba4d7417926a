//! Follows a window of a list that the engine holds.

use std::rc::Rc;

use yew::prelude::*;

use crate::ui::store::use_page;
use crate::workspace::protocol::{Request, Response, Slice, Window};

/// Items beyond each end of the window, so that scrolling and tabbing find them there.
const MARGIN: u32 = 12;

/// Gives the items in sight, and the callback that says which those are. It asks again after each
/// screen, and when `filter` changes.
#[hook]
pub fn use_remote_list<T: 'static>(
    filter: String,
    request: fn(String, Window) -> Request,
    items_of: fn(Response) -> Option<Slice<T>>,
) -> (Rc<Slice<T>>, Callback<Window>) {
    let (store, state) = use_page();
    let window = use_state_eq(|| Window { start: 0, count: MARGIN });
    let slice = use_state(Rc::<Slice<T>>::default);
    let set_slice = slice.setter();
    use_effect_with((state.revision, *window, filter), move |(revision, window, filter)| {
        if *revision > 0 {
            let wider = Window { start: window.start.saturating_sub(MARGIN), count: window.count + 2 * MARGIN };
            store.ask(request(filter.clone(), wider), move |_, response| {
                if let Some(items) = items_of(response) {
                    set_slice.set(Rc::new(items));
                }
            });
        }
    });
    ((*slice).clone(), Callback::from(move |in_sight| window.set(in_sight)))
}
