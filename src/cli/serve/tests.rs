use super::*;
use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

const SITE: site::Site =
    &[("index.html", b"<head></head>"), ("app_bg.wasm", b"\0asm"), ("service-worker.js", b"// offline")];

struct Served {
    address: SocketAddr,
    input_id: Option<String>,
}

fn exchange(served: &Served, request: &str) -> String {
    let (mut stream, mut response) = (TcpStream::connect(served.address).unwrap(), Vec::new());
    // A server that refuses a request may close the connection before all of it is sent.
    let _ = stream.write_all(request.replacen("\r\n", "\r\nConnection: close\r\n", 1).as_bytes());
    let _ = stream.read_to_end(&mut response);
    String::from_utf8(response).unwrap()
}

/// The status and the body.
fn get(routes: &Served, target: &str) -> (u16, String) {
    let response = exchange(routes, &format!("GET {target} HTTP/1.1\r\nHost: 127.0.0.1:8080\r\n\r\n"));
    (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
}

fn routes_to(input: Option<Input>) -> Served {
    let listener = listen(Some(0), 0).unwrap();
    let served = Served { address: listener.local_addr().unwrap(), input_id: input.as_ref().map(|it| it.id.clone()) };
    std::thread::spawn(|| Routes { site: SITE, input, base: site::LinkBase::default() }.serve(listener));
    served
}

fn serving(name: &str) -> (Served, PathBuf, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, "// first\n").unwrap();
    fs::write(folder.path().join("other.mlir"), "// private\n").unwrap();
    (routes_to(Some(Input::open(path.clone()).unwrap())), path, folder)
}

#[test]
fn only_loopback_names_are_answered() {
    let (routes, _, _folder) = serving("a.mlir");
    let status = |headers: &str| exchange(&routes, &format!("GET /input HTTP/1.1\r\n{headers}\r\n"))[9..12].to_owned();
    for host in ["127.0.0.1:8080", "localhost:9", "LocalHost", "[::1]:8080", "[::1]"] {
        assert_eq!(status(&format!("host: {host}\r\n")), "200", "{host}");
    }
    for host in ["example.org:8080", "localhost.example.org", "127.0.0.1.example.org:80", "localhost:80@x", ""] {
        assert_eq!(status(&format!("Host: {host}\r\n")), "403", "{host}");
    }
    assert_eq!(status(""), "403");
    assert_eq!(status("Host: localhost\r\nHost: example.org\r\n"), "403");
}

#[test]
fn only_the_app_and_the_input_are_served() {
    let (routes, path, _folder) = serving("a&b.mlir");
    assert!(get(&routes, "/?embed").1.starts_with(r#"<head><meta name="opscope-input" content="a&amp;b.mlir" data-"#));
    assert_eq!(get(&routes, "/app_bg.wasm"), (200, "\0asm".into()));
    assert_eq!(get(&routes, "/input"), (200, "// first\n".into()));
    let absolute = path.to_str().unwrap();
    for target in ["/other.mlir", "/input/../other.mlir", "/../Cargo.toml", "/service-worker.js", absolute] {
        assert_eq!(get(&routes, target).0, 404, "{target}");
    }
    assert_eq!(get(&routes_to(None), "/input").0, 404);
}

#[test]
fn other_requests_are_refused() {
    let routes = routes_to(None);
    assert!(exchange(&routes, "PUT / HTTP/1.1\r\nHost: localhost\r\n\r\n").starts_with("HTTP/1.1 405"));
    assert!(exchange(&routes, "\x16\x03\x01").starts_with("HTTP/1.1 400"));
    assert!(exchange(&routes, &format!("GET /{}", "a".repeat(100_000))).starts_with("HTTP/1.1 431"));
    let head = exchange(&routes, "HEAD /app_bg.wasm HTTP/1.1\r\nHost: localhost\r\n\r\n");
    assert!(
        head.contains("application/wasm\r\n") && head.contains("Content-Length: 4\r\n") && head.ends_with("\r\n\r\n")
    );
}

#[test]
fn the_version_follows_the_file() {
    let (routes, path, _folder) = serving("a.mlir");
    let first = get(&routes, "/input-version");
    assert_eq!(get(&routes, "/input-version"), first);
    fs::write(&path, "// the second\n").unwrap();
    assert_ne!(get(&routes, "/input-version"), first);
    assert_eq!(get(&routes, "/input").1, "// the second\n");
    let id = routes.input_id.as_ref().unwrap();
    fs::write(&path, "").unwrap();
    assert_eq!(get(&routes, "/input-version"), (200, format!("{id} empty")));
    fs::remove_file(&path).unwrap();
    assert_eq!(get(&routes, "/input-version"), (200, format!("{id} missing")));
    assert_eq!(get(&routes, "/input").0, 409);
}

#[test]
fn a_file_keeps_its_id_when_it_changes_and_a_namesake_has_another() {
    let [(first, path, _folder), (namesake, _, _other_folder)] = ["a.mlir"; 2].map(serving);
    fs::write(&path, "// the second\n").unwrap();
    let id = Input::open(path).unwrap().id;
    assert_eq!(first.input_id.unwrap(), id);
    assert_ne!(namesake.input_id.unwrap(), id);
}

#[test]
fn a_taken_port_is_an_error_only_if_it_was_chosen() {
    let first = listen(Some(0), 0).unwrap();
    let taken = first.local_addr().unwrap();
    assert!(taken.ip().is_loopback());
    assert_ne!(listen(None, taken.port()).unwrap().local_addr().unwrap(), taken);
    assert!(listen(Some(taken.port()), 0).unwrap_err().cause().starts_with("cannot listen on port"));
}
