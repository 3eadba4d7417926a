//! Takes the user's command line apart: the input, the words that choose passes, and the options that a replay keeps.

use super::Tool;
use crate::cli::{Failure, files};
use std::io::IsTerminal;
use std::path::Path;

/// Their value may be the next word.
const WITH_VALUE: [&str; 9] = [
    "o",
    "p",
    "pass-pipeline",
    "load-dialect-plugin",
    "load-pass-plugin",
    "irdl-file",
    "debug-only",
    "log-actions-to",
    "mlir-elide-elementsattrs-if-larger",
];
const PIPELINE_FLAGS: [&str; 3] = ["p", "pass-pipeline", "run-reproducer"];
/// Flags that start so print or write something besides the module, or a module that cannot be read back.
const LEFT_OUT: [&str; 16] = [
    "debug",
    "dump-pass-pipeline",
    "emit-bytecode",
    "log-actions-to",
    "mlir-debug-counter",
    "mlir-disable-threading",
    "mlir-elide-",
    "mlir-generate-reproducer",
    "mlir-pass-pipeline-",
    "mlir-pass-statistics",
    "mlir-pretty-debuginfo",
    "mlir-print-ir-",
    "mlir-timing",
    "profile-actions-to",
    "split-input-file",
    "verify-diagnostics",
];

#[derive(Clone, Default)]
pub struct Command {
    /// The word that names the input, if that does not come on standard input.
    pub file: Option<String>,
    pub stdin: Vec<u8>,
    pub passes: Vec<String>,
    pub options: Vec<String>,
}

fn flag_name(word: &str) -> Option<&str> {
    let flag = word.strip_prefix("--").or_else(|| word.strip_prefix('-'))?;
    flag.split('=').next().filter(|name| !name.is_empty())
}

/// The flags of the tool's passes and pipelines, which its help indents by six.
fn pass_flags(tool: &Tool) -> Vec<String> {
    let help = tool.run(&["--help".into()], b"").stdout;
    let listed =
        help.lines().skip_while(|line| line.trim() != "Passes:").filter_map(|line| line.strip_prefix("      --"));
    listed.filter_map(|line| line.split([' ', '=']).next()).map(str::to_owned).collect()
}

impl Command {
    pub fn parse(tool: &Tool, words: Vec<String>) -> Result<Self, Failure> {
        let mut joined: Vec<String> = Vec::new();
        for word in words {
            match joined.last_mut() {
                Some(last) if !last.contains('=') && flag_name(last).is_some_and(|it| WITH_VALUE.contains(&it)) => {
                    last.extend(["=", &word]);
                }
                _ => joined.push(word),
            }
        }
        let has_flag = |name| joined.iter().any(|word| flag_name(word) == Some(name));
        let is_split = has_flag("split-input-file");
        let pass_flags = if PIPELINE_FLAGS.into_iter().any(has_flag) { Vec::new() } else { pass_flags(tool) };
        let input = joined.iter().rposition(|word| flag_name(word).is_none() && Path::new(word).is_file());
        let mut command = Self { file: input.map(|index| joined.remove(index)), ..Self::default() };
        for word in joined {
            match flag_name(&word) {
                Some(name) if PIPELINE_FLAGS.contains(&name) || pass_flags.iter().any(|flag| flag == name) => {
                    command.passes.push(word);
                }
                Some(name) if name == "o" || LEFT_OUT.iter().any(|start| name.starts_with(start)) => {}
                None if word == "-" => {}
                _ => command.options.push(word),
            }
        }
        let input = command.file.as_deref().unwrap_or("-");
        if input == "-" && std::io::stdin().is_terminal() {
            return Err(Failure::usage("no word of the command names a file, and nothing is piped in"));
        }
        let bytes = files::read_bytes(Path::new(input))?;
        if is_split && crate::input::chunks(&String::from_utf8_lossy(&bytes)).len() > 1 {
            return Err(files::bad_input(Path::new(input), "a trace is of one module; give it one `// -----` chunk"));
        }
        if command.file.is_none() {
            command.stdin = bytes;
        }
        Ok(command)
    }

    /// The same options, with a pipeline as it is typed in the page. Nothing in that can become another option.
    pub fn with_pipeline(&self, tool: &Tool, typed: &str, module: Vec<u8>) -> Result<Self, Failure> {
        let typed = typed.trim();
        let pipeline =
            typed.trim_start_matches('-').strip_prefix("pass-pipeline=").map(|it| it.trim_matches(['"', '\'']));
        let passes = match pipeline.unwrap_or(typed) {
            flags if flags.starts_with('-') => {
                let (known, words) = (pass_flags(tool), flags.split_whitespace());
                match words.clone().find(|word| !known.iter().any(|flag| flag_name(word) == Some(flag))) {
                    Some(word) => return Err(Failure::usage(format!("{} has no pass {word}", tool.name()))),
                    None => words.map(|word| word.replace(['"', '\''], "")).collect(),
                }
            }
            whole if whole.starts_with("builtin.module(") && whole.ends_with(')') => {
                vec![format!("--pass-pipeline={whole}")]
            }
            list => vec![format!("--pass-pipeline=builtin.module({list})")],
        };
        Ok(Self { file: None, stdin: module, passes, options: self.options.clone() })
    }

    /// The options, on one thread so that attempts have an order, and then `more`.
    pub fn words(&self, more: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
        let options = self.options.iter().cloned().chain(["--mlir-disable-threading".into()]);
        options.chain(more.into_iter().map(Into::into)).collect()
    }
}
