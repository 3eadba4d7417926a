//! The timeline: the steps of a pipeline, a log or a comparison.

use yew::prelude::*;

use crate::ui::browser::dom;
use crate::ui::store::{Dialog, Store, use_page};
use crate::ui::widgets::{Icon, ListSource, Scroller, tone_class, use_remote_list};
use crate::workspace::protocol::{Action, Position, Request, Response, Screen, Step, TimelineKind, counted};

/// A shorter timeline needs no filter.
const MANY_STEPS: u32 = 8;
/// The style sheet indents rows by up to this many levels.
const MAX_INDENT: u32 = 5;

#[component]
pub fn Steps() -> Html {
    let (store, state) = use_page();
    let source = ListSource {
        request: |_, window| Request::Steps(window),
        in_response: |response| if let Response::Steps(steps) = response { Some(steps) } else { None },
        in_screen: |screen| screen.steps.as_ref(),
    };
    let (steps, on_window) = use_remote_list(String::new(), source);
    let screen = &state.screen;
    let timeline = &screen.timeline;
    let is_log = matches!(timeline.kind, TimelineKind::Log | TimelineKind::TwoLogs);
    let is_filtered = state.options.skip_unchanged || !state.options.step_filter.is_empty();
    html! {
        <>
            if is_log || is_filtered || timeline.steps >= MANY_STEPS {
                <Filter />
            }
            if timeline.kind == TimelineKind::TwoLogs {
                <div class="pane-tools">
                    <button type="button" class="offer" onclick={store.on_click(Action::FirstDifference)}>
                        { "Go to the first difference" }
                    </button>
                </div>
            }
            if timeline.can_group && !is_filtered {
                <div class="pane-tools">
                    <button type="button" class="offer" title="Compares all dumps of this large log, which takes a few seconds"
                        onclick={store.on_click(Action::GroupSteps)}>{ "Fold the timeline" }</button>
                </div>
            }
            <Scroller class="steps" label="Steps" total={steps.total} start={steps.start} follow={timeline.listed_at} {on_window}>
                { steps.items.iter().map(|step| view_step(&store, screen, step)).collect::<Html>() }
            </Scroller>
            if timeline.steps == 1 && !is_log {
                <p class="pane-hint">
                    { "Type a pipeline above, or " }
                    <button type="button" class="inline" onclick={store.callback(|store, _| store.show_dialog(Some(Dialog::Passes)))}>
                        { "pick a pass" }
                    </button>
                    { ", to see what it does to this IR." }
                </p>
            }
        </>
    }
}

#[component]
fn Filter() -> Html {
    let (store, state) = use_page();
    let oninput = store.callback(|store, event: InputEvent| {
        store.set_options(|options| options.step_filter = dom::input_value(&event));
    });
    let onchange = store.callback(|store, _| store.set_options(|options| options.skip_unchanged ^= true));
    html! {
        <div class="pane-tools">
            <input type="search" aria-label="Filter steps" placeholder="Filter" spellcheck="false"
                value={state.options.step_filter.clone()} {oninput} />
            <label><input type="checkbox" checked={state.options.skip_unchanged} {onchange} />{ "Changes only" }</label>
        </div>
    }
}

fn view_step(store: &Store, screen: &Screen, step: &Step) -> Html {
    let (index, group) = (step.index, step.group);
    let onclick = store.callback(move |store, event: MouseEvent| {
        store.act(match group {
            Some(group) => Action::ToggleSteps(group.id),
            None if event.shift_key() => Action::CompareWith(Some(index)),
            None => Action::Go(Position { step: index, rewrite: None }),
        });
    });
    // Between two logs, a step is not said to change the IR, but to differ.
    let is_same = if screen.timeline.kind == TimelineKind::TwoLogs { "same" } else { "no change" };
    let facts = [
        step.failed.then(|| "failed".to_owned()),
        (step.unchanged && !step.failed && group.is_none()).then(|| is_same.to_owned()),
        (step.rewrites > 0).then(|| counted(step.rewrites as usize, "rewrite")),
        (step.refusals > 0).then(|| counted(step.refusals as usize, "refusal")),
        (step.notes > 0).then(|| counted(step.notes as usize, "note")),
        (!step.detail.is_empty()).then(|| step.detail.clone()),
    ];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let class = classes!(
        "step",
        group.map(|_| "step-group"),
        step.unchanged.then_some("unchanged"),
        step.failed.then_some("failed")
    );
    let key = group.map_or_else(|| index.to_string(), |group| format!("group {}", group.id));
    let is_current = group.map_or(index == screen.view.position.step, |group| group.hides_current);
    html! {
        <button {key} type="button" {class} {onclick} title={format!("{}\n{facts}", step.title)}
            data-depth={(step.depth > 0).then(|| step.depth.min(MAX_INDENT).to_string())}
            aria-expanded={group.map(|group| group.is_open.to_string())} aria-current={is_current.then_some("step")}>
            <span class="step-dot">
                if let Some(group) = group {
                    { if group.is_open { Icon::DOWN.view() } else { Icon::RIGHT.view() } }
                } else if step.failed {
                    { Icon::ERROR.view() }
                }
            </span>
            <span class="step-line">
                <span class="step-title">{ &step.title }</span>
                if group.is_none() && screen.view.base == Some(index) {
                    <span class="tag">{ "base" }</span>
                }
                if let Some(fate) = &step.fate {
                    <span class="tag">{ fate }</span>
                }
                <span class="step-figure">{ &step.growth }</span>
            </span>
            <span class="step-line">
                if let Some(result) = &step.result {
                    <span class={classes!("tag", "step-result", tone_class(result.tone))} title="The program's result">
                        { &result.text }
                    </span>
                }
                <span class="step-facts">{ facts }</span>
                <span class="step-figure">{ &step.size }</span>
            </span>
        </button>
    }
}
