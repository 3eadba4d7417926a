//! What the server answers. No part of a request ever names a file on disk.

use super::http::{self, Request, Response, TEXT, ok, refusal};
use super::input::Input;
use super::tool;
use crate::cli::site::{LinkBase, Site};
use crate::snapshot::html::input_tag;
use hyper::{Method, StatusCode};
use std::io;
use std::net::TcpListener;

const SOURCES_TAG: &str = r#"<meta name="opscope-sources" content="sources">"#;

pub struct Routes {
    pub site: Site,
    pub input: Option<Input>,
    pub base: LinkBase,
}

impl Routes {
    /// Goes on until the process ends.
    pub fn serve(self, listener: TcpListener) -> io::Result<()> {
        let routes: &'static Self = Box::leak(Box::new(self));
        http::serve(listener, Box::leak(Box::new(|request: &mut Request| routes.answer(request))))
    }

    fn answer(&'static self, request: &mut Request) -> Response {
        if !http::only_header(request, "host").is_some_and(is_loopback) {
            return refusal(StatusCode::FORBIDDEN, "opscope answers only to 127.0.0.1 and localhost.");
        }
        let path = request.uri().path().to_owned();
        if let (Some(tool), Some(path), &Method::POST) =
            (self.input.as_ref().and_then(Input::tool), path.strip_prefix("/tool/"), request.method())
        {
            if !tool::is_allowed(tool, request) {
                return refusal(StatusCode::FORBIDDEN, "only the page that `opscope trace` opened may run its tool");
            }
            let response = http::read_body(request).and_then(|body| tool::answer(tool, path, &body));
            return response
                .unwrap_or_else(|| refusal(StatusCode::BAD_REQUEST, "the request is malformed or too long"));
        }
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            return refusal(StatusCode::METHOD_NOT_ALLOWED, "opscope answers only GET and HEAD.");
        }
        let found = path.strip_prefix('/').and_then(|path| self.find(path));
        found.unwrap_or_else(|| refusal(StatusCode::NOT_FOUND, "Not found."))
    }

    fn find(&'static self, path: &str) -> Option<Response> {
        let file = |path: &str| self.site.iter().find(|(name, _)| *name == path).map(|(_, bytes)| *bytes);
        Some(match path {
            "" | "index.html" => ok("text/html; charset=utf-8", self.page(file("index.html")?).into_bytes()),
            "input" => match self.input.as_ref()?.text() {
                Ok(text) => ok(TEXT, text),
                Err(failure) => refusal(StatusCode::CONFLICT, failure.cause()),
            },
            "sources" => ok(TEXT, self.input.as_ref()?.sources()?),
            // A page that an earlier server gave out may ask too.
            "input-version" => ok(TEXT, self.input.as_ref().and_then(Input::version).unwrap_or_default().into_bytes()),
            // It would outlive this server, on a port that others use too.
            "service-worker.js" => return None,
            _ => ok(content_type(path), file(path)?),
        })
    }

    fn page(&self, html: &[u8]) -> String {
        let tag = match &self.input {
            Some(input) => {
                input_tag(&input.name, &input.id, input.version().as_deref())
                    + if input.has_source() { SOURCES_TAG } else { "" }
            }
            None => input_tag("", "", None),
        };
        self.base.add_to(&String::from_utf8_lossy(html).replacen(
            "</head>",
            &(tag + &crate::cli::dialects::page_tag() + "</head>"),
            1,
        ))
    }
}

/// Another site can point its own name at this machine, but cannot make the browser send one of these.
/// Any port will do, so that the server can be reached through a tunnel.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => TEXT,
    }
}
