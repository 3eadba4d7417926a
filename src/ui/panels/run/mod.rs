//! Run: the function and its arguments, the stepper, and what the engine says of the execution.

mod arguments;

use yew::prelude::*;

use crate::ui::browser::dom;
use crate::ui::panes::SectionView;
use crate::ui::store::{Store, use_page};
use crate::ui::widgets::{Icon, IconButton};
use crate::workspace::protocol::Direction::{Back, Forward};
use crate::workspace::protocol::{Action, Execute, Stepper};
use arguments::view_argument;

#[component]
pub fn RunPanel() -> Html {
    let (store, state) = use_page();
    let (Some(panel), options) = (&state.screen.run, &state.options.run) else { return Html::default() };
    let onsubmit = store.callback(|store, event: SubmitEvent| {
        event.prevent_default();
        store.set_options(|options| options.run.values = true);
        store.act(Action::Execute(Execute::Run));
    });
    let on_entry = store.callback(|store, event: Event| {
        let name = event.target_unchecked_into::<web_sys::HtmlSelectElement>().value();
        store.set_options(|options| options.run.entry = name);
    });
    let on_seed = store.callback(|store, event: InputEvent| {
        if let Ok(seed) = dom::input_value(&event).parse() {
            store.set_options(|options| options.run.seed = seed);
        }
    });
    let on_compare = store.callback(|store, _| {
        store.set_options(|options| options.run.compare ^= true);
        if store.state().options.run.compare {
            store.act(Action::Execute(Execute::CompareSteps));
        }
    });
    let on_clear = store.callback(|store, _| store.set_options(|options| options.run.values = false));
    let view_entry = |name: &String| {
        html! { <option value={name.clone()} selected={*name == panel.entry}>{ "@" }{ name }</option> }
    };
    let arguments = panel.parameters.iter().enumerate();
    html! {
        <div class="panel-body run-panel">
            <form {onsubmit}>
                <div class="run-row">
                    <select key={panel.entry.clone()} aria-label="Function" onchange={on_entry}>
                        { panel.entries.iter().map(view_entry).collect::<Html>() }
                    </select>
                    if options.values {
                        <button type="button" onclick={on_clear}>{ "Clear" }</button>
                    }
                    <button type="submit" class="primary" aria-label="Run the function">{ Icon::PLAY.view() }{ "Run" }</button>
                </div>
                <div class="run-arguments">
                    { arguments.map(|(at, it)| view_argument(&store, at, it, options.arguments.get(at))).collect::<Html>() }
                </div>
                <div class="run-row">
                    if !panel.parameters.is_empty() {
                        <label title="An argument that is left blank is drawn from the seed">
                            { "Seed" }<input type="number" min="0" value={options.seed.to_string()} oninput={on_seed} />
                        </label>
                    }
                    if state.screen.timeline.steps > 1 || options.compare {
                        <label>
                            <input type="checkbox" checked={options.compare} onchange={on_compare} />{ "Compare the steps" }
                        </label>
                    }
                </div>
            </form>
            if let Some(stepper) = &panel.stepper {
                { view_stepper(&store, stepper) }
            } else if panel.sections.is_empty() {
                <p class="pane-hint">
                    { "Run shows each value beside its op. Type an argument as " }<code>{ "3" }</code>{ " or " }
                    <code>{ "[[1, 2], [3, 4]]" }</code>{ ", or leave it to the seed." }
                </p>
            }
            { panel.sections.iter().map(|section| html! { <SectionView section={section.clone()} /> }).collect::<Html>() }
        </div>
    }
}

fn view_stepper(store: &Store, Stepper { place, has_op, has_round, has_nan }: &Stepper) -> Html {
    let button = |(icon, label, shortcut, enabled, action): (Icon, &'static str, &'static str, bool, Execute)| {
        html! { <IconButton {icon} {label} {shortcut} {enabled} onclick={store.on_click(Action::Execute(action))} /> }
    };
    let buttons = [
        (Icon::FIRST, "Start of the run", "", has_op[0], Execute::To(Some(0))),
        (Icon::ROUND_BACK, "Previous round", "K", has_round[0], Execute::Round(Back)),
        (Icon::UP, "Previous op", "k", has_op[0], Execute::Op(Back)),
        (Icon::DOWN, "Next op", "j", has_op[1], Execute::Op(Forward)),
        (Icon::ROUND, "Next round", "J", has_round[1], Execute::Round(Forward)),
        (Icon::LAST, "End of the run", "", has_op[1], Execute::To(None)),
    ];
    html! {
        <div class="run-stepper button-row" role="group" aria-label="Step through the run">
            { buttons.into_iter().map(button).collect::<Html>() }
            <span class="quiet" role="status">{ place }</span>
            if *has_nan {
                <button type="button" class="offer" onclick={store.on_click(Action::Execute(Execute::FirstNan))}>
                    { "First NaN" }
                </button>
            }
        </div>
    }
}
