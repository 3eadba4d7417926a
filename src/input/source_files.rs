//! Which source files a text's locations name, and which of the user's files those are.

use crate::dialects::REGISTRY;
use crate::syntax::AttrParser;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

const MAX_PATH_BYTES: usize = 4096;

/// Each `"path"` that `:line` follows, once. It scans the text, so that a log is not read dump by dump.
pub fn named_paths(texts: &[&str]) -> Vec<String> {
    let mut literals = IndexSet::<&str, FxBuildHasher>::default();
    for text in texts {
        let bytes = text.as_bytes();
        for end in memchr::memmem::find_iter(bytes, "\":") {
            let from = end.saturating_sub(MAX_PATH_BYTES);
            if bytes.get(end + 2).is_some_and(u8::is_ascii_digit)
                && let Some(start) = memchr::memrchr2(b'"', b'\n', &bytes[from..end])
            {
                literals.insert(&text[from + start..=end]);
            }
        }
    }
    let unquoted = |literal| String::from_utf8(AttrParser::new(literal, &REGISTRY).string().ok()?.into_owned()).ok();
    literals.into_iter().filter(|literal| literal.starts_with('"')).filter_map(unquoted).collect()
}

pub fn path_parts(path: &str) -> Vec<&str> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect()
}

/// How many last parts the two have in common, or zero if the file cannot be the one named. A file in a folder starts
/// with the folder's name, which may have been another where the IR was made.
fn likeness(file: &[&str], named: &[&str]) -> usize {
    let common = file.iter().rev().zip(named.iter().rev()).take_while(|(a, b)| a == b).count();
    let within_package = named.iter().rev().position(|part| matches!(*part, "site-packages" | "dist-packages"));
    // A project's `module.py` is not a library's.
    let is_other_project = file.len() > 1 && within_package.is_some_and(|parts| common < parts);
    if is_other_project || (common + 1 < file.len() && common < named.len()) { 0 } else { common }
}

/// For each file, the named paths that it stands for. Those are the ones most like it, unless another file is as like
/// them. There are several only if the file's path cannot tell them apart.
pub fn pair_paths<'a>(files: &[String], named: &'a [String]) -> Vec<Vec<&'a str>> {
    let mut by_name = FxHashMap::<&str, Vec<(&str, Vec<&str>)>>::default();
    for path in named {
        let parts = path_parts(path);
        by_name.entry(parts.last().copied().unwrap_or_default()).or_default().push((path, parts));
    }
    let best_of = |file: &String| {
        let parts = path_parts(file);
        let namesakes = parts.last().and_then(|name| by_name.get(name)).into_iter().flatten();
        let mut scored: Vec<(usize, &str)> = namesakes.map(|(path, named)| (likeness(&parts, named), *path)).collect();
        let best = scored.iter().map(|pair| pair.0).max().unwrap_or(0);
        scored.retain(|pair| pair.0 == best && best > 0);
        // Of `a/m.py` and `a/b/m.py`, the first is what `m.py` means.
        scored.into_iter().map(|(score, path)| ((score, usize::MAX - parts.len()), path)).collect::<Vec<_>>()
    };
    let wishes: Vec<_> = files.iter().map(best_of).collect();
    let mut claims = FxHashMap::<&str, Vec<_>>::default();
    wishes.iter().flatten().for_each(|&(score, path)| claims.entry(path).or_default().push(score));
    let wins = |(score, path): ((usize, usize), &'a str)| {
        (claims[path].iter().filter(|&&other| other >= score).count() == 1).then_some(path)
    };
    wishes.iter().map(|wishes| wishes.iter().copied().filter_map(wins).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_with_a_line_are_named() {
        let text = r#"{s = "a.py", j = "{\"k\":1}"} loc("f"("C:\\caf\C3\A9.py":3:1)) loc("b.py":2) loc("b.py":4:0)"#;
        assert_eq!(named_paths(&[text]), ["C:\\café.py", "b.py"]);
    }

    #[test]
    fn files_pair_with_the_paths_that_end_like_them() {
        let named = ["/ci/net/a/layers.py", "/ci/net/b/layers.py", "/env/site-packages/flax/module.py", "run.py"];
        let named = named.map(String::from);
        let paired = |files: &[&str]| {
            let files: Vec<String> = files.iter().map(|&file| file.into()).collect();
            pair_paths(&files, &named).iter().map(|paths| paths.join(" ")).collect::<Vec<_>>()
        };
        assert_eq!(paired(&["layers.py", "other.py"]), ["/ci/net/a/layers.py /ci/net/b/layers.py", ""]);
        assert_eq!(paired(&["mine/b/layers.py", "mine/c/layers.py"]), ["/ci/net/b/layers.py", ""]);
        assert_eq!(paired(&["mine/module.py", "mine/old/run.py", "mine/run.py"]), ["", "", "run.py"]);
        assert_eq!(paired(&["module.py"]), ["/env/site-packages/flax/module.py"]);
    }
}
