//! Downloads, and the address in `?src=`.

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Response, Url};

use super::dom::{self, document, window};

/// The error is a sentence for the user.
pub async fn fetch(url: &str) -> Result<Blob, String> {
    let unreachable = |_| {
        format!(
            "{url} could not be loaded. Its server may be out of reach, may not let other sites read it (CORS), \
             or may redirect to another site. Download it, and drop it here."
        )
    };
    let response: Response = JsFuture::from(window().fetch_with_str(url)).await.map_err(unreachable)?.unchecked_into();
    if !response.ok() {
        let status = format!("{} {}", response.status(), response.status_text());
        return Err(format!("{url} could not be loaded: the server answered {}.", status.trim_end()));
    }
    Ok(JsFuture::from(response.blob().map_err(unreachable)?).await.map_err(unreachable)?.unchecked_into())
}

pub async fn fetch_text(url: &str) -> Option<String> {
    JsFuture::from(fetch(url).await.ok()?.text()).await.ok()?.as_string()
}

/// The address in `?src=`, if there is one, or why it is of no use.
pub fn source() -> Option<Result<Url, String>> {
    let here = dom::address();
    let source = here.search_params().get("src").filter(|source| !source.is_empty())?;
    let url = Url::new_with_base(&source, &here.href()).ok();
    let url = url.filter(|url| matches!(&*url.protocol(), "http:" | "https:"));
    Some(url.ok_or_else(|| "The src in this address must be an http or https address.".to_owned()))
}

pub fn show_source(url: &Url) {
    let here = dom::address();
    here.search_params().set("src", &url.href());
    dom::set_address(&here.href());
}

pub fn is_own(url: &Url) -> bool {
    url.origin() == dom::address().origin()
}

pub fn file_name(url: &Url) -> String {
    let path = url.pathname();
    let last = path.rsplit('/').find(|part| !part.is_empty());
    last.map_or_else(|| url.host(), |name| js_sys::decode_uri_component(name).map_or(name.into(), String::from))
}

/// The policy in `index.html` has to allow any `src`. This adds a second, which leaves only the one that was given,
/// so that not even a redirect leads elsewhere.
pub fn confine_to(source: Option<&Url>) {
    let origin = source.map(Url::origin).unwrap_or_default();
    let policy = document().create_element("meta").unwrap_throw();
    policy.set_attribute("http-equiv", "Content-Security-Policy").unwrap_throw();
    policy.set_attribute("content", &format!("connect-src 'self' {origin}")).unwrap_throw();
    dom::find("head").unwrap_throw().append_child(&policy).unwrap_throw();
}
