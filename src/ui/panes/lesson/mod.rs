//! The open page of a lesson, with its question.

mod draft;
mod prose;

pub use draft::DraftEditor;

use yew::prelude::*;

use crate::ui::browser::dom;
use crate::ui::lessons::Progress;
use crate::ui::store::{Dialog, Store, use_page};
use crate::ui::widgets::{Icon, RichText, tone_class, tone_icon};
use crate::workspace::protocol::{Action, Direction, DraftKind, Quiz, Text, Tone};

#[component]
pub fn Lesson() -> Html {
    let (store, state) = use_page();
    use_effect_with(state.quiz().and_then(|quiz| quiz.verdict.clone()), |verdict| {
        // Only the pane scrolls: the page around an embed must hold still.
        if let (Some(_), Some(body), Some(quiz)) = (verdict, dom::find(".lesson-body"), dom::find(".quiz")) {
            body.set_scroll_top(quiz.offset_top() - 8);
        }
    });
    let drafts: Vec<u32> =
        state.screen.lesson.iter().flat_map(|lesson| &lesson.drafts).map(|draft| draft.key).collect();
    use_effect_with((store.clone(), state.openings, drafts), |(store, ..)| store.restore_drafts());
    let Some(lesson) = &state.screen.lesson else { return Html::default() };
    let page = state.screen.view.lesson_page;
    let is_last = page + 1 == lesson.pages;
    let forward = store.callback(move |store, _| match is_last {
        true => store.show_dialog(Some(Dialog::Lessons)),
        false => store.turn_page(Direction::Forward),
    });
    html! {
        <section class="lesson" aria-label="Lesson">
            <div class="pane-head">
                <h2>{ &lesson.title }</h2>
                <span class="quiet">{ format!("{} of {}", page + 1, lesson.pages) }</span>
            </div>
            <div key={format!("{}.{page}", state.openings)} class="lesson-body" tabindex="0">
                if !lesson.heading.is_empty() {
                    <h3>{ &lesson.heading }</h3>
                }
                { prose::view_prose(&lesson.prose) }
                { lesson.quiz.as_ref().map(|quiz| view_quiz(&store, quiz, page, &lesson.title)) }
            </div>
            <div class="lesson-foot">
                <button type="button" aria-disabled={(page == 0).then_some("true")}
                    onclick={store.callback(|store, _| store.turn_page(Direction::Back))}>
                    { Icon::LEFT.view() }<span>{ "Previous page" }</span>
                </button>
                <button type="button" class="offer" onclick={forward}>
                    <span>{ if is_last { "More lessons" } else { "Next page" } }</span>{ Icon::RIGHT.view() }
                </button>
            </div>
        </section>
    }
}

fn view_quiz(store: &Store, quiz: &Quiz, page: u32, title: &str) -> Html {
    let view_line = |(tone, text): &(Tone, Text)| html! { <p class={classes!("judged", tone_class(*tone))}>{ tone_icon(*tone) }<span><RichText text={text.clone()} /></span></p> };
    let view_spoiler =
        |(title, text): &(String, String)| html! { <details><summary>{ title }</summary><pre>{ text }</pre></details> };
    let can_check = quiz.can_check;
    let (class, label, action) = match can_check {
        true => ("primary", "Check", Action::CheckAnswer),
        false => ("offer", "Try again", Action::TurnPage(page)),
    };
    html! {
        <div class="quiz" role="group" aria-label="Question">
            <p><strong>{ &quiz.question }</strong></p>
            <div role="status">
                if let Some(verdict) = &quiz.verdict {
                    <p class="verdict">{ &verdict.headline }</p>
                    { verdict.lines.iter().map(view_line).collect::<Html>() }
                } else {
                    <p><RichText text={quiz.status.clone()} /></p>
                }
            </div>
            <div class="quiz-foot">
                if let Some(draft) = store.state().draft(DraftKind::Value).cloned() {
                    <draft::ValueBox {draft} />
                }
                if can_check || quiz.verdict.is_some() {
                    <button type="button" {class} onclick={store.on_click(action)}>{ label }</button>
                }
                if quiz.verdict.is_none() && Progress::of(title).solved.contains(&quiz.key) {
                    <small class="progress">{ Icon::CHECK.view() }{ "You have had this right" }</small>
                }
            </div>
            { quiz.verdict.iter().flat_map(|verdict| &verdict.spoilers).chain(&quiz.spoilers).map(view_spoiler).collect::<Html>() }
        </div>
    }
}
