//! The `key: value` lines of an `opscope` fence.

use crate::ir::{Code, Diagnostic};
use crate::query::parse;
use crate::rewrite::suggestion;
use std::ops::Range;

pub const KEYS: [&str; 16] = [
    "pipeline",
    "step",
    "rewrite",
    "select",
    "show",
    "diff",
    "graph",
    "tint",
    "panel",
    "run",
    "entry",
    "arguments",
    "ask",
    "answer",
    "goal",
    "keep",
];
const FATES: [&str; 5] = ["moved", "erased", "modified", "changed", "refused"];

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// The ops to which the next pass does this.
    Fate(&'static str),
    /// The ops that the next pass passes over for the reason with this id.
    Refusal(String),
    Query(String),
    /// The reader edits the IR until the next pass meets the goal.
    Edit,
    /// The reader writes patterns that do what the solution does.
    Patterns,
    /// The reader predicts the value that the query finds, or else the function's first result.
    Result(Option<String>),
    /// The reader goes to where the program starts to compute something else.
    Miscompile,
}

impl Answer {
    /// Whether the reader answers by clicking in the IR.
    pub fn is_picked(&self) -> bool {
        matches!(self, Self::Fate(_) | Self::Refusal(_) | Self::Query(_))
    }

    pub fn is_about_next_pass(&self) -> bool {
        matches!(self, Self::Fate(_) | Self::Refusal(_) | Self::Edit | Self::Patterns)
    }
}

#[derive(Clone, Default)]
pub struct Settings {
    pub pipeline: String,
    pub step: u32,
    pub rewrite: Option<u32>,
    /// A query whose first answer is selected.
    pub select: Option<String>,
    /// A query whose first answer is scrolled to.
    pub show: Option<String>,
    pub hides_diff: bool,
    pub graph: Option<&'static str>,
    pub tint: String,
    pub panel: Option<&'static str>,
    /// What a run shows: `values`, or `compare`.
    pub run: Option<&'static str>,
    pub entry: String,
    pub arguments: Vec<String>,
    pub ask: String,
    pub answer: Option<Answer>,
    /// What the next pass must do, and a query for the ops that it must do it to.
    pub goal: Option<(&'static str, String)>,
    /// A query that must find no less in the reader's IR than in the author's.
    pub keep: Option<String>,
    /// Each key that the page states, even wrongly, and where its value starts in the lesson.
    places: Vec<(&'static str, u32)>,
    /// All that the page states, but for the words of its question.
    pub stated: String,
    /// Where the pipeline starts, which may be on an earlier page.
    pub pipeline_at: u32,
}

impl Settings {
    pub fn for_next_page(&self) -> Self {
        Self { pipeline: self.pipeline.clone(), pipeline_at: self.pipeline_at, ..Self::default() }
    }

    pub fn place(&self, key: &str) -> Option<u32> {
        self.places.iter().rfind(|(stated, _)| *stated == key).map(|&(_, at)| at)
    }

    pub fn first_place(&self) -> Option<u32> {
        self.places.first().map(|&(_, at)| at)
    }

    pub fn read(&mut self, text: &str, fence: Range<usize>, faults: &mut Vec<Diagnostic>) {
        let mut start = fence.start;
        for line in text[fence].split_inclusive('\n') {
            let (key, value) = line.split_once(':').map_or((line.trim(), ""), |(key, value)| (key.trim(), value));
            let at = (start + line.len() - value.trim_start().len()).min(start + line.trim_end().len()) as u32;
            if let Some(&key) = KEYS.iter().find(|known| **known == key) {
                if self.place(key).is_some() {
                    faults.push(Diagnostic::warning(Code::Syntax, at, format!("the page has set '{key}' already")));
                }
                self.places.push((key, at));
                self.stated += if key == "ask" { "" } else { line.trim() };
                faults.extend(self.set(key, value.trim(), at).err().map(|message| Diagnostic::error(at, message)));
            } else if !line.trim().is_empty() {
                let message = format!("a lesson has no setting '{key:.40}'{}", suggestion(key, KEYS.into_iter()));
                faults.push(Diagnostic::error(start as u32, message));
            }
            start += line.len();
        }
    }

    fn set(&mut self, key: &str, value: &str, at: u32) -> Result<(), String> {
        let number = || value.parse().map_err(|_| format!("'{key}' takes a number"));
        let query = |text: &str| parse(text).map(|_| text.to_owned()).map_err(|error| error.message);
        let one_of = |word: &str, words: &[&'static str]| {
            let known = words.iter().copied().find(|&known| known == word);
            known.ok_or_else(|| format!("'{key}' takes one of: {}", words.join(", ")))
        };
        let (word, rest) = value.split_once(' ').map_or((value, ""), |(word, rest)| (word, rest.trim()));
        match key {
            "pipeline" => (self.pipeline, self.pipeline_at) = (value.to_owned(), at),
            "step" => self.step = number()?,
            "rewrite" => self.rewrite = Some(number()?),
            "select" => self.select = Some(query(value)?),
            "show" => self.show = Some(query(value)?),
            "diff" => self.hides_diff = one_of(value, &["on", "off"])? == "off",
            "graph" => self.graph = Some(one_of(value, &["dataflow", "control-flow"])?),
            "tint" => self.tint = value.to_owned(),
            "panel" => self.panel = Some(one_of(value, &["run", "patterns", "source", "cost"])?),
            "run" => self.run = Some(one_of(value, &["values", "compare"])?),
            "entry" => self.entry = value.trim_start_matches('@').to_owned(),
            "arguments" => self.arguments = value.split_terminator(';').map(|text| text.trim().to_owned()).collect(),
            "ask" => self.ask = value.to_owned(),
            "goal" => self.goal = Some((one_of(word, &FATES).map_err(|it| it + ", and then a query")?, query(rest)?)),
            "keep" => self.keep = Some(query(value)?),
            _ => {
                self.answer = Some(match word {
                    "refused" if !rest.is_empty() => Answer::Refusal(rest.to_owned()),
                    "edit" if rest.is_empty() => Answer::Edit,
                    "patterns" if rest.is_empty() => Answer::Patterns,
                    "miscompile" if rest.is_empty() => Answer::Miscompile,
                    "result" => Answer::Result((!rest.is_empty()).then(|| query(rest)).transpose()?),
                    _ if value.contains('(') => Answer::Query(query(value)?),
                    _ => Answer::Fate(
                        one_of(value, &FATES)
                            .map_err(|message| message + ", edit, patterns, result, miscompile, or a query")?,
                    ),
                })
            }
        }
        Ok(())
    }

    /// The settings that lack another, or clash with one.
    pub fn unpaired(&self) -> Vec<Diagnostic> {
        let (has, is_edit) = (|key| self.place(key).is_some(), self.answer == Some(Answer::Edit));
        let rules = [
            ("ask", has("answer"), "this question has no 'answer', so it cannot be marked"),
            ("answer", !self.ask.is_empty(), "this answer has no question: add 'ask'"),
            ("answer", !is_edit || has("goal"), "'answer: edit' needs a 'goal', such as: moved value(\"%x\")"),
            ("run", !matches!(self.answer, Some(Answer::Result(_))), "'run' would give the answer away"),
            ("goal", is_edit, "'goal' goes with 'answer: edit'"),
            ("keep", is_edit, "'keep' goes with 'answer: edit'"),
        ];
        let broken = rules.into_iter().filter(|&(_, holds, _)| !holds);
        broken.filter_map(|(key, _, message)| Some(Diagnostic::error(self.place(key)?, message))).collect()
    }
}
