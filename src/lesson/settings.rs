//! The `key: value` lines of an `opscope` fence.

use crate::ir::Diagnostic;
use crate::query::parse;
use crate::rewrite::suggestion;
use std::ops::Range;

const KEYS: [&str; 8] = ["pipeline", "step", "rewrite", "select", "graph", "tint", "ask", "answer"];
const FATES: [&str; 5] = ["moved", "erased", "modified", "changed", "refused"];

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// The ops to which the next pass does this.
    Fate(&'static str),
    /// The ops that the next pass passes over for the reason with this id.
    Refusal(String),
    Query(String),
}

#[derive(Clone, Default)]
pub struct Settings {
    pub pipeline: String,
    pub step: u32,
    pub rewrite: Option<u32>,
    /// A query whose first answer is selected.
    pub select: Option<String>,
    pub graph: Option<&'static str>,
    pub tint: String,
    pub ask: String,
    pub answer: Option<Answer>,
}

impl Settings {
    pub fn for_next_page(&self) -> Self {
        Self { pipeline: self.pipeline.clone(), ..Self::default() }
    }

    pub fn read(&mut self, text: &str, fence: Range<usize>, faults: &mut Vec<Diagnostic>) {
        let mut at = fence.start;
        for line in text[fence].split_inclusive('\n') {
            let (key, value) = line.split_once(':').unwrap_or((line, ""));
            if let Err(message) = self.set(key.trim(), value.trim()) {
                faults.push(Diagnostic::error(at as u32, message));
            }
            at += line.len();
        }
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let number = || value.parse().map_err(|_| format!("'{key}' takes a number"));
        let query = || parse(value).map(|_| value.to_owned()).map_err(|error| error.message);
        let one_of = |words: &[&'static str]| {
            words
                .iter()
                .copied()
                .find(|&word| word == value)
                .ok_or_else(|| format!("'{key}' takes one of: {}", words.join(", ")))
        };
        match key {
            "" => {}
            "pipeline" => self.pipeline = value.to_owned(),
            "step" => self.step = number()?,
            "rewrite" => self.rewrite = Some(number()?),
            "select" => self.select = Some(query()?),
            "graph" => self.graph = Some(one_of(&["dataflow", "control-flow"])?),
            "tint" => self.tint = value.to_owned(),
            "ask" => self.ask = value.to_owned(),
            "answer" if value.starts_with("refused ") => {
                self.answer = Some(Answer::Refusal(value[8..].trim().to_owned()))
            }
            "answer" if value.contains('(') => self.answer = Some(Answer::Query(query()?)),
            "answer" => self.answer = Some(Answer::Fate(one_of(&FATES).map_err(|message| message + ", or a query")?)),
            _ => return Err(format!("a lesson has no setting '{key:.40}'{}", suggestion(key, KEYS.into_iter()))),
        }
        Ok(())
    }
}
