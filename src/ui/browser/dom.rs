//! The document, its address and its elements.

use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, Event, HtmlElement, HtmlInputElement, Url, Window};
use yew::{NodeRef, TargetCast};

pub fn window() -> Window {
    web_sys::window().expect_throw("the page has a window")
}

pub fn document() -> Document {
    window().document().expect_throw("the window has a document")
}

pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()?.map(JsCast::unchecked_into)
}

pub fn focus(selector: &str) {
    if let Some(element) = find(selector) {
        element.focus().ok();
    }
}

/// The nearest element at or above the event's target that matches the selector.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// Whether keys and pastes at the event's target belong to a text field.
pub fn is_typing(event: &Event) -> bool {
    closest(event, "input:not([type=checkbox], [type=radio], [type=range]), textarea, select, .editor").is_some()
}

pub fn input_value(event: &impl TargetCast) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// The Content-Security-Policy forbids `style` attributes, but not this.
pub fn set_style(node: &NodeRef, property: &str, value: &str) {
    if let Some(element) = node.cast::<HtmlElement>() {
        element.style().set_property(property, value).ok();
    }
}

pub fn set_pixels(node: &NodeRef, property: &str, pixels: f64) {
    set_style(node, property, &format!("{}px", pixels as i64));
}

/// The address without its query and fragment.
pub fn page_address() -> String {
    let here = window().location().href().unwrap_or_default();
    here.split(['?', '#']).next().unwrap_or_default().to_owned()
}

/// What follows `#` in the address, if anything does.
pub fn fragment() -> Option<String> {
    let hash = window().location().hash().ok()?;
    hash.strip_prefix('#').map(str::to_owned)
}

pub fn address() -> Url {
    Url::new(&window().location().href().unwrap_throw()).unwrap_throw()
}

/// Changes the address without adding to the history.
pub fn set_address(new: &str) {
    if new != address().href() {
        window().history().and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(new))).ok();
    }
}

/// Makes the address name this input and no other, and returns it.
pub fn set_fragment(fragment: Option<&str>) -> String {
    let page = address();
    if page.search_params().has("src") {
        page.search_params().delete("src");
    }
    page.set_hash(fragment.unwrap_or_default());
    set_address(&page.href());
    page.href()
}

/// Whether the browser took the text.
pub async fn copy_to_clipboard(text: &str) -> bool {
    // There is no clipboard on a page served over plain HTTP.
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && wasm_bindgen_futures::JsFuture::from(clipboard.write_text(text)).await.is_ok()
}
