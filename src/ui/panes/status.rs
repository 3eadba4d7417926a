//! The bar at the bottom, and notices.

use gloo_timers::callback::Timeout;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::ui::browser::files::size_in_words;
use crate::ui::store::{Dialog, Offer, Store, use_page};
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
    html! {
        <div class="status-bar">
            if *is_slow {
                { view_progress(state.progress.as_ref()) }
                <button type="button" class="offer" onclick={store.callback(|store, _| store.cancel())}>{ "Cancel" }</button>
            } else {
                <span class="status-hover"><RichText text={state.hover.summary.clone()} inert=true /></span>
            }
            if let Some(summary) = state.document.as_ref().map(|open| &open.summary) {
                <span class="status-file">
                    { summary.shown_name() }{ " · " }{ size_in_words(state.screen.document.bytes.into()) }
                </span>
                if !state.is_kept(&summary.id) {
                    <span class="document-flag tone-warning" title="The browser has not stored this document">{ "not kept" }</span>
                }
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
                        if let Some(link) = &notice.link {
                            <input class="notice-link" type="text" readonly=true aria-label="Link" value={link.clone()}
                                onfocus={|event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select()} />
                        }
                        if !notice.offers.is_empty() {
                            <div class="button-row notice-offers">
                                { notice.offers.iter().map(|&offer| view_offer(&store, offer)).collect::<Html>() }
                            </div>
                        }
                    </div>
                    <IconButton icon={Icon::CLOSE} label="Dismiss" onclick={dismiss.reform(drop)} />
                </div>
            }
        </div>
    }
}

fn view_offer(store: &Store, offer: Offer) -> Html {
    let (label, run): (_, fn(&Store)) = match offer {
        Offer::StepLink => ("Link to this step alone", Store::share_step),
        Offer::Html => ("HTML file", Store::save_html),
        Offer::Snapshot => ("Snapshot file", Store::save_snapshot),
        Offer::LinkBase => ("Set a public address…", |store| store.show_dialog(Some(Dialog::LinkBase))),
        Offer::Documents => ("Recent documents", |store| store.show_dialog(Some(Dialog::Documents))),
    };
    html! { <button type="button" class="offer" onclick={store.callback(move |store, _| run(store))}>{ label }</button> }
}
