//! Writes `docs/passes.md` from the registry, and checks that it is current.

use super::FAMILIES;
use crate::rewrite::{OptionKind, Pass};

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
