//! What the server answers. No part of a request ever names a file on disk.

use super::http::{Request, Response};
use super::input::Input;
use super::tool;
use crate::cli::site::{LinkBase, Site};
use crate::snapshot::html::input_tag;

const SOURCES_TAG: &str = r#"<meta name="opscope-sources" content="sources">"#;

pub struct Routes {
    pub site: Site,
    pub input: Option<Input>,
    pub base: LinkBase,
}

impl Routes {
    pub fn answer(&self, request: &mut Request) -> Response<'_> {
        if !request.host.is_some_and(is_loopback) {
            return Response::refusal("403 Forbidden", "opscope answers only to 127.0.0.1 and localhost.");
        }
        if let (Some(tool), Some(path), "POST") =
            (self.input.as_ref().and_then(Input::tool), request.target.strip_prefix("/tool/"), request.method)
        {
            if !tool::is_allowed(tool, request) {
                return Response::refusal(
                    "403 Forbidden",
                    "only the page that `opscope trace` opened may run its tool",
                );
            }
            let response = request.body().and_then(|body| tool::answer(tool, path, &body));
            return response
                .unwrap_or_else(|| Response::refusal("400 Bad Request", "the request is malformed or too long"));
        }
        if !matches!(request.method, "GET" | "HEAD") {
            return Response::refusal("405 Method Not Allowed", "opscope answers only GET and HEAD.");
        }
        let path = request.target.split('?').next().and_then(|path| path.strip_prefix('/'));
        path.and_then(|path| self.find(path)).unwrap_or_else(|| Response::refusal("404 Not Found", "Not found."))
    }

    fn find(&self, path: &str) -> Option<Response<'_>> {
        let file = |path: &str| self.site.iter().find(|(name, _)| *name == path).map(|(_, bytes)| *bytes);
        Some(match path {
            "" | "index.html" => Response::ok("text/html; charset=utf-8", self.page(file("index.html")?).into_bytes()),
            "input" => match self.input.as_ref()?.text() {
                Ok(text) => Response::ok(Response::TEXT, text),
                Err(failure) => Response::refusal("409 Conflict", failure.cause()),
            },
            "sources" => Response::ok(Response::TEXT, self.input.as_ref()?.sources()?),
            // A page that an earlier server gave out may ask too.
            "input-version" => Response::ok(
                Response::TEXT,
                self.input.as_ref().and_then(Input::version).unwrap_or_default().into_bytes(),
            ),
            // It would outlive this server, on a port that others use too.
            "service-worker.js" => return None,
            _ => Response::ok(content_type(path), file(path)?),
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
        _ => Response::TEXT,
    }
}
