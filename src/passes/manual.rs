//! Writes `docs/passes.md` from the registry and `docs/reasons.md` from the source, and checks that they are current.

use super::FAMILIES;
use crate::rewrite::{OptionKind, Pass};
use crate::testing::files_with_extension;
use std::collections::{BTreeMap, BTreeSet};

const INTRODUCTION: &str = "\
# Passes

Each pass goes by the original's flag and gives the original's result, except as stated under it. The originals are
those of MLIR 22, TensorFlow 2.21 and litert-converter 0.5.0. The page's examples menu has an example of each.

This file is made from the pass registry: `UPDATE_EXPECT=1 cargo test manual` rewrites it.
";

fn entry(pass: &Pass) -> String {
    let mut text = format!("\n### `{}`\n\n{}", pass.flag, pass.summary);
    text += &if pass.anchor.is_empty() { "\n".to_owned() } else { format!(" Runs on `{}`.\n", pass.anchor) };
    if pass.supported_options().next().is_some() {
        text += "\n| Option | Default | Meaning |\n| --- | --- | --- |\n";
    }
    for option in pass.supported_options() {
        let default = if option.default.is_empty() { String::new() } else { format!("`{}`", option.default) };
        text += &format!("| `{}` | {default} | {} |\n", option.name, option.summary.replace('|', "\\|"));
    }
    let refused = pass.options.iter().filter(|option| option.kind == OptionKind::Unsupported);
    let refused: Vec<String> = refused.map(|option| format!("`{}`", option.name)).collect();
    if !refused.is_empty() {
        text += &format!("\nOptions that are refused: {}.\n", refused.join(", "));
    }
    if !pass.differences.is_empty() {
        text += &format!("\n**Differences:** {}\n", pass.differences);
    }
    text
}

#[test]
fn the_manual_lists_every_pass() {
    let mut text = INTRODUCTION.to_owned();
    for family in FAMILIES {
        text += &format!("\n## {}\n", family.title);
        text.extend(family.passes.iter().copied().map(entry));
    }
    expect_test::expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/docs/passes.md")].assert_eq(&text);
}

const REASONS_INTRODUCTION: &str = "\
# Reasons

Each rewrite and refusal has an id, which `opscope explain --json` gives as `reason` and **Run until** takes. An id keeps its
meaning from release to release; the sentence may change. In it, `{0}` is the op decided on. The headings name the pass, or the
dialect or driver whose reasons several passes share.

This file is made from the source: `UPDATE_EXPECT=1 cargo test manual` rewrites it.
";

/// The text of the first string literal, and what follows it.
fn next_literal(code: &str) -> Option<(String, &str)> {
    let code = code.trim_start_matches([',', ' ', '\n']);
    let mut stream = serde_json::Deserializer::from_str(code).into_iter();
    Some((stream.next()?.ok()?, &code[stream.byte_offset()..]))
}

/// The id and the sentence of each reason that is declared in this code.
fn declared_reasons(code: &str) -> Vec<(String, String)> {
    let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let joined: String = code.split("\\\n").map(str::trim_start).collect();
    let declared = joined.split("Reason::new(").skip(1).filter_map(|rest| {
        let (id, rest) = next_literal(rest)?;
        Some((id, next_literal(rest)?.0))
    });
    declared.collect()
}

#[test]
fn the_manual_lists_every_reason() {
    let mut sections = BTreeMap::<String, BTreeSet<(String, String)>>::new();
    for path in files_with_extension("src", "rs") {
        let inside = path.strip_prefix(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap().with_extension("");
        let names: Vec<&str> = inside.iter().map(|name| name.to_str().unwrap()).collect();
        let title = match names[..] {
            _ if names.iter().any(|name| {
                name.ends_with("tests") || ["tutorial", "manual", "reduction", "workspace"].contains(name)
            }) =>
            {
                continue;
            }
            ["passes", family, pass, ..] => format!("Passes, {family}: {}", pass.replace('_', " ")),
            ["dialects", dialect, ..] => format!("Dialect: {dialect}"),
            [module, ..] => format!("Shared: {module}"),
            [] => continue,
        };
        for reason in declared_reasons(&std::fs::read_to_string(&path).unwrap()) {
            sections.entry(title.clone()).or_default().insert(reason);
        }
    }
    let mut text = REASONS_INTRODUCTION.to_owned();
    for (title, reasons) in sections {
        text += &format!("\n## {title}\n\n| Id | Sentence |\n| --- | --- |\n");
        text.extend(reasons.iter().map(|(id, sentence)| format!("| `{id}` | {} |\n", sentence.replace('|', "\\|"))));
    }
    expect_test::expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reasons.md")].assert_eq(&text);
}
