//! Puts off rendering what is out of sight.

use gloo_timers::callback::Timeout;
use yew::prelude::*;

const DELAY_MS: u32 = 120;

/// Whether `contents` have been the same for a moment.
#[hook]
pub fn use_after_delay<T: Clone + PartialEq + 'static>(contents: T) -> bool {
    let lasting = use_state_eq(|| None);
    let set_lasting = lasting.setter();
    let has_lasted = lasting.as_ref() == Some(&contents);
    use_effect_with(contents, move |contents| {
        let contents = contents.clone();
        let timer = Timeout::new(DELAY_MS, move || set_lasting.set(Some(contents)));
        move || drop(timer)
    });
    has_lasted
}
