//! MLIR's pipeline syntax, and the bare list `cse, canonicalize`.

use super::options::outer_characters;
use super::{Options, Pass};
use crate::ir::limits::MAX_NESTING;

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
    let mut rest = text.trim_start();
    let error = |rest: &str, message: String| PipelineError { at: text.len() - rest.len(), message };
    while let Some(first) = rest.chars().next() {
        let name_len = rest.find(|c: char| c.is_whitespace() || "(){},".contains(c)).unwrap_or(rest.len());
        let (name, after) = (&rest[..name_len], rest[name_len..].trim_start());
        rest = match first {
            ',' => &rest[1..],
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
                let braces_len =
                    braces_len(after).ok_or_else(|| error(after, "expected '}' to end the options".into()))?;
                let options = after.get(1..braces_len.saturating_sub(1)).unwrap_or_default();
                let stage = Stage::new(name.trim_start_matches('-'), options, passes)
                    .map_err(|message| error(rest, message))?;
                stages.push(Stage { nesting: nesting.clone(), ..stage });
                &after[braces_len..]
            }
        }
        .trim_start();
    }
    match nesting.last() {
        Some(open) => Err(error(rest, format!("expected ')' to close '{open}('"))),
        None => Ok(stages),
    }
}

/// The length of the `{...}` that starts the text; 0 if there is none.
fn braces_len(text: &str) -> Option<usize> {
    if text.starts_with('{') { outer_characters(text).next().map(|(at, _)| at + 1) } else { Some(0) }
}

impl Stage {
    /// A stage with no nesting, as `--flag=options` gives.
    pub fn new(flag: &str, options: &str, passes: &[&'static Pass]) -> Result<Self, String> {
        let Some(pass) = passes.iter().find(|pass| pass.flag == flag) else {
            let hint = suggestion(flag, passes.iter().map(|pass| pass.flag));
            return Err(format!("'{flag:.80}' does not refer to a registered pass{hint}"));
        };
        let text = if options.is_empty() { flag.to_owned() } else { format!("{flag}{{{options}}}") };
        let options = Options::parse(pass.options, options).map_err(|message| format!("{flag}: {message}"))?;
        Ok(Self { pass, options, text, nesting: Vec::new() })
    }
}

/// "; did you mean ...?" for the nearest name; initials such as `licm` count as near.
pub fn suggestion<'a>(wrong: &str, names: impl Iterator<Item = &'a str>) -> String {
    let wrong: String = wrong.chars().take(80).collect();
    let closeness = |name: &str| {
        let initials: String = name.split('-').filter_map(|word| word.chars().next()).collect();
        let is_part = wrong.len() > 3 && name.contains(&wrong);
        let bonus = if initials == wrong { 1.0 } else { f64::from(u8::from(is_part)) / 2.0 };
        strsim::normalized_damerau_levenshtein(&wrong, name) + bonus
    };
    let nearest = names.max_by(|a, b| closeness(a).total_cmp(&closeness(b)));
    nearest.map_or_else(String::new, |name| format!("; did you mean '{name}'?"))
}
