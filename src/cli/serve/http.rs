//! As much HTTP as one user's browser needs: a request on each connection, and no request bodies.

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
    /// `None` unless there is exactly one.
    pub host: Option<&'a str>,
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

type Answer<'a> = dyn Fn(&Request) -> Response<'a> + Sync + 'a;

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
            Ok(httparse::Status::Complete(_)) => {
                let mut hosts = parsed.headers.iter().filter(|header| header.name.eq_ignore_ascii_case("host"));
                let host = hosts.next().filter(|_| hosts.next().is_none());
                let request = Request {
                    method: parsed.method.unwrap_or_default(),
                    target: parsed.path.unwrap_or_default(),
                    host: host.and_then(|header| str::from_utf8(header.value).ok()),
                };
                return send(to, &answer(&request), request.method != "HEAD");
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
