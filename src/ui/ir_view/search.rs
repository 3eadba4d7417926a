//! The search box, and keeping its current match in sight.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::ui::browser::dom;
use crate::ui::store::{State, use_page};
use crate::ui::widgets::{Icon, IconButton};
use crate::workspace::protocol::{Action, Direction, Landmark};

#[component]
pub fn Search() -> Html {
    let (store, state) = use_page();
    let input = use_node_ref();
    let search = state.screen.view.search.clone();
    use_effect_with((input.clone(), state.openings), move |(input, _)| {
        input.cast::<HtmlInputElement>().inspect(|input| input.set_value(&search));
    });
    let oninput = store.callback(|store, event: InputEvent| store.act(Action::Search(dom::input_value(&event))));
    let onkeydown = store.callback(|store, event: KeyboardEvent| match event.key().as_str() {
        "Enter" if event.shift_key() => store.act(Action::Jump(Landmark::Match, Direction::Back)),
        "Enter" => store.act(Action::Jump(Landmark::Match, Direction::Forward)),
        "Escape" => {
            event.prevent_default();
            dom::focus(".ir");
        }
        _ => {}
    });
    let jump = |direction| store.on_click(Action::Jump(Landmark::Match, direction));
    let matches = &state.screen.matches;
    let search_box = html! {
        <div class="search" role="search">
            { Icon::SEARCH.view() }
            <input ref={input} type="search" aria-label="Search" placeholder="Search" spellcheck="false" {oninput} {onkeydown} />
            <span class="quiet" role="status">{ matches }</span>
            if !matches.is_empty() {
                <IconButton icon={Icon::UP} label="Previous match" shortcut="N" onclick={jump(Direction::Back)} />
                <IconButton icon={Icon::DOWN} label="Next match" shortcut="n" onclick={jump(Direction::Forward)} />
            }
        </div>
    };
    html! {
        <>
            { search_box }
            if !matches.is_empty() && state.screen.timeline.steps > 1 {
                <button type="button" title="List the steps that have this text, in the inspector"
                    onclick={store.on_click(Action::SearchAllSteps)}>{ "All steps" }</button>
            }
        </>
    }
}

/// The engine scrolls to a match's row. This scrolls sideways, once for each match, as soon as that row is rendered.
#[hook]
pub fn use_match_in_sight(state: &State) {
    let shown = use_mut_ref(|| None);
    let screen = &state.screen;
    let current = Some((screen.view.position, screen.view.search.clone(), screen.matches.clone()));
    let is_searching = !screen.matches.is_empty();
    use_effect(move || {
        if !is_searching || (*shown.borrow() != current && scroll_to_match().is_some()) {
            shown.replace(current);
        }
    });
}

fn scroll_to_match() -> Option<()> {
    let (scroller, token) = (dom::find(".ir")?, dom::find(".ir .current-match")?);
    let line = token.closest(".line").ok()??;
    let gutter_width = line.first_element_child()?.get_bounding_client_rect().width();
    // Side by side, the line is one half of the view. Otherwise it may be wider than the view.
    let (view, line, token) =
        (scroller.get_bounding_client_rect(), line.get_bounding_client_rect(), token.get_bounding_client_rect());
    let left = line.left().max(view.left()) + gutter_width;
    let right = line.right().min(view.left() + f64::from(scroller.client_width()));
    if token.left() < left || token.right() > right {
        let wanted_left = left + (right - left - token.width()).max(0.0) / 2.0;
        scroller.set_scroll_left(scroller.scroll_left() + (token.left() - wanted_left) as i32);
    }
    Some(())
}
