//! The rewrites and refusals of the current pass.

use yew::prelude::*;

use crate::ui::store::use_page;
use crate::ui::widgets::{ListSource, RichText, Scroller, tone_class, tone_icon, use_remote_list};
use crate::workspace::protocol::{Event, Request, Response, Span, Text, Tone};

#[component]
pub fn Events() -> Html {
    let (store, state) = use_page();
    let source = ListSource {
        request: |_, window| Request::Events(window),
        in_response: |response| if let Response::Events(events) = response { Some(events) } else { None },
        in_screen: |screen| screen.events.as_ref(),
    };
    let (events, on_window) = use_remote_list(String::new(), source);
    if events.total == 0 {
        return Html::default();
    }
    let current = state.screen.view.position.rewrite.and_then(|rewrite| rewrite.checked_sub(1));
    let view = |(index, event): (u32, &Event)| {
        html! {
            <button key={index} type="button" class={classes!("event", tone_class(event.tone))}
                title={format!("{} ({})", words(&event.text), event.reason)} aria-current={(current == Some(index)).then_some("step")}
                onclick={store.on_click(event.action.clone())}>
                <span class="event-mark">
                    if event.tone == Tone::Rewrite {
                        { index + 1 }
                    } else {
                        { tone_icon(event.tone) }<span class="unseen">{ "Not done:" }</span>
                    }
                </span>
                <span class="event-text"><RichText text={event.text.clone()} inert=true /></span>
            </button>
        }
    };
    html! {
        <>
            <div class="pane-head divider"><h2>{ "Rewrites and refusals" }</h2></div>
            <Scroller class="events" label="Rewrites and refusals" total={events.total} start={events.start}
                follow={current} {on_window}>
                { (events.start..).zip(&events.items).map(view).collect::<Html>() }
            </Scroller>
        </>
    }
}

/// For the tooltip of a sentence that is cut short.
fn words(text: &Text) -> String {
    let words_of = |span| {
        let (Span::Plain(words)
        | Span::Quiet(words)
        | Span::Code(words)
        | Span::Link(words, _)
        | Span::Button(words, _)) = span;
        words
    };
    text.iter().cloned().map(words_of).collect()
}
