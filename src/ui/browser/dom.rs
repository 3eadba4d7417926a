//! The document, its address and its elements.

use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, Event, History, HtmlElement, HtmlInputElement, Url, Window};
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

/// What follows `#` in the address, if anything does.
pub fn fragment() -> Option<String> {
    let hash = window().location().hash().ok()?;
    hash.strip_prefix('#').map(str::to_owned)
}

pub fn address() -> Url {
    Url::new(&window().location().href().unwrap_throw()).unwrap_throw()
}

/// The address without the input that it names, in `?src=` and `?step=` or in its fragment.
pub fn bare_address() -> Url {
    let page = address_without(&["src", "step"]);
    page.set_hash("");
    page
}

pub fn address_without(parameters: &[&str]) -> Url {
    let page = address();
    // Any deletion rewrites the other parameters, as `?embed` to `?embed=`.
    for name in parameters.iter().filter(|name| page.search_params().has(name)) {
        page.search_params().delete(name);
    }
    page
}

/// Changes the address, and nothing else of the history.
pub fn set_address(new: &str) {
    let replace = |history: History| history.replace_state_with_url(&history.state()?, "", Some(new));
    window().history().and_then(replace).ok();
}

pub fn add_meta(attributes: &[(&str, &str)]) {
    let meta = document().create_element("meta").unwrap_throw();
    attributes.iter().for_each(|(name, value)| meta.set_attribute(name, value).unwrap_throw());
    find("head").unwrap_throw().append_child(&meta).unwrap_throw();
}

/// An attribute of the `<meta>` that has this name, unless it is empty.
pub fn meta(name: &str, attribute: &str) -> Option<String> {
    find(&format!("meta[name={name}]"))?.get_attribute(attribute).filter(|value| !value.is_empty())
}
