//! Downloads, and the address in `?src=`.

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Headers, ReferrerPolicy, RequestInit, Response, Url};

use super::dom::{self, window};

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

/// To the server of `opscope trace`. The error is a sentence for the user.
pub async fn post(url: &str, token: &str, body: &str) -> Result<Blob, String> {
    let stopped = |_| "`opscope trace` has stopped, so its tool cannot be run.".to_owned();
    let (request, headers) = (RequestInit::new(), Headers::new().map_err(stopped)?);
    headers.set("Opscope-Token", token).map_err(stopped)?;
    request.set_method("POST");
    request.set_headers(&headers);
    request.set_body(&body.into());
    // Under the page's own policy of no referrer, a browser may send the origin as `null`.
    request.set_referrer_policy(ReferrerPolicy::SameOrigin);
    let response = JsFuture::from(window().fetch_with_str_and_init(url, &request)).await;
    let response: Response = response.map_err(stopped)?.unchecked_into();
    if !response.ok() {
        let cause = JsFuture::from(response.text().map_err(stopped)?).await.map_err(stopped)?;
        return Err(format!("The tool gave no trace: {}", cause.as_string().unwrap_or_default()));
    }
    Ok(JsFuture::from(response.blob().map_err(stopped)?).await.map_err(stopped)?.unchecked_into())
}

pub async fn fetch_text(url: &str) -> Option<String> {
    JsFuture::from(fetch(url).await.ok()?.text()).await.ok()?.as_string()
}

/// The address in `?src=`, if there is one, or why it is of no use.
pub fn source() -> Option<Result<Url, String>> {
    let here = dom::address();
    let source = here.search_params().get("src").filter(|source| !source.is_empty())?;
    let url = Url::new_with_base(&source, &here.href()).ok();
    let url = url.filter(is_web);
    Some(url.ok_or_else(|| "The src in this address must be an http or https address.".to_owned()))
}

pub fn is_own(url: &Url) -> bool {
    url.origin() == dom::address().origin()
}

/// Whether the address leads each computer to itself.
pub fn is_local(url: &Url) -> bool {
    let host = url.hostname();
    let is_loopback_number = host.starts_with("127.") && host.bytes().all(|byte| byte == b'.' || byte.is_ascii_digit());
    !is_web(url)
        || is_loopback_number
        || matches!(&*host, "localhost" | "[::1]" | "0.0.0.0")
        || host.ends_with(".localhost")
}

pub fn is_web(url: &Url) -> bool {
    matches!(&*url.protocol(), "http:" | "https:")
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
    dom::add_meta(&[("http-equiv", "Content-Security-Policy"), ("content", &format!("connect-src 'self' {origin}"))]);
}
