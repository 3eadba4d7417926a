//! What the user opened, and its reading into a source.

use super::logs::{Inputs, TextSteps};
use super::protocol::{Document as Summary, Open, Problem, Progress, ViewState};
use super::render::{tint_choices, tone_of};
use super::run::{Recording, Run};
use super::scene::{Scene, Side};
use super::step_source::StepSource;
use crate::input::{self, Lines, shortened};
use crate::ir::{Diagnostic, Ir, Severity};
use crate::lesson::Lesson;
use crate::passes::PASSES;
use crate::rewrite::parse_pipeline;
use crate::snapshot::{Snapshot, Source};
use crate::syntax::{Names, PrintOptions};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

const MAX_PROBLEMS: usize = 100;
const MAX_CHUNK_TITLES: usize = 5000;
/// The bytes of a source line that are shown on each side of a problem.
const EXCERPT_BYTES: usize = 100;

#[derive(Clone, Default)]
pub struct Document {
    pub name: String,
    pub text: Arc<String>,
    /// The name and the text of what it is compared with.
    pub against: Option<(String, Arc<String>)>,
    pub pipeline: String,
    /// If the text is one.
    pub lesson: Option<Rc<Lesson>>,
}

/// A document, read.
pub struct Reading {
    pub source: Box<dyn StepSource>,
    pub scene: Scene,
    pub summary: Summary,
    /// Where the module's text lies in the document's.
    pub chunk: Range<usize>,
}

impl Document {
    pub fn open(open: Open) -> Result<(Self, ViewState), String> {
        let source = |files: Vec<super::protocol::InputFile>| -> Result<Source, String> {
            let name = files
                .first()
                .map_or("", |file| if files.len() > 1 { file.name.split('/').next().unwrap_or("") } else { &file.name })
                .to_owned();
            let text = crate::dumps::read_files(files.into_iter().map(|file| (file.name, file.bytes)).collect());
            Ok(Source { text: text.map_err(|error| format!("{name}: {error}"))?, name })
        };
        let mut snapshot = match open.link {
            Some(link) => Snapshot::<ViewState>::from_link(&link),
            None => {
                let input = source(open.files)?;
                Snapshot::from_file(&input.text).unwrap_or_else(|| Ok(Snapshot { input, ..Snapshot::default() }))
            }
        }
        .map_err(|error| error.to_string())?;
        if !open.against.is_empty() {
            snapshot.against = Some(source(open.against)?);
        }
        let document = Self {
            lesson: Lesson::read(&snapshot.input.text).map(Rc::new),
            name: snapshot.input.name,
            text: Arc::new(snapshot.input.text),
            against: snapshot.against.map(|source| (source.name, Arc::new(source.text))),
            pipeline: open.pipeline.unwrap_or(snapshot.pipeline),
        };
        let stored = open.stored_view.and_then(|stored| serde_json::from_str(&stored.0).ok());
        Ok((document, open.view.or(stored).or(snapshot.view).unwrap_or_default()))
    }

    pub fn snapshot(&self, view: &ViewState) -> Snapshot<ViewState> {
        Snapshot {
            input: Source { name: self.name.clone(), text: String::clone(&self.text) },
            against: self.against.as_ref().map(|(name, text)| Source { name: name.clone(), text: String::clone(text) }),
            pipeline: self.pipeline.clone(),
            view: Some(view.clone()),
        }
    }

    /// `unedited` is the module of this chunk, if one is at hand that no pass has touched.
    pub fn read(
        &self,
        view: &ViewState,
        options: PrintOptions,
        unedited: Option<(Ir, Vec<Diagnostic>)>,
        report: &mut dyn FnMut(Progress),
    ) -> Reading {
        report(Progress { doing: "Reading".into(), done: 0, total: 0 });
        if let Some(inputs) = (unedited.is_none() && self.lesson.is_none()).then(|| Inputs::of(self)).flatten() {
            return self.read_texts(inputs, options);
        }
        let lesson_ir = self.lesson.as_ref().map(|lesson| lesson.page(view.lesson_page).ir.clone());
        let chunks = lesson_ir.map_or_else(|| input::chunks(&self.text), |ir| vec![ir]);
        let faults = self.lesson.as_ref().map_or(&[][..], |lesson| &lesson.faults);
        let chunk = chunks[(view.chunk as usize).min(chunks.len() - 1)].clone();
        let (mut ir, diagnostics) = unedited.unwrap_or_else(|| {
            crate::dialects::read_tolerantly(if chunk.len() == self.text.len() {
                self.text.clone()
            } else {
                Arc::new(self.text[chunk.clone()].to_owned())
            })
        });
        let is_broken = diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
        let (stages, pipeline_error) = match parse_pipeline(&self.pipeline, &PASSES) {
            Ok(stages) if is_broken && !stages.is_empty() => {
                (Vec::new(), Some("Passes run only on IR without errors.".to_owned()))
            }
            Ok(stages) => (stages, None),
            Err(error) => (Vec::new(), Some(error.message)),
        };
        let total = stages.len() as u32;
        let recording = Recording::record(&mut ir, stages, &mut |done, stage| {
            report(Progress { doing: format!("Running {}", stage.pass.flag), done: done as u32, total });
        });
        let titles = chunks
            .iter()
            .take(MAX_CHUNK_TITLES)
            .filter(|_| chunks.len() > 1)
            .map(|chunk| chunk_title(&self.text[chunk.clone()]));
        let summary = Summary {
            name: self.name.clone(),
            bytes: self.text.len() as u32,
            pipeline: self.pipeline.clone(),
            pipeline_error,
            diagnostics: [problems(&self.text, chunk.start, &diagnostics), problems(&self.text, 0, faults)].concat(),
            chunks: titles.collect(),
            tint_choices: tint_choices(&ir),
        };
        let names = recording.input_names.clone();
        let source = Box::new(Run::new(&ir, recording));
        Reading { source, scene: Scene::of(Side::new(ir, names, diagnostics, options), options), summary, chunk }
    }

    /// The scene starts empty: the source reads a step when it stages it.
    fn read_texts(&self, inputs: Inputs, options: PrintOptions) -> Reading {
        let (ir, _) = crate::dialects::read_tolerantly(String::new());
        let names = Names::kept(&ir).into();
        let scene = Scene::of(Side::new(ir, names, Vec::new(), options), options);
        let summary = Summary { name: self.name.clone(), bytes: self.text.len() as u32, ..Summary::default() };
        Reading { source: Box::new(TextSteps::new(inputs)), scene, summary, chunk: 0..self.text.len() }
    }
}

/// A chunk goes by its first symbol, or else by its first line of code.
fn chunk_title(text: &str) -> String {
    let mut code = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
    let symbol = code.clone().take(20).find_map(|line| line[line.find('@')?..].split(['(', ' ', '{', ',']).next());
    shortened(symbol.or_else(|| code.next()).unwrap_or("(empty)"), 60)
}

/// `start` is where the text that the diagnostics are about begins.
pub fn problems(text: &str, start: usize, diagnostics: &[Diagnostic]) -> Vec<Problem> {
    if diagnostics.is_empty() {
        return Vec::new();
    }
    let lines = Lines::new(text);
    let problems = diagnostics.iter().take(MAX_PROBLEMS).map(|diagnostic| {
        let at = text.floor_char_boundary(start + diagnostic.at as usize);
        let (line, column) = lines.place(at as u32);
        let before = &text[text.ceil_char_boundary(at - (column as usize - 1).min(EXCERPT_BYTES))..at];
        let after = text[at..text.ceil_char_boundary(at + EXCERPT_BYTES + 1)].lines().next().unwrap_or("");
        Problem {
            tone: tone_of(diagnostic.severity),
            line,
            column,
            message: shortened(&diagnostic.message, 1000),
            excerpt: shortened(before, usize::MAX) + &shortened(after, EXCERPT_BYTES),
            caret: before.chars().count() as u32,
        }
    });
    problems.collect()
}
