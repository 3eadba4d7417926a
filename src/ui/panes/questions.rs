//! Above the IR: the query box, and the controls of a slice.

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use crate::ui::browser::dom;
use crate::ui::store::{Store, use_page};
use crate::ui::widgets::{Icon, IconButton, RichText};
use crate::workspace::protocol::{Action, Direction, Request, Response, SliceView};

const DEPTHS: [Option<u32>; 8] = [Some(1), Some(2), Some(3), Some(5), Some(10), Some(20), Some(50), None];

#[component]
pub fn Questions() -> Html {
    let (_, state) = use_page();
    html! {
        <>
            if state.querying || !state.screen.view.query.is_empty() {
                <QueryBar />
            }
            if let Some(slice) = state.screen.view.slice {
                <SliceBar {slice} />
            }
        </>
    }
}

#[component]
fn QueryBar() -> Html {
    let (store, state) = use_page();
    let (input, offers) = (use_node_ref(), use_state_eq(Vec::<(String, String)>::new));
    let wants_focus = state.querying;
    use_effect_with((input.clone(), state.screen.view.query.clone()), move |(input, query)| {
        if let Some(input) = input.cast::<HtmlInputElement>() {
            input.set_value(query);
            wants_focus.then(|| input.focus());
        }
    });
    let complete = {
        let offers = offers.setter();
        store.callback(move |store, text: String| {
            let offers = offers.clone();
            store.ask(Request::Complete(text), move |_, response| {
                if let Response::Completions(found) = response {
                    offers.set(found);
                }
            });
        })
    };
    let onsubmit = {
        let input = input.clone();
        store.callback(move |store, event: SubmitEvent| {
            event.prevent_default();
            input.cast::<HtmlInputElement>().inspect(|input| store.act(Action::Query(input.value())));
        })
    };
    let error = state.screen.answers.as_ref().and_then(|answers| answers.as_ref().err());
    html! {
        <form class="question" {onsubmit}>
            <label for="query">{ "Query" }</label>
            <input id="query" ref={input} type="text" list="query-offers" placeholder="op(\"arith.*\").getUsers()"
                autocomplete="off" autocapitalize="off" spellcheck="false" aria-invalid={error.map(|_| "true")}
                oninput={complete.reform(|event: InputEvent| dom::input_value(&event))}
                onfocus={complete.reform(|event: FocusEvent| dom::input_value(&event))} />
            <datalist id="query-offers">
                { offers.iter().map(|(query, about)| html! { <option value={query.clone()}>{ about }</option> }).collect::<Html>() }
            </datalist>
            if let Some(Ok(count)) = &state.screen.answers {
                <span class="quiet" role="status">{ count }</span>
            }
            <IconButton icon={Icon::CLOSE} label="Close the query" shortcut="q" onclick={store.callback(|store, _| store.toggle_query())} />
            if let Some(error) = error {
                <p class="question-error tone-error" role="alert">{ Icon::ERROR.view() }{ error }</p>
            }
        </form>
    }
}

#[derive(Properties, PartialEq)]
struct SliceBarProps {
    slice: SliceView,
}

#[component]
fn SliceBar(&SliceBarProps { slice }: &SliceBarProps) -> Html {
    let (store, state) = use_page();
    let on_depth = store.callback(move |store, event: Event| {
        let depth = event.target_unchecked_into::<HtmlSelectElement>().value().parse().ok();
        store.act(Action::SetSlice(Some(SliceView { depth, ..slice })));
    });
    let view_depth = |depth: Option<u32>| {
        html! { <option selected={depth == slice.depth}>{ depth.map_or("all".to_owned(), |depth| depth.to_string()) }</option> }
    };
    let (turn, direction) = match slice.direction {
        Direction::Back => ("Forward instead", Direction::Forward),
        Direction::Forward => ("Backward instead", Direction::Back),
    };
    html! {
        <div class="question slice" role="group" aria-label="Slice">
            <p><RichText text={state.screen.slice.clone()} /></p>
            <label>{ "Depth " }<select onchange={on_depth}>{ DEPTHS.into_iter().map(view_depth).collect::<Html>() }</select></label>
            <button type="button" onclick={store.on_click(Action::SetSlice(Some(SliceView { direction, ..slice })))}>{ turn }</button>
            <button type="button" onclick={store.callback(|store, _| Store::save_reproducer(store))}>{ "Save a reproducer" }</button>
            <IconButton icon={Icon::CLOSE} label="Show everything again" onclick={store.on_click(Action::SetSlice(None))} />
        </div>
    }
}
