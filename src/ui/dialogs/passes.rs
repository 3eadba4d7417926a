//! The pass picker.

use std::collections::BTreeMap;

use yew::prelude::*;

use super::{filter_box, passes_filter};
use crate::ui::browser::dom;
use crate::ui::header::typed_pipeline;
use crate::ui::store::{Store, use_page, use_store};
use crate::ui::widgets::{Icon, Modal};
use crate::workspace::protocol::{PassInfo, PassOptionInfo, Request, Response};

/// Trying every pass on a larger input takes long enough that the user should ask for it.
const MAX_BYTES_TRIED_UNASKED: u32 = 200_000;

#[component]
pub fn PassesDialog() -> Html {
    let (store, state) = use_page();
    let filter = use_state_eq(String::new);
    let passes = use_state(Vec::<PassInfo>::new);
    let changing = use_state(|| None::<Vec<String>>);
    let try_all = {
        let set_changing = changing.setter();
        store.callback(move |store, ()| {
            let set_changing = set_changing.clone();
            store.ask(Request::WouldChange, move |_, response| {
                if let Response::WouldChange(flags) = response {
                    set_changing.set(Some(flags));
                }
            });
        })
    };
    let is_small = state.screen.document.bytes <= MAX_BYTES_TRIED_UNASKED;
    {
        let (set_passes, try_all) = (passes.setter(), try_all.clone());
        use_effect_with((), move |()| {
            store.ask(Request::Passes, move |_, response| {
                if let Response::Passes(passes) = response {
                    set_passes.set(passes);
                }
            });
            if is_small {
                try_all.emit(());
            }
        });
    }

    let would_change = |pass: &PassInfo| changing.as_ref().is_some_and(|flags| flags.contains(&pass.flag));
    let mut groups = vec![("Would change the IR on screen", Vec::new())];
    for pass in passes.iter().filter(|pass| passes_filter(&filter, &[&pass.flag, &pass.summary])) {
        let row = html! { <PassRow key={pass.flag.as_str()} pass={pass.clone()} /> };
        let heading = if would_change(pass) { groups[0].0 } else { &pass.group };
        match groups.iter_mut().find(|(known, _)| *known == heading) {
            Some((_, rows)) => rows.push(row),
            None => groups.push((heading, vec![row])),
        }
    }
    let view_group = |(heading, rows): (&str, Vec<Html>)| html! { <><h3>{ heading }</h3><div>{ rows }</div></> };
    html! {
        <Modal title="Add a pass">
            { filter_box("Filter passes", &filter) }
            if changing.as_ref().is_some_and(Vec::is_empty) {
                <p class="quiet">{ "With its default options, no pass would change the IR on screen." }</p>
            } else if changing.is_none() && !is_small {
                <button type="button" class="offer" onclick={try_all.reform(drop)}>
                    { "Find the passes that would change the IR on screen" }
                </button>
            }
            { groups.into_iter().filter(|(_, rows)| !rows.is_empty()).map(view_group).collect::<Html>() }
        </Modal>
    }
}

#[derive(Properties, PartialEq)]
struct PassRowProps {
    pass: PassInfo,
}

#[component]
fn PassRow(PassRowProps { pass }: &PassRowProps) -> Html {
    let store = use_store();
    let values = use_mut_ref(BTreeMap::<String, String>::new);
    let view_option = |option: &PassOptionInfo| {
        let (values, name) = (values.clone(), option.name.clone());
        let oninput = move |event: InputEvent| drop(values.borrow_mut().insert(name.clone(), dom::input_value(&event)));
        html! {
            <label class="pass-option">
                <code>{ &option.name }</code>
                <input type="text" placeholder={option.default.clone()} spellcheck="false" {oninput} />
                <span class="quiet">{ &option.summary }</span>
            </label>
        }
    };
    let options = pass.options.iter().map(view_option).collect::<Html>();
    let flag = pass.flag.clone();
    let onsubmit = store.callback(move |store, event: SubmitEvent| {
        event.prevent_default();
        append(store, &with_options(&flag, &values.borrow()));
    });
    html! {
        <form class="pass" {onsubmit}>
            <button type="submit" class="pass-add">
                { Icon::ADD.view() }<code>{ &pass.flag }</code><span class="quiet">{ &pass.summary }</span>
            </button>
            if !pass.options.is_empty() {
                <details><summary>{ "Options" }</summary>{ options }</details>
            }
            if !pass.differences.is_empty() {
                <details><summary>{ "Differences from the original" }</summary><p class="quiet">{ &pass.differences }</p></details>
            }
        </form>
    }
}

fn with_options(flag: &str, values: &BTreeMap<String, String>) -> String {
    let set = values.iter().filter(|(_, value)| !value.trim().is_empty());
    let options: Vec<_> = set.map(|(name, value)| format!("{name}={}", value.trim())).collect();
    if options.is_empty() { flag.to_owned() } else { format!("{flag}{{{}}}", options.join(" ")) }
}

/// Runs the longer pipeline, and shows what the new pass did.
fn append(store: &Store, pass: &str) {
    let typed = typed_pipeline().unwrap_or_else(|| store.state().screen.document.pipeline.clone());
    let pipeline = typed.trim().trim_end_matches(',').trim_end();
    let longer = match pipeline.strip_prefix("builtin.module(").and_then(|rest| rest.strip_suffix(')')) {
        Some("") => format!("builtin.module({pass})"),
        Some(inner) => format!("builtin.module({inner}, {pass})"),
        None if pipeline.is_empty() => pass.to_owned(),
        None => format!("{pipeline}, {pass}"),
    };
    store.show_dialog(None);
    store.run_to_end(longer);
}
