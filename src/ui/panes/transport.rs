//! The controls that step through passes and rewrites, and the sentence about the step.

use gloo_timers::callback::Timeout;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::ui::browser::dom;
use crate::ui::store::{Dialog, State, Store, use_page};
use crate::ui::widgets::{Icon, IconButton, RichText, tone_class, tone_icon};
use crate::workspace::protocol::Direction::{Back, Forward};
use crate::workspace::protocol::{Action, Position, Screen, TimelineKind, counted, grouped};

/// Long enough to read a reason.
const PLAY_INTERVAL_MS: u32 = 1_400;

#[component]
pub fn Transport() -> Html {
    let (store, state) = use_page();
    use_playback(&store, &state);
    let screen = &state.screen;
    let timeline = &screen.timeline;
    let Position { step, rewrite } = screen.view.position;
    let button = |icon, label: &'static str, shortcut, enabled: bool, action| {
        html! { <IconButton {icon} {label} {shortcut} {enabled} onclick={store.on_click(action)} /> }
    };
    let (play_icon, play_label) = if state.playing { (Icon::PAUSE, "Pause") } else { (Icon::PLAY, "Play") };
    html! {
        <div class="transport">
            <div class="transport-buttons" role="group" aria-label="Stepping">
                { button(Icon::FIRST, "Previous pass", "[", timeline.has_previous_pass, Action::Pass(Back)) }
                { button(Icon::LEFT, "Previous rewrite", ",", timeline.has_previous_rewrite, Action::Rewrite(Back)) }
                <IconButton icon={play_icon} label={play_label} shortcut="g" enabled={next_in_play(screen).is_some()}
                    onclick={store.callback(|store, _| store.toggle_playing())} />
                { button(Icon::RIGHT, "Next rewrite", ".", timeline.has_next_rewrite, Action::Rewrite(Forward)) }
                { button(Icon::LAST, "Next pass", "]", timeline.has_next_pass || rewrite.is_some(), Action::Pass(Forward)) }
            </div>
            <div class="position">
                <strong>{ &timeline.step.title }</strong>{ " " }<span class="quiet">{ whereabouts(screen) }</span>
            </div>
            if timeline.step.rewrites > 0 {
                <Scrubber />
            }
            <div class="button-row transport-end">
                if let Some(base) = screen.view.base {
                    <button type="button" class="small" title="Go back to comparing each step with the one before"
                        onclick={store.on_click(Action::CompareWith(None))}>
                        { format!("Against step {base}") }{ Icon::CLOSE.view() }
                    </button>
                } else if timeline.steps > 2 {
                    <button type="button" class="small" title="Compare the steps that you go to with this one"
                        onclick={store.on_click(Action::CompareWith(Some(step)))}>{ "Set as base" }</button>
                }
                if timeline.steps > 1 && matches!(timeline.kind, TimelineKind::Pipeline | TimelineKind::Log) {
                    <button type="button" class="small"
                        onclick={store.callback(|store, _| store.show_dialog(Some(Dialog::RunUntil)))}>{ "Run until…" }</button>
                }
            </div>
        </div>
    }
}

fn whereabouts(Screen { timeline, view, .. }: &Screen) -> String {
    if let Some(numbering) = &timeline.step.numbering {
        return numbering.clone();
    }
    let last = timeline.steps.saturating_sub(1);
    match view.position {
        Position { rewrite: Some(rewrite), .. } => {
            format!("rewrite {} of {}", grouped(rewrite as usize), grouped(timeline.step.rewrites as usize))
        }
        _ if last == 0 => String::new(),
        Position { step: 0, .. } => format!("{} to go", counted(last as usize, "step")),
        Position { step, .. } => format!("step {} of {}", grouped(step as usize), grouped(last as usize)),
    }
}

/// Its last stop, past the last rewrite, shows the whole pass.
#[component]
fn Scrubber() -> Html {
    let (store, state) = use_page();
    let Position { step, rewrite } = state.screen.view.position;
    let whole = state.screen.timeline.step.rewrites + 1;
    let input = use_node_ref();
    // While the engine catches up with a drag, the thumb stays under the pointer.
    let settled = (!state.working).then_some((rewrite.unwrap_or(whole), whole));
    use_effect_with((input.clone(), settled), |(input, settled)| {
        if let (Some(input), Some((stop, _))) = (input.cast::<HtmlInputElement>(), settled) {
            input.set_value(&stop.to_string());
        }
    });
    let oninput = store.callback(move |store, event: InputEvent| {
        let rewrite = dom::input_value(&event).parse().ok().filter(|stop| *stop < whole);
        store.act(Action::Go(Position { step, rewrite }));
    });
    let spoken = rewrite.map_or_else(|| "the whole pass".to_owned(), |rewrite| format!("rewrite {rewrite}"));
    html! {
        <input ref={input} class="scrubber" type="range" min="0" max={whole.to_string()} aria-label="Rewrite"
            aria-valuetext={spoken} {oninput} />
    }
}

/// What has rewrites plays by those; a log without them, by steps.
fn next_in_play(Screen { timeline, .. }: &Screen) -> Option<Action> {
    if timeline.has_next_rewrite {
        Some(Action::Rewrite(Forward))
    } else {
        (timeline.has_next_pass && timeline.kind != TimelineKind::Pipeline).then_some(Action::Pass(Forward))
    }
}

#[hook]
fn use_playback(store: &Store, state: &State) {
    let store = store.clone();
    let was_playing = use_mut_ref(|| false);
    use_effect_with((state.playing, state.screen.view.position), move |&(playing, _)| {
        let delay = if was_playing.replace(playing) { PLAY_INTERVAL_MS } else { 0 };
        let next = next_in_play(&store.state().screen).filter(|_| playing);
        if playing && next.is_none() {
            store.toggle_playing();
        }
        let timer = next.map(|action| Timeout::new(delay, move || store.act(action)));
        move || drop(timer)
    });
}

#[component]
pub fn Caption() -> Html {
    let (_, state) = use_page();
    let screen = &state.screen;
    html! {
        <div class={classes!("caption", tone_class(screen.caption_tone))} role="status">
            { tone_icon(screen.caption_tone) }
            <p><RichText text={screen.caption.clone()} /></p>
        </div>
    }
}
