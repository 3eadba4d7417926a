//! The requests that run the tool of `opscope trace`. Only the page that it opened can make them.

use super::http::{Request, Response, TEXT, ok, only_header, refusal};
use crate::cli::trace::LiveTool;
use hyper::StatusCode;
use sha2::{Digest, Sha256};

/// The token shows that the caller has the address that was opened; the origin, that it is this server's own page.
pub fn is_allowed(tool: &LiveTool, request: &Request) -> bool {
    let [token, host, origin] = ["opscope-token", "host", "origin"].map(|name| only_header(request, name));
    // Hashed, so that the time of the comparison says nothing of the token.
    let has_token = token.is_some_and(|token| Sha256::digest(token) == Sha256::digest(&tool.token));
    has_token && host.is_some() && origin.and_then(|origin| origin.strip_prefix("http://")) == host
}

/// `TRACE/STEP` goes into a pass. `TRACE` takes a line with a pipeline, and then a module to run it on.
pub fn answer(tool: &LiveTool, path: &str, body: &[u8]) -> Option<Response> {
    let log = match path.split_once('/') {
        Some((trace, step)) => tool.enter(trace, step.parse().ok()?),
        None => {
            let (pipeline, module) = str::from_utf8(body).ok()?.split_once('\n')?;
            tool.run(path, pipeline, module)
        }
    };
    Some(match log {
        Ok(log) => ok(TEXT, log.into_bytes()),
        Err(failure) => refusal(StatusCode::CONFLICT, failure.cause()),
    })
}
