//! The bar at the bottom, and notices.

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use crate::ui::store::{Offer, Store, use_page};
use crate::ui::widgets::{Icon, IconButton, RichText, tone_class, tone_icon};
use crate::workspace::protocol::{Progress, Tone};

/// Shorter work ends before a progress bar could be read.
const PATIENCE_MS: u32 = 300;
const NOTICE_MS: u32 = 5_000;

#[component]
pub fn StatusBar() -> Html {
    let (store, state) = use_page();
    let is_slow = use_state_eq(|| false);
    let set_slow = is_slow.setter();
    use_effect_with(state.is_busy(), move |&is_busy| {
        set_slow.set(false);
        let timer = is_busy.then(|| Timeout::new(PATIENCE_MS, move || set_slow.set(true)));
        move || drop(timer)
    });
    let document = &state.screen.document;
    html! {
        <div class="status-bar">
            if *is_slow {
                { view_progress(state.progress.as_ref()) }
                <button type="button" class="offer" onclick={store.callback(|store, _| store.cancel())}>{ "Cancel" }</button>
            } else {
                <span class="status-hover"><RichText text={state.hover.summary.clone()} inert=true /></span>
            }
            if state.session.is_some() {
                <span class="status-file">{ &document.name }{ " · " }{ file_size(document.bytes) }</span>
            }
        </div>
    }
}

fn view_progress(progress: Option<&Progress>) -> Html {
    let doing = progress.map_or("Working", |progress| &progress.doing);
    html! {
        <label class="status-progress">
            if let Some(Progress { done, total: total @ 1.., .. }) = progress {
                <progress max={total.to_string()} value={done.to_string()} />
            } else {
                <progress />
            }
            { doing }{ "…" }
        </label>
    }
}

fn file_size(bytes: u32) -> String {
    match bytes {
        ..1_000 => format!("{bytes} bytes"),
        1_000..1_000_000 => format!("{}.{} kB", bytes / 1_000, bytes / 100 % 10),
        _ => format!("{}.{} MB", bytes / 1_000_000, bytes / 100_000 % 10),
    }
}

#[component]
pub fn NoticeBar() -> Html {
    let (store, state) = use_page();
    let dismiss = store.callback(|store, ()| store.update(|state| state.notice = None));
    let fade = dismiss.clone();
    use_effect_with(state.notice.clone(), move |notice| {
        let fades = notice.as_ref().is_some_and(|notice| notice.tone == Tone::Plain);
        let timer = fades.then(|| Timeout::new(NOTICE_MS, move || fade.emit(())));
        move || drop(timer)
    });
    html! {
        <div class="notices" aria-live="polite">
            if let Some(notice) = &state.notice {
                <div class={classes!("notice", tone_class(notice.tone))} role={(notice.tone != Tone::Plain).then_some("alert")}>
                    { tone_icon(notice.tone) }
                    <div>
                        <p>{ &*notice.text }</p>
                        { notice.offer.map(|offer| view_offer(&store, offer)) }
                    </div>
                    <IconButton icon={Icon::CLOSE} label="Dismiss" onclick={dismiss.reform(drop)} />
                </div>
            }
        </div>
    }
}

fn view_offer(store: &Store, offer: Offer) -> Html {
    let button = |label: &'static str, run: fn(&Store)| {
        html! { <button type="button" class="offer" onclick={store.callback(move |store, _| run(store))}>{ label }</button> }
    };
    html! {
        <div class="button-row notice-offers">
            if offer == Offer::StepOrFiles {
                { button("Link to this step alone", Store::share_step) }
            }
            { button("Snapshot file", Store::save_snapshot) }
            { button("HTML file", Store::save_html) }
        </div>
    }
}
