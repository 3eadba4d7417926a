//! FileCheck lines that match a module whatever its values are called.

use crate::syntax::suffix_len;
use rustc_hash::FxHashSet;

/// A longer line, such as a large constant, is checked only by its start.
const MAX_CHECKED_BYTES: usize = 240;

/// Keeps FileCheck from taking the text for a variable or a pattern.
pub fn literal(text: &str) -> String {
    text.replace("{{", "{{[{][{]}}").replace("[[", r"{{\[\[}}")
}

pub fn check_lines(module: &str) -> String {
    let (mut checks, mut captured) = (String::new(), FxHashSet::default());
    for line in
        module.lines().map(|line| line.split("  // ").next().unwrap_or(line).trim()).filter(|line| !line.is_empty())
    {
        let mut rest = if line.len() > MAX_CHECKED_BYTES {
            line[..line.floor_char_boundary(MAX_CHECKED_BYTES)].rsplit_once(' ').map_or("", |parts| parts.0)
        } else {
            line
        };
        let mut prefix = "CHECK";
        if let Some((label, signature)) = rest.split_once('(').filter(|_| rest.starts_with("func.func ")) {
            checks += &format!("// CHECK-LABEL: {}(\n", literal(label));
            captured.clear();
            (rest, prefix) = (signature, "CHECK-SAME");
        }
        let mut pattern = String::new();
        while let Some((before, after)) = rest.split_once('%') {
            let (name, tail) =
                after.split_at(if before.matches('"').count() % 2 == 0 { suffix_len(after.as_bytes()) } else { 0 });
            let variable = format!(
                "{}{}",
                if name.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "V" },
                name.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_")
            );
            pattern += &literal(before);
            pattern += &match name {
                "" => "%".to_owned(),
                _ if captured.insert(name) => format!("%[[{variable}:[^ ,:]+]]"),
                _ => format!("%[[{variable}]]"),
            };
            rest = tail;
        }
        pattern += &literal(rest);
        if !pattern.is_empty() {
            checks += &format!("// {prefix}: {pattern}\n");
        }
    }
    checks
}
