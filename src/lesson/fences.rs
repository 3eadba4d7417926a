//! What a fenced block is for, by the words after its backticks.

use super::settings::KEYS;
use crate::rewrite::suggestion;

#[derive(Clone, Copy, PartialEq)]
pub enum Fence {
    Settings,
    /// The table of a dialect, for all pages.
    Dialect,
    Module(ModuleKind),
    /// An input that only the marking of patterns sees.
    Hidden,
    Patterns,
    /// The author's answer to a question that is answered by typing.
    Solution,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ModuleKind {
    #[default]
    Ir,
    /// IR that is meant to have errors.
    Invalid,
    /// A pass log or a trace.
    Log,
}

pub const DIALECT: &str = "opscope dialect";

const FENCES: [(&str, Fence); 9] = [
    ("opscope", Fence::Settings),
    (DIALECT, Fence::Dialect),
    ("mlir", Fence::Module(ModuleKind::Ir)),
    ("mlir invalid", Fence::Module(ModuleKind::Invalid)),
    ("mlir log", Fence::Module(ModuleKind::Log)),
    ("mlir solution", Fence::Solution),
    ("mlir hidden", Fence::Hidden),
    ("pdll patterns", Fence::Patterns),
    ("pdll solution", Fence::Solution),
];

fn normalised(info: &str) -> String {
    info.split_whitespace().collect::<Vec<_>>().join(" ").to_ascii_lowercase()
}

/// `None` for a listing, which is only shown.
pub fn fence(info: &str) -> Option<Fence> {
    let info = normalised(info);
    FENCES.iter().find(|(words, _)| *words == info).map(|&(_, fence)| fence)
}

/// Why the author may have meant more by this listing than to show it.
pub fn doubt(info: &str, code: &str) -> Option<String> {
    let info = normalised(info);
    let lines = || code.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_setting = |line: &str| line.split_once(':').is_some_and(|(key, _)| KEYS.contains(&key));
    let is_op = |line: &str| line.starts_with("func.func") || (line.starts_with(['%', '"']) && line.contains(" : "));
    let language = match info.split(' ').next() {
        Some("") if lines().next().is_some_and(is_setting) => "opscope",
        Some("") if lines().any(is_op) => "mlir",
        Some("pdll") if info == "pdll" => return None,
        Some(word)
            if word.len() > 3 && ["mlir", "opscope", "pdll"].iter().any(|it| strsim::osa_distance(word, it) <= 1) =>
        {
            let nearest = suggestion(&info, FENCES.iter().map(|(words, _)| *words));
            return Some(format!("a lesson has no fence '{info:.40}', so this is only shown{nearest}"));
        }
        _ => return None,
    };
    Some(format!("this fence names no language, so it is only shown; start it with ```{language}, or with ```text"))
}
