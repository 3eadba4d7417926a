//! As much HTTP as one user's browser needs: one request on each connection.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

/// Browsers send the cookies of every other server on loopback too.
const MAX_HEAD_BYTES: usize = 64 << 10;
const MAX_HEADERS: usize = 100;
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Request<'a> {
    pub method: &'a str,
    pub target: &'a str,
    /// Each is `None` unless there is exactly one such header.
    pub host: Option<&'a str>,
    pub origin: Option<&'a str>,
    pub token: Option<&'a str>,
    length: Option<&'a str>,
    rest: &'a mut dyn Read,
}

impl Request<'_> {
    /// It is read only for a request that has been accepted.
    pub fn body(&mut self) -> Option<Vec<u8>> {
        let length: usize = self.length?.parse().ok().filter(|&length| length <= crate::ir::limits::MAX_FILE_BYTES)?;
        let mut body = Vec::new();
        (self.rest.take(length as u64).read_to_end(&mut body).ok()? == length).then_some(body)
    }
}

pub struct Response<'a> {
    pub status: &'static str,
    pub content_type: &'static str,
    pub body: Cow<'a, [u8]>,
}

impl<'a> Response<'a> {
    pub const TEXT: &'static str = "text/plain; charset=utf-8";

    pub fn ok(content_type: &'static str, body: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { status: "200 OK", content_type, body: body.into() }
    }

    pub fn refusal(status: &'static str, cause: &str) -> Self {
        Self { status, content_type: Self::TEXT, body: cause.as_bytes().to_vec().into() }
    }
}

type Answer<'a> = dyn Fn(&mut Request) -> Response<'a> + Sync + 'a;

/// Goes on until the process ends.
pub fn serve(listener: &TcpListener, answer: &Answer) {
    thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            // A connection that fails, or gets no thread, concerns only itself.
            let _ = thread::Builder::new().spawn_scoped(scope, move || converse(stream, answer));
        }
    });
}

fn converse(mut stream: TcpStream, answer: &Answer) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.set_nodelay(true)?;
    exchange(&stream.try_clone()?, &mut stream, answer)
}

pub fn exchange(mut from: impl Read, to: &mut impl Write, answer: &Answer) -> io::Result<()> {
    let mut head = vec![0; MAX_HEAD_BYTES];
    let mut filled = 0;
    loop {
        let count = from.read(&mut head[filled..])?;
        if count == 0 {
            return Ok(());
        }
        filled += count;
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut parsed = httparse::Request::new(&mut headers);
        match parsed.parse(&head[..filled]) {
            Ok(httparse::Status::Partial) if filled < MAX_HEAD_BYTES => {}
            Ok(httparse::Status::Complete(end)) => {
                let header = |name: &str| {
                    let mut named = parsed.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
                    let (Some(only), None) = (named.next(), named.next()) else { return None };
                    str::from_utf8(only.value).ok()
                };
                let mut request = Request {
                    method: parsed.method.unwrap_or_default(),
                    target: parsed.path.unwrap_or_default(),
                    host: header("host"),
                    origin: header("origin"),
                    token: header("opscope-token"),
                    length: header("content-length"),
                    rest: &mut head[end..filled].chain(from),
                };
                return send(to, &answer(&mut request), request.method != "HEAD");
            }
            _ => return send(to, &Response::refusal("400 Bad Request", "The request is malformed or too long."), true),
        }
    }
}

fn send(to: &mut impl Write, Response { status, content_type, body }: &Response, with_body: bool) -> io::Result<()> {
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\nContent-Length: {}\r\nAllow: GET, HEAD\r\n\
         Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nCross-Origin-Resource-Policy: same-origin\r\n\
         Connection: close\r\n\r\n",
        body.len()
    );
    to.write_all(head.as_bytes())?;
    if with_body { to.write_all(body) } else { Ok(()) }
}
