//! MLIR's pipeline syntax, the bare list `cse, canonicalize`, and either as it is pasted from a command line.

use super::options::outer_characters;
use super::{Options, Pass};
use crate::ir::limits::MAX_NESTING;
use std::ops::Range;

/// With more, `convert-arith-to-llvm` would pass for a misspelling of any other conversion.
const MAX_SLIPS: usize = 2;

/// One pass of a pipeline.
#[derive(Clone)]
pub struct Stage {
    pub pass: &'static Pass,
    pub options: Options,
    /// The flag with its options, as written.
    pub text: String,
    /// The names of the ops that it is nested under, from the outside in.
    pub nesting: Vec<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct PipelineError {
    /// Byte offset in the pipeline.
    pub at: usize,
    pub message: String,
}

impl std::fmt::Display for PipelineError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "pipeline:1:{}: {}", self.at + 1, self.message)
    }
}

/// Flattens the nesting: each stage runs on all of its ops before the next starts.
/// Nested ops are isolated from each other, so the result is the same as MLIR's op-by-op order.
pub fn parse_pipeline(text: &str, passes: &[&'static Pass]) -> Result<Vec<Stage>, PipelineError> {
    let (mut stages, mut nesting) = (Vec::new(), Vec::<String>::new());
    let pipeline = without_command(text);
    let (text, mut rest) = (&text[..pipeline.end], text[pipeline].trim_start());
    let error = |rest: &str, message: String| PipelineError { at: text.len() - rest.len(), message };
    while let Some(first) = rest.chars().next() {
        let name_len = rest.find(|c: char| c.is_whitespace() || "(){},=".contains(c)).unwrap_or(rest.len());
        let (name, after) = (&rest[..name_len], rest[name_len..].trim_start());
        rest = match first {
            ',' | '\\' => &rest[1..],
            ')' if nesting.pop().is_some() => &rest[1..],
            _ if name.is_empty() => return Err(error(rest, format!("expected a pass name, but found '{first}'"))),
            _ if after.starts_with('(') => {
                if nesting.len() == MAX_NESTING {
                    return Err(error(rest, format!("the pipeline is nested past the limit of {MAX_NESTING} levels")));
                }
                nesting.push(name.to_owned());
                &after[1..]
            }
            _ => {
                let (options, after) =
                    split_options(after).ok_or_else(|| error(after, "expected '}' to end the options".into()))?;
                let stage = Stage::new(name.trim_start_matches('-'), options, passes)
                    .map_err(|message| error(rest, message))?;
                stages.push(Stage { nesting: nesting.clone(), ..stage });
                after
            }
        }
        .trim_start();
    }
    match nesting.last() {
        Some(open) => Err(error(rest, format!("expected ')' to close '{open}('"))),
        None => Ok(stages),
    }
}

/// What stands between the quotes that the text starts with, and what follows them.
fn split_quoted(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    text[1..].split_once(quote)
}

/// Where the pipeline lies in `mlir-opt in.mlir --pass-pipeline="…"`, or in any part of that.
fn without_command(text: &str) -> Range<usize> {
    const FLAG: &str = "-pass-pipeline";
    let starts_word =
        |&at: &usize| text[..at].trim_end_matches('-').chars().next_back().is_none_or(char::is_whitespace);
    let flag = outer_characters(text).map(|(at, _)| at).filter(|&at| text[at..].starts_with(FLAG)).find(starts_word);
    let after_flag = flag.map_or(text, |at| text[at + FLAG.len()..].trim_start_matches('='));
    let value = after_flag.trim_start();
    let start = text.len() - value.len();
    match (split_quoted(value), value.rfind(')')) {
        (Some((inside, rest)), _) if flag.is_some() || rest.trim().is_empty() => start + 1..start + 1 + inside.len(),
        (None, Some(last)) if flag.is_some() => start..start + last + 1,
        _ => start..text.len(),
    }
}

/// The options that start the text, as `{…}` or as a flag's `=…`, and what follows them.
fn split_options(text: &str) -> Option<(&str, &str)> {
    if let Some(value) = text.strip_prefix('=') {
        return split_quoted(value).or(Some(value.split_at(value.find(char::is_whitespace).unwrap_or(value.len()))));
    }
    if !text.starts_with('{') {
        return Some(("", text));
    }
    outer_characters(text).next().map(|(end, _)| (&text[1..end], &text[end + 1..]))
}

/// Whether the name is the pass's in another case, or as a dump's header has it: `CSE`, `SymbolDCE`, `Canonicalizer`.
fn is_class_name_of(flag: &str, name: &str) -> bool {
    let letters = |name: &str| {
        let letters = name.replace(['-', '_'], "").to_ascii_lowercase();
        letters.strip_suffix("pass").unwrap_or(&letters).to_owned()
    };
    match &*letters(name) {
        "canonicalizer" => flag == "canonicalize",
        "inliner" => flag == "inline",
        "scftocontrolflow" => flag == "convert-scf-to-cf",
        name => name == letters(flag),
    }
}

impl Stage {
    /// A stage with no nesting, as `--flag=options` gives.
    pub fn new(flag: &str, options: &str, passes: &[&'static Pass]) -> Result<Self, String> {
        let by_class_name = || passes.iter().find(|pass| is_class_name_of(pass.flag, flag));
        let Some(pass) = passes.iter().find(|pass| pass.flag == flag).or_else(by_class_name) else {
            let hint = suggestion(flag, passes.iter().map(|pass| pass.flag));
            return Err(format!("'{flag:.80}' does not refer to a registered pass{hint}"));
        };
        let flag = pass.flag;
        let text = if options.is_empty() { flag.to_owned() } else { format!("{flag}{{{options}}}") };
        let options = Options::parse(pass.options, options).map_err(|message| format!("{flag}: {message}"))?;
        Ok(Self { pass, options, text, nesting: Vec::new() })
    }
}

/// "; did you mean ...?" for a name that has these initials, as `licm`, or this part, or differs by a
/// slip or two. Empty if none is that close.
pub fn suggestion<'a>(wrong: &str, names: impl Iterator<Item = &'a str>) -> String {
    let wrong = wrong.chars().take(80).collect::<String>().to_lowercase();
    let remoteness = |name: &str| {
        let name = name.to_lowercase();
        let initials: String = name.split('-').filter_map(|word| word.chars().next()).collect();
        let slips = strsim::damerau_levenshtein(&wrong, &name);
        let is_slip = slips <= (wrong.len().max(name.len()) / 3).min(MAX_SLIPS);
        let kinds = [wrong.len() > 1 && initials == wrong, is_slip, wrong.len() > 3 && name.contains(&wrong)];
        Some((kinds.iter().position(|&applies| applies)?, slips))
    };
    let nearest = names.filter_map(|name| Some((remoteness(name)?, name))).min();
    nearest.map_or_else(String::new, |(_, name)| format!("; did you mean '{name}'?"))
}

#[cfg(test)]
mod tests {
    use crate::passes::PASSES;

    fn parsed(text: &str) -> String {
        let stage = |stage: &super::Stage| [&stage.nesting[..], std::slice::from_ref(&stage.text)].concat().join("/");
        let stages = super::parse_pipeline(text, &PASSES);
        stages.map_or_else(|error| error.to_string(), |stages| stages.iter().map(stage).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn a_pipeline_is_read_as_it_is_pasted() {
        for (text, wanted) in [
            ("CSE", "cse"),
            ("Canonicalizer{top-down=false}, SymbolDCEPass", "canonicalize{top-down=false} symbol-dce"),
            (r#"--pass-pipeline="builtin.module(func.func(cse))""#, "builtin.module/func.func/cse"),
            ("mlir-opt a.mlir -pass-pipeline 'any(cse,sccp)' | FileCheck %s", "any/cse any/sccp"),
            ("--pass-pipeline=any(cse) -o out.mlir", "any/cse"),
            ("'cse, sccp'", "cse sccp"),
            (
                "--canonicalize='top-down=false max-iterations=2' \\\n --cse",
                "canonicalize{top-down=false max-iterations=2} cse",
            ),
            ("--canonicalize=top-down=false -cse", "canonicalize{top-down=false} cse"),
            ("--pass-pipeline='any(é)'", "pipeline:1:22: 'é' does not refer to a registered pass"),
        ] {
            assert_eq!(parsed(text), wanted, "{text}");
        }
    }

    #[test]
    fn only_a_close_name_is_suggested() {
        for (wrong, meant) in [
            ("canonicalise", Some("canonicalize")),
            ("licm", Some("loop-invariant-code-motion")),
            ("ces", Some("cse")),
            ("dead-values", Some("remove-dead-values")),
            ("one-shot-bufferize", None),
            ("convert-arith-to-llvm", None),
            ("lower-affine", None),
        ] {
            let message = parsed(wrong);
            assert_eq!(
                message.split("did you mean '").nth(1).map(|rest| rest.trim_end_matches("'?")),
                meant,
                "{message}"
            );
        }
    }
}
