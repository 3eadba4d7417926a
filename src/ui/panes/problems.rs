//! The errors and warnings of the input.

use yew::prelude::*;

use crate::ui::store::use_page;
use crate::ui::widgets::{tone_class, tone_icon};
use crate::workspace::protocol::{Action, Problem};

#[component]
pub fn Problems() -> Html {
    let (store, state) = use_page();
    let problems = &state.screen.document.diagnostics;
    if problems.is_empty() {
        return Html::default();
    }
    let view = |problem: &Problem| {
        let Problem { line, column, .. } = *problem;
        let show = store.callback(move |store, _| match store.state().editor {
            Some(_) => store.edit_at(line, column),
            None => store.act(Action::RevealLine(line)),
        });
        html! {
            <li class={tone_class(problem.tone)}>
                <p>
                    { tone_icon(problem.tone) }
                    <button type="button" class="link" onclick={show}>{ format!("{line}:{column}") }</button>
                    { " " }<span>{ &problem.message }</span>{ " " }
                    if state.editor.is_none() {
                        <button type="button" class="offer" onclick={store.callback(move |store, _| store.edit_at(line, column))}>
                            { "Fix" }
                        </button>
                    }
                </p>
                <pre>{ &problem.excerpt }{ "\n" }{ str::repeat(" ", problem.caret as usize) }<b>{ "^" }</b></pre>
            </li>
        }
    };
    html! {
        <section class="problems" aria-label="Problems" role="alert">
            <ul>{ problems.iter().map(view).collect::<Html>() }</ul>
        </section>
    }
}
