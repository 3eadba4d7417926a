//! The open page of a lesson, with its question.

use yew::prelude::*;

use crate::ui::store::{Dialog, Store, use_page};
use crate::ui::widgets::{Icon, RichText, tone_class, tone_icon};
use crate::workspace::protocol::{Action, Block, Inline, Quiz, Text, Tone};

#[component]
pub fn Lesson() -> Html {
    let (store, state) = use_page();
    let Some(lesson) = &state.screen.lesson else { return Html::default() };
    let page = state.screen.view.lesson_page;
    let turn = |page| store.on_click(Action::TurnPage(page));
    html! {
        <section class="lesson" aria-label="Lesson">
            <div class="pane-head">
                <h2>{ &lesson.title }</h2>
                <span class="quiet">{ format!("{} of {}", page + 1, lesson.pages) }</span>
            </div>
            <div key={page} class="lesson-body" tabindex="0">
                if !lesson.heading.is_empty() {
                    <h3>{ &lesson.heading }</h3>
                }
                { lesson.blocks.iter().map(view_block).collect::<Html>() }
                { lesson.quiz.as_ref().map(|quiz| view_quiz(&store, quiz, page)) }
            </div>
            <div class="lesson-foot">
                <button type="button" disabled={page == 0} onclick={turn(page.saturating_sub(1))}>{ Icon::LEFT.view() }{ "Previous page" }</button>
                if page + 1 < lesson.pages {
                    <button type="button" class="offer" onclick={turn(page + 1)}>{ "Next page" }{ Icon::RIGHT.view() }</button>
                } else {
                    <button type="button" class="offer" onclick={store.callback(|store, _| store.show_dialog(Some(Dialog::Lessons)))}>{ "More lessons" }</button>
                }
            </div>
        </section>
    }
}

fn view_block(block: &Block) -> Html {
    let words = |inlines: &[Inline]| inlines.iter().map(view_inline).collect::<Html>();
    match block {
        Block::Paragraph(inlines) => html! { <p>{ words(inlines) }</p> },
        Block::Subheading(inlines) => html! { <h4>{ words(inlines) }</h4> },
        Block::Item(inlines) => html! { <p class="item">{ words(inlines) }</p> },
        Block::Code(code) => html! { <pre>{ code }</pre> },
    }
}

fn view_inline(inline: &Inline) -> Html {
    let tags = [("code", inline.is_code), ("strong", inline.is_strong), ("em", inline.is_emphasised)];
    let styled = tags
        .into_iter()
        .filter(|&(_, is_on)| is_on)
        .fold(html! { inline.text.as_str() }, |inner, (tag, _)| html! { <@{tag}>{ inner }</@> });
    match &inline.address {
        Some(address) => html! { <a href={address.clone()} target="_blank" rel="noopener noreferrer">{ styled }</a> },
        None => styled,
    }
}

fn view_quiz(store: &Store, quiz: &Quiz, page: u32) -> Html {
    let view_line = |(tone, text): &(Tone, Text)| html! { <p class={classes!("judged", tone_class(*tone))}>{ tone_icon(*tone) }<span><RichText text={text.clone()} /></span></p> };
    html! {
        <div class="quiz" role="group" aria-label="Question">
            <p><strong>{ &quiz.question }</strong></p>
            <div role="status">
                if let Some((is_right, lines)) = &quiz.verdict {
                    <p class="verdict">{ if *is_right { "All right." } else { "Not quite." } }</p>
                    { lines.iter().map(view_line).collect::<Html>() }
                } else if quiz.picks.is_empty() {
                    <p class="quiet">{ "Click in the IR to pick, and again to take a pick back." }</p>
                } else {
                    <p>{ "Your picks: " }<code>{ quiz.picks.join(", ") }</code></p>
                }
            </div>
            <button type="button" class={if quiz.verdict.is_some() { "offer" } else { "primary" }}
                onclick={store.on_click(if quiz.verdict.is_some() { Action::TurnPage(page) } else { Action::CheckPrediction })}>
                { if quiz.verdict.is_some() { "Try again" } else { "Check" } }
            </button>
        </div>
    }
}
