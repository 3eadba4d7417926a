//! One HTML file that holds the explorer and a snapshot. `www/single-file.js` unpacks it.

use super::drain;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::bufread::GzEncoder;
use sha2::{Digest, Sha256};
use std::hash::{DefaultHasher, Hasher};

const LOADER: &str = include_str!("../../www/single-file.js");

/// The site's files that it needs, besides the examples, the lessons and the dialects.
pub const PROGRAM_FILES: [&str; 8] =
    ["app.js", "app_bg.wasm", "editor.js", "icon.svg", "style.css", "worker-boot.js", "worker.js", "worker_bg.wasm"];

/// `snapshot` is the bytes of a `.opscope` file, and `name` that of its input.
pub fn single_file<'a>(name: &str, snapshot: &[u8], site: impl Iterator<Item = (&'a str, &'a [u8])>) -> String {
    // Browsers drop carriage returns before they hash a script.
    let loader = LOADER.replace('\r', "");
    let hash = STANDARD.encode(Sha256::digest(&loader));
    let (title, input) = (escaped(name), input_tag(name, &input_id(snapshot), None));
    let mut html = format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-{hash}' blob: 'wasm-unsafe-eval'; worker-src blob:; style-src blob:; img-src blob:; connect-src blob: data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
{input}
<title>{title} · opscope</title>
<script type="module">{loader}</script>
</head>
<body>
<main class="loading" data-state="busy">
<p>Loading opscope…</p>
<noscript>opscope needs JavaScript and WebAssembly. If this is a preview, save the file and open it.</noscript>
</main>
"#
    );
    let mut add = |path: &str, packed: &[u8]| {
        html += &format!(r#"<script type="application/gzip" data-path="{}">"#, escaped(path));
        STANDARD.encode_string(packed, &mut html);
        html += "</script>\n";
    };
    add("input", snapshot);
    for (path, bytes) in site.filter(|(path, _)| {
        PROGRAM_FILES.contains(path) || ["examples/", "lessons/", "dialects/"].iter().any(|it| path.starts_with(it))
    }) {
        add(path, &drain(GzEncoder::new(bytes, Compression::default())));
    }
    html + "</body>\n</html>\n"
}

/// Tells the page to open the asset `input`, unless the name is empty; and, given a version, to follow its changes.
/// By the id, a page that is reloaded tells its input from another that has taken the same address.
pub fn input_tag(name: &str, id: &str, version: Option<&str>) -> String {
    let version = version.map(|version| format!(r#" data-version="{}""#, escaped(version))).unwrap_or_default();
    format!(r#"<meta name="opscope-input" content="{}" data-id="{}"{version}>"#, escaped(name), escaped(id))
}

/// From what the input is known by: its bytes, or its path if those can change.
pub fn input_id(identity: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(identity);
    format!("supplied/{:016x}", hasher.finish())
}

/// As text of HTML or XML.
pub fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    text.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text() {
        let html = single_file("\"></title><img>&", b"</script>", [].into_iter());
        assert!(html.contains("<title>&quot;&gt;&lt;/title&gt;&lt;img&gt;&amp; · opscope</title>"));
        assert!(!html.contains("<img"));
        assert_eq!(html.matches("</script").count(), 2);
    }

    #[test]
    fn only_what_the_page_needs_is_packed() {
        let site = ["index.html", "app.js", "service-worker.js", "examples/a.mlir"].map(|path| (path, &b"x"[..]));
        let html = single_file("a", b"", site.into_iter());
        let paths: Vec<_> = html.split(" data-path=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
        assert_eq!(paths, ["input", "app.js", "examples/a.mlir"]);
    }
}
