//! The files under `www/examples`, as their `// key: value` headings describe them.

use crate::workspace::protocol::Position;

static HEADINGS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

const START: &str = "start.mlir";

/// Each folder, with its heading in the menu.
pub const GROUPS: [(&str, &str); 7] = [
    ("", "Start here"),
    ("core", "Core MLIR"),
    ("models", "Models and kernels"),
    ("patterns", "Your own patterns"),
    ("tf", "TensorFlow graphs"),
    ("tpu", "TPU and replication"),
    ("quant", "Quantization and TFLite"),
];

#[derive(Clone, Copy)]
pub struct Example {
    pub path: &'static str,
    heading: &'static str,
}

impl Example {
    pub fn all() -> impl Iterator<Item = Self> {
        HEADINGS.iter().map(|&(path, heading)| Self { path, heading })
    }

    pub fn at(path: &str) -> Option<Self> {
        Self::all().find(|example| example.path == path)
    }

    pub fn start() -> Self {
        Self::at(START).expect("www/examples holds the worked example")
    }

    pub fn folder(self) -> &'static str {
        self.path.split_once('/').map_or("", |(folder, _)| folder)
    }

    /// `title`, `pipeline`, `patterns`, `about`, `step` or `source`. A key may repeat, to continue its value.
    pub fn field(self, key: &str) -> String {
        let value = |line: &'static str| line.strip_prefix("// ")?.strip_prefix(key)?.strip_prefix(':');
        self.heading.lines().filter_map(value).map(str::trim).collect::<Vec<_>>().join(" ")
    }

    /// The source file that it comes with, if any: its name in locations, and its path on the site.
    pub fn source(self) -> Option<(String, String)> {
        let name = Some(self.field("source")).filter(|name| !name.is_empty())?;
        let path = format!("examples/{}/{name}", self.folder());
        Some((name, path))
    }

    pub fn first_position(self) -> Position {
        Position { step: self.field("step").parse().unwrap_or(0), rewrite: None }
    }

    /// Where the site has its PDLL, if it has any.
    pub fn patterns_path(self) -> Option<String> {
        Some(self.field("patterns")).filter(|path| !path.is_empty()).map(|path| format!("examples/{path}"))
    }

    /// That of its document.
    pub fn id(self) -> String {
        format!("example/{}", self.path)
    }
}
