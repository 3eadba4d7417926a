//! One row of the IR.

use std::rc::Rc;

use yew::prelude::*;

use super::cursor::Cursor;
use super::legend::{PIN_COLOURS, TINT_COLOURS};
use crate::ui::browser::dom;
use crate::ui::store::{Store, use_store};
use crate::ui::widgets::{Icon, tone_class, tone_icon, view_heat_map};
use crate::workspace::protocol::{Action, Change, Line, Mark, Row, ShownValue, Syntax, Target, Token};

#[derive(Properties, PartialEq)]
pub struct RowViewProps {
    pub index: u32,
    pub row: Rc<Row>,
    /// The diff is side by side.
    pub halves: bool,
    pub hovered: Option<Target>,
    /// If it is on this row, and no selection shows it.
    pub cursor: Option<Cursor>,
    pub on_point: Callback<Cursor>,
}

#[component]
pub fn RowView(props: &RowViewProps) -> Html {
    let store = use_store();
    let half = |side: Side| match side(&props.row) {
        Some(line) => view_line(&store, props, side, line),
        None => html! { <div class="line absent" /> },
    };
    let spans_both = props.row.line.as_ref().is_some_and(|line| line.number == 0);
    html! {
        <div class="row">
            if props.halves && !spans_both {
                { half(|row| row.before.as_ref()) }
            }
            { half(|row| row.line.as_ref()) }
        </div>
    }
}

type Side = fn(&Row) -> Option<&Line>;

fn view_line(store: &Store, props: &RowViewProps, side: Side, line: &Line) -> Html {
    // The line listens for its tokens: a listener on each would cost more than the rest of the render.
    let onclick = {
        let (row, index, on_point) = (props.row.clone(), props.index, props.on_point.clone());
        store.callback(move |store, event: MouseEvent| {
            let Some(line) = side(&row).filter(|_| !ends_text_selection()) else { return };
            let token = token_at(&event);
            on_point.emit(Cursor { row: index, token });
            click(store, line, token.and_then(|token| line.tokens.get(token)), &event);
        })
    };
    let onmouseover = {
        let row = props.row.clone();
        store.callback(move |store, event: MouseEvent| {
            store.hover(token_at(&event).and_then(|token| side(&row)?.tokens.get(token)?.target));
        })
    };
    let class = classes!(
        "line",
        line.old.then_some("old"),
        props.cursor.map(|_| "cursor"),
        (line.number == 0).then_some("gap"),
        line.tint.map(|tint| format!("tinted tint-{}", tint % TINT_COLOURS)),
    );
    let pointed = props.cursor.and_then(|cursor| line.tokens.get(cursor.token?)?.target).or(props.hovered);
    let run_state = match &line.executed {
        Some(executed) if executed.is_current => Some("current"),
        Some(executed) if executed.never_ran => Some("never"),
        _ => None,
    };
    let tokens = line.tokens.iter().enumerate().map(|(index, token)| view_token(index, token, pointed));
    html! {
        <div {class} data-line={(line.number > 0).then(|| line.number.to_string())}
            data-change={line.change.map(change_name)} data-relation={line.mark.map(mark_name)} data-run={run_state}
            {onclick} {onmouseover} onmouseleave={store.callback(|store, _| store.hover(None))}>
            { view_gutter(line) }
            <span class="code">{ tokens.collect::<Html>() }</span>
            { view_labels(line) }
        </div>
    }
}

/// The gutter's text is drawn by the style sheet, so that copying lines leaves it out.
fn view_gutter(line: &Line) -> Html {
    let sign = line.change.map(|change| match change {
        Change::Added => "+",
        Change::Erased => "−",
        Change::Moved => "↕",
        Change::Modified if line.old => "−",
        Change::Modified => "~",
    });
    html! {
        <span class="gutter" data-number={(line.number > 0).then(|| line.number.to_string())} data-sign={sign}>
            if line.fold.is_some() {
                <span class={classes!("fold", line.folded.then_some("folded"))}>{ Icon::DOWN.view() }</span>
            }
        </span>
    }
}

fn view_labels(line: &Line) -> Html {
    let relation = match line.mark {
        Some(Mark::DefiningOp) => Some("defining op"),
        Some(Mark::User) => Some("user"),
        _ => (line.old && line.change == Some(Change::Moved)).then_some("was here"),
    };
    html! {
        <>
            if let Some(relation) = relation {
                <span class="label relation" data-text={relation} />
            }
            if let Some(tint) = line.tint {
                <span class="label tint-number" data-text={(tint + 1).to_string()} />
            }
            if line.inferred {
                <span class="label inferred" data-text="inferred"
                    title="This op's syntax is unknown: its text is kept as written, and its structure is inferred." />
            }
            if let Some(remark) = &line.remark {
                <span class={classes!("remark", tone_class(remark.tone))} title={remark.text.clone()}>
                    { tone_icon(remark.tone) }<span>{ &remark.text }</span>
                </span>
            }
            if let Some(executed) = line.executed.as_ref().filter(|executed| !executed.values.is_empty()) {
                <span class="computed">{ executed.values.iter().map(view_value).collect::<Html>() }</span>
            }
        </>
    }
}

fn view_value(ShownValue { text, tone, heat }: &ShownValue) -> Html {
    html! {
        <span class={tone_class(*tone)} title={text.clone()}>
            <span>{ text }</span>{ heat.as_ref().map(|map| view_heat_map(map, None)) }
        </span>
    }
}

fn view_token(index: usize, token: &Token, hovered: Option<Target>) -> Html {
    let is_live = token.target.is_some() || token.fold.is_some();
    if token.syntax == Syntax::Plain && !(is_live || token.changed || token.found) {
        return html! { token.text.as_str() };
    }
    let class = classes!(
        syntax_class(token.syntax),
        token.changed.then_some("changed"),
        token.found.then_some("found"),
        token.is_current_match.then_some("current-match"),
        (hovered.is_some() && token.target == hovered).then_some("hovered"),
        token.pin.map(|pin| format!("pin-{}", pin % PIN_COLOURS)),
    );
    let is_value = matches!(token.syntax, Syntax::Definition | Syntax::Value);
    html! {
        <span {class} data-token={is_live.then(|| index.to_string())} data-value={is_value.then(|| token.text.clone())}
            data-mark={token.mark.map(mark_name)} data-pin={token.pin.map(|pin| (pin + 1).to_string())}>
            { &token.text }
        </span>
    }
}

fn token_at(event: &MouseEvent) -> Option<usize> {
    dom::closest(event, "[data-token]")?.get_attribute("data-token")?.parse().ok()
}

/// A drag that selects text to copy also ends in a click.
fn ends_text_selection() -> bool {
    let selection = dom::window().get_selection().ok().flatten();
    selection.is_some_and(|selection| !selection.is_collapsed())
}

fn click(store: &Store, line: &Line, token: Option<&Token>, event: &MouseEvent) {
    let on_fold = line.number == 0 || dom::closest(event, ".fold").is_some();
    let line_fold = || line.fold.or_else(|| line.tokens.iter().find_map(|token| token.fold)).filter(|_| on_fold);
    let target = token.and_then(|token| token.target).or(line.target);
    store.act(match (token.and_then(|token| token.fold).or_else(line_fold), target) {
        (Some(fold), _) => Action::ToggleFold(fold),
        (None, Some(target)) if event.alt_key() => Action::TogglePin(target),
        (None, target) => Action::Select(target),
    });
}

pub fn change_name(change: Change) -> &'static str {
    match change {
        Change::Added => "added",
        Change::Erased => "erased",
        Change::Moved => "moved",
        Change::Modified => "modified",
    }
}

pub fn mark_name(mark: Mark) -> &'static str {
    match mark {
        Mark::Selected => "selected",
        Mark::Definition => "definition",
        Mark::Use => "use",
        Mark::DefiningOp => "defining-op",
        Mark::User => "user",
        Mark::ParentRegion => "parent-region",
        Mark::Related => "related",
    }
}

pub fn syntax_class(syntax: Syntax) -> &'static str {
    match syntax {
        Syntax::Plain => "s-plain",
        Syntax::OpName => "s-op",
        Syntax::Keyword => "s-keyword",
        Syntax::Definition | Syntax::Value => "s-value",
        Syntax::Block => "s-block",
        Syntax::Symbol => "s-symbol",
        Syntax::Type => "s-type",
        Syntax::Attribute => "s-attribute",
        Syntax::Number => "s-number",
        Syntax::String => "s-string",
        Syntax::Comment => "s-comment",
        Syntax::Elided => "s-elided",
    }
}
