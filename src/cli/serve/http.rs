//! Puts hyper in front of an answer that may block, as reading a file or running a compiler does.

use crate::ir::limits::MAX_FILE_BYTES;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{StatusCode, header};
use hyper_util::rt::{TokioIo, TokioTimer};
use std::borrow::Cow;
use std::io;
use std::net::TcpListener;
use tokio::runtime;

/// Browsers send the cookies of every other server on loopback too.
const MAX_HEAD_BYTES: usize = 64 << 10;

pub type Request = hyper::Request<Incoming>;
pub type Response = hyper::Response<Full<Bytes>>;
type Answer = dyn Fn(&mut Request) -> Response + Sync;

pub const TEXT: &str = "text/plain; charset=utf-8";

/// `None` unless the request has exactly one such header.
pub fn only_header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    let mut values = request.headers().get_all(name).iter();
    let (Some(only), None) = (values.next(), values.next()) else { return None };
    only.to_str().ok()
}

/// It is read only for a request that has been accepted.
pub fn read_body(request: &mut Request) -> Option<Bytes> {
    let body = Limited::new(request.body_mut(), MAX_FILE_BYTES);
    Some(runtime::Handle::current().block_on(body.collect()).ok()?.to_bytes())
}

pub fn ok(content_type: &'static str, body: impl Into<Cow<'static, [u8]>>) -> Response {
    hyper::Response::builder()
        .header(header::CONTENT_TYPE, content_type)
        .header(header::ALLOW, "GET, HEAD")
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header("cross-origin-resource-policy", "same-origin")
        .body(Full::from(body.into()))
        .expect("the headers are well-formed")
}

pub fn refusal(status: StatusCode, cause: &str) -> Response {
    let mut response = ok(TEXT, cause.as_bytes().to_vec());
    *response.status_mut() = status;
    response
}

/// Goes on until the process ends.
pub fn serve(listener: TcpListener, answer: &'static Answer) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let service = service_fn(move |mut request| tokio::task::spawn_blocking(move || answer(&mut request)));
    let mut server = http1::Builder::new();
    server.timer(TokioTimer::new()).max_buf_size(MAX_HEAD_BYTES).title_case_headers(true);
    // An answer may read IR, which nests as deep here as on the main thread.
    let runtime = runtime::Builder::new_current_thread().enable_all().thread_stack_size(8 << 20).build()?;
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        loop {
            // A connection that fails concerns only itself.
            if let Ok((stream, _)) = listener.accept().await
                && stream.set_nodelay(true).is_ok()
            {
                tokio::spawn(server.serve_connection(TokioIo::new(stream), service));
            }
        }
    })
}
