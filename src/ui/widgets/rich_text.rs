//! The engine's sentences, with their links.

use yew::prelude::*;

use super::Icon;
use crate::ui::store::{Store, use_store};
use crate::workspace::protocol::{Action, Span, Text, Tone};

#[derive(Properties, PartialEq)]
pub struct RichTextProps {
    pub text: Text,
    /// Inside a button, which cannot hold another, links are only set as code.
    #[prop_or_default]
    pub inert: bool,
}

#[component]
pub fn RichText(RichTextProps { text, inert }: &RichTextProps) -> Html {
    let store = use_store();
    let view = |span: &Span| match span {
        Span::Plain(words) => html! { words.as_str() },
        Span::Quiet(words) => html! { <span class="quiet">{ words }</span> },
        Span::Code(code) => html! { <code>{ code }</code> },
        Span::Link(code, _) | Span::Button(code, _) if *inert => html! { <code>{ code }</code> },
        Span::Link(code, action) => link(&store, code, action),
        Span::Button(label, action) => {
            html! { <button type="button" class="offer" onclick={store.on_click(action.clone())}>{ label }</button> }
        }
    };
    text.iter().map(view).collect()
}

fn link(store: &Store, code: &str, action: &Action) -> Html {
    let target = if let Action::Reveal(target) | Action::Select(Some(target)) = action { Some(*target) } else { None };
    html! {
        <button type="button" class="link" onclick={store.on_click(action.clone())}
            onmouseenter={store.callback(move |store, _| store.hover(target))}
            onmouseleave={store.callback(|store, _| store.hover(None))}>
            { code }
        </button>
    }
}

pub fn tone_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "tone-plain",
        Tone::Rewrite => "tone-rewrite",
        Tone::Refusal => "tone-refusal",
        Tone::Warning => "tone-warning",
        Tone::Error => "tone-error",
    }
}

/// The shape that says what the tone's colour says.
pub fn tone_icon(tone: Tone) -> Html {
    match tone {
        Tone::Plain => Html::default(),
        Tone::Rewrite => Icon::CHECK.view(),
        Tone::Refusal => Icon::REFUSED.view(),
        Tone::Warning | Tone::Error => Icon::ERROR.view(),
    }
}
