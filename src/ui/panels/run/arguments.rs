//! One argument of the function to run.

use yew::prelude::*;

use crate::ui::browser::dom;
use crate::ui::browser::files::{self, Pick};
use crate::ui::store::Store;
use crate::ui::widgets::{Icon, IconButton};
use crate::workspace::protocol::Parameter;

/// A longer literal came from a file, and would make a text field slow.
const MAX_EDITED_BYTES: usize = 20_000;

pub fn view_argument(store: &Store, position: usize, parameter: &Parameter, text: Option<&String>) -> Html {
    let Parameter { name, ty, error } = parameter;
    let text = text.map_or("", String::as_str);
    let oninput =
        store.callback(move |store, event: InputEvent| store.set_argument(position, dom::input_value(&event)));
    let on_pick = store.callback(move |store, _| {
        let store = store.clone();
        files::pick(Pick::File, move |picked| picked.iter().for_each(|file| store.read_argument(position, file)));
    });
    html! {
        <>
            <code class="s-value" title={ty.clone()}>{ name }</code>
            if text.len() > MAX_EDITED_BYTES {
                <span class="run-data">
                    <code>{ text.rsplit(" : ").next().filter(|ty| ty.len() < 200).unwrap_or("data") }</code>
                    <IconButton icon={Icon::CLOSE} label={format!("Remove the data of {name}")}
                        onclick={store.callback(move |store, _| store.set_argument(position, String::new()))} />
                </span>
            } else {
                <input type="text" aria-label={format!("Argument {name}")} aria-invalid={error.as_ref().map(|_| "true")}
                    placeholder={ty.clone()} title={ty.clone()} spellcheck="false" value={text.to_owned()} {oninput} />
            }
            <button type="button" class="small" aria-label={format!("Read {name} from a .npy file")} onclick={on_pick}>
                { ".npy" }
            </button>
            if let Some(error) = error {
                <p class="run-error tone-error" role="alert">{ error }</p>
            }
        </>
    }
}
