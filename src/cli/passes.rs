//! `opscope passes`: the passes that opscope can run.

use super::Failure;
use super::files::{write_json, write_output};
use crate::passes::{FAMILIES, PASSES};
use crate::rewrite::Pass;
use serde_json::{Value, json};

/// List the passes and their options
#[derive(clap::Args)]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    if arguments.json {
        return write_json(&json!({ "passes": PASSES.iter().copied().map(pass_json).collect::<Vec<_>>() }));
    }
    let mut text = String::new();
    for family in FAMILIES {
        text += &format!("{}\n", family.title);
        for pass in family.passes {
            text += &format!("  --{}\n      {}\n", pass.flag, pass.summary);
            if !pass.differences.is_empty() {
                text += &format!("      Differences: {}\n", pass.differences);
            }
            for option in pass.supported_options() {
                text += &format!("      {}={}  {}\n", option.name, option.default, option.summary);
            }
        }
    }
    write_output(None, text)
}

fn pass_json(pass: &Pass) -> Value {
    let options = pass.supported_options();
    let options =
        options.map(|option| json!({ "name": option.name, "default": option.default, "summary": option.summary }));
    json!({ "flag": pass.flag, "summary": pass.summary, "options": options.collect::<Vec<_>>() })
}
