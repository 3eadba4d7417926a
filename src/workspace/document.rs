//! What the user opened, and its reading into a timeline.

use super::logs::{Inputs, TextSteps};
use super::problems::{MAX_PROBLEMS, problems};
use super::protocol::{Document as Summary, DraftKind, InputFile, Open, Panel, Problem, Progress, Tone};
use super::run::{Recording, Run};
use super::scene::{Scene, Side};
use super::stored_view::FirstView;
use super::teaching::Drafts;
use super::timeline::Timeline;
use crate::dialects::{add_tables, read_tolerantly, tables_needed_by};
use crate::input::{self, shortened};
use crate::ir::{Diagnostic, Ir, Severity};
use crate::lesson::Lesson;
use crate::passes::PASSES;
use crate::pdll::{self, Patterns};
use crate::rewrite::parse_pipeline;
use crate::snapshot::{Snapshot, Source, merge_sources};
use crate::syntax::{Names, PrintOptions};
use serde_json::value::RawValue;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

const MAX_CHUNK_TITLES: usize = 5000;
/// The chunks that are not open are checked for errors until this much of them is read.
const MAX_CHECKED_BYTES: usize = 8 << 20;

#[derive(Clone, Default)]
pub struct Document {
    pub name: String,
    pub text: Arc<String>,
    /// The name and the text of what it is compared with.
    pub against: Option<(String, Arc<String>)>,
    pub pipeline: String,
    /// PDLL, for the pass `apply-patterns`.
    pub patterns: String,
    /// The files of the program that made the IR, each named as locations name it.
    pub sources: Rc<[Source]>,
    /// If the text is one.
    pub lesson: Option<Rc<Lesson>>,
    pub drafts: Drafts,
}

/// Which of a document's modules is meant.
#[derive(Clone, Copy, Default)]
pub struct Part {
    pub chunk: u32,
    pub lesson_page: u32,
}

/// The part of a document that is open.
#[derive(Default)]
pub struct OpenModule {
    pub part: Part,
    /// Where the module's text lies in the document's.
    pub range: Range<usize>,
    /// It has errors, so no pass has run.
    pub is_broken: bool,
    pub summary: Summary,
    pub patterns: Arc<Patterns>,
}

/// A snapshot file as it is, and any other input as a snapshot with no pipeline.
fn snapshot_of(files: Vec<InputFile>) -> Result<Snapshot, String> {
    let name = files
        .first()
        .map_or("", |file| if files.len() > 1 { file.name.split('/').next().unwrap_or("") } else { &file.name })
        .to_owned();
    let text = crate::dumps::read_files(files.into_iter().map(|file| (file.name, file.bytes)).collect());
    let input = Source { text: text.map_err(|error| format!("{name}: {error}"))?, name };
    let snapshot = Snapshot::from_file(&input.text).unwrap_or_else(|| Ok(Snapshot { input, ..Snapshot::default() }));
    snapshot.map_err(|error| error.to_string())
}

impl Document {
    pub fn open(open: Open) -> Result<(Self, FirstView), String> {
        // Bytecode needs them to be read at all.
        add_tables(&open.dialects)?;
        let is_link = open.link.is_some();
        let mut snapshot = match open.link {
            Some(link) => Snapshot::from_link(&link).map_err(|error| error.to_string())?,
            None => snapshot_of(open.files)?,
        };
        add_tables(snapshot.dialects.iter().chain(&open.dialects))?;
        if !open.against.is_empty() {
            snapshot.against = Some(snapshot_of(open.against)?.input);
        }
        merge_sources(&mut snapshot.sources, open.sources);
        let mut document = Self {
            sources: snapshot.sources.into(),
            lesson: Lesson::read(&snapshot.input.text).map(Rc::new),
            drafts: Drafts::default(),
            name: snapshot.input.name,
            text: Arc::new(snapshot.input.text),
            against: snapshot.against.map(|source| (source.name, Arc::new(source.text))),
            pipeline: open.pipeline.unwrap_or(snapshot.pipeline),
            patterns: open.patterns.unwrap_or(snapshot.patterns),
        };
        document.prepare_lesson();
        let stored = open.stored_view.map(|stored| stored.0).filter(|json| !json.is_empty());
        let mut view = match (open.view, stored.or_else(|| Some(snapshot.view?.get().to_owned()))) {
            (None, Some(json)) => FirstView::Stored(json),
            (view, _) => FirstView::Live(view.unwrap_or_default().into()),
        };
        if matches!(view, FirstView::Live(_)) && !is_link && document.pipeline.is_empty() && document.against.is_none()
        {
            document.pipeline = input::reproducer_pipeline(&document.text).unwrap_or_default();
        }
        if let (FirstView::Live(view), None, false) = (&mut view, &document.lesson, document.patterns.is_empty()) {
            view.options.panel = Panel::Patterns;
        }
        Ok((document, view))
    }

    pub fn needed_dialects(&self) -> Vec<String> {
        tables_needed_by(&[&self.text, self.against.as_ref().map_or("", |against| &against.1), &self.patterns])
    }

    pub fn source(&self, file: &str) -> Option<&str> {
        self.sources.iter().find(|source| source.name == file).map(|source| source.text.as_str())
    }

    /// Without the source files, which go out only when the user asks.
    pub fn snapshot(&self, view_json: String) -> Snapshot {
        Snapshot {
            input: Source { name: self.name.clone(), text: String::clone(&self.text) },
            against: self.against.as_ref().map(|(name, text)| Source { name: name.clone(), text: String::clone(text) }),
            dialects: self.needed_dialects(),
            pipeline: self.pipeline.clone(),
            patterns: self.patterns.clone(),
            sources: Vec::new(),
            view: RawValue::from_string(view_json).ok(),
        }
    }

    /// `unedited` is the module of this chunk, if one is at hand that no pass has touched.
    pub fn read(
        &self,
        part: Part,
        options: PrintOptions,
        unedited: Option<(Ir, Vec<Diagnostic>)>,
        report: &mut dyn FnMut(Progress),
    ) -> (OpenModule, Timeline) {
        report(Progress { doing: "Reading".into(), done: 0, total: 0 });
        if let Some(inputs) = (unedited.is_none() && self.lesson.is_none()).then(|| Inputs::of(self)).flatten() {
            return self.read_texts(inputs, options);
        }
        let chunks = self.chunks(part.lesson_page);
        let part = Part {
            chunk: part.chunk.min(chunks.len() as u32 - 1),
            lesson_page: part.lesson_page.min(self.lesson.as_ref().map_or(0, |lesson| lesson.last_page())),
        };
        if let Some(inputs) = self.page_log(part.lesson_page) {
            let (mut module, timeline) = self.read_texts(inputs, options);
            module.summary.diagnostics = self.with_lesson_faults(Vec::new());
            return (OpenModule { part, range: chunks[0].clone(), ..module }, timeline);
        }
        // A reader's draft lies nowhere in the document, and its editor lists its errors.
        let draft = self.draft(part.lesson_page, DraftKind::Ir);
        let (source, chunk) = match draft {
            Some(draft) => (Arc::new(draft.to_owned()), 0..0),
            None => self.module_text(chunks[part.chunk as usize].clone(), part.chunk),
        };
        let (mut ir, diagnostics) = unedited.unwrap_or_else(|| read_tolerantly(source));
        let is_broken = diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
        let (mut stages, pipeline_error) = match parse_pipeline(&self.pipeline, &PASSES) {
            Ok(stages) if is_broken && !stages.is_empty() => {
                (Vec::new(), Some("Passes run only on IR without errors.".to_owned()))
            }
            Ok(stages) => (stages, None),
            Err(error) if input::reproducer_pipeline(&self.text).as_ref() == Some(&self.pipeline) => {
                let advice =
                    "To run this reproducer with its own compiler: opscope trace -- TOOL FILE --run-reproducer";
                (Vec::new(), Some(format!("{}. {advice}", error.message.trim_end_matches(['.', '?']))))
            }
            Err(error) => (Vec::new(), Some(error.message)),
        };
        let patterns = Patterns::compile(&self.patterns);
        pdll::supply(&mut stages, &patterns);
        let total = stages.len() as u32;
        let recording = Recording::record(&mut ir, stages, &mut |done, stage| {
            report(Progress { doing: format!("Running {}", stage.pass.flag), done: done as u32, total });
        });
        let titled = if chunks.len() > 1 { &chunks[..chunks.len().min(MAX_CHUNK_TITLES)] } else { &[] };
        let own = if draft.is_some() { Vec::new() } else { problems(&self.text, chunk.start, &diagnostics) };
        let mut placed = self.with_lesson_faults(own);
        placed.extend(self.errors_in_other_chunks(&chunks, part.chunk as usize));
        placed.truncate(MAX_PROBLEMS);
        let summary = Summary {
            pipeline: self.pipeline.clone(),
            pipeline_error,
            diagnostics: placed,
            chunks: titled.iter().map(|chunk| chunk_title(&self.text[chunk.clone()])).collect(),
            ..self.summary()
        };
        let names = recording.input_names.clone();
        let run = Box::new(Run::new(&ir, recording));
        let timeline = Timeline::new(run, Scene::of(Side::new(ir, names, diagnostics, options), options));
        (OpenModule { part, range: chunk, is_broken, summary, patterns }, timeline)
    }

    fn summary(&self) -> Summary {
        Summary {
            name: self.name.clone(),
            bytes: self.text.len() as u32,
            patterns: self.patterns.clone(),
            ..Summary::default()
        }
    }

    fn chunks(&self, lesson_page: u32) -> Vec<Range<usize>> {
        let lesson_ir = self.lesson.as_ref().map(|lesson| lesson.page(lesson_page).module.clone());
        lesson_ir.map_or_else(|| input::chunks(&self.text), |ir| vec![ir])
    }

    pub fn line_start(&self, line: u32) -> usize {
        self.text.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum()
    }

    pub fn chunk_at_line(&self, line: u32) -> Option<u32> {
        let line_start = self.line_start(line);
        self.chunks(0).iter().rposition(|chunk| chunk.start <= line_start).map(|index| index as u32)
    }

    /// The text to read for a chunk, and where it would lie in the document if its borrowed aliases stood just above it.
    fn module_text(&self, chunk: Range<usize>, index: u32) -> (Arc<String>, Range<usize>) {
        if chunk.len() == self.text.len() {
            return (self.text.clone(), chunk);
        }
        match self.lesson.is_none().then(|| input::standalone_chunks(&self.text).nth(index as usize)).flatten() {
            Some(standalone) => (standalone.source.into(), standalone.shift..chunk.end),
            None => (Arc::new(self.text[chunk.clone()].to_owned()), chunk),
        }
    }

    /// The first of each. They are warnings here, since passes still run on the open chunk.
    fn errors_in_other_chunks(&self, chunks: &[Range<usize>], open: usize) -> Vec<Problem> {
        let (mut errors, mut read_bytes) = (Vec::new(), 0);
        let count = if chunks.len() > 1 { MAX_CHUNK_TITLES } else { 0 };
        for (index, chunk) in
            input::standalone_chunks(&self.text).enumerate().take(count).filter(|&(index, _)| index != open)
        {
            read_bytes += chunk.source.len();
            if read_bytes > MAX_CHECKED_BYTES || errors.len() == MAX_PROBLEMS {
                break;
            }
            let first = read_tolerantly(chunk.source).1.into_iter().find(|found| found.severity == Severity::Error);
            errors.extend(first.map(|error| Diagnostic {
                at: chunk.shift as u32 + error.at,
                message: format!("error in chunk {}: {}", index + 1, error.message),
                ..error
            }));
        }
        problems(&self.text, 0, &errors).into_iter().map(|problem| Problem { tone: Tone::Warning, ..problem }).collect()
    }

    /// The scene starts empty: a step is read when it is shown.
    fn read_texts(&self, inputs: Inputs, options: PrintOptions) -> (OpenModule, Timeline) {
        let (ir, _) = read_tolerantly(String::new());
        let names = Names::kept(&ir).into();
        let scene = Scene::of(Side::new(ir, names, Vec::new(), options), options);
        let module = OpenModule { range: 0..self.text.len(), summary: self.summary(), ..OpenModule::default() };
        (module, Timeline::new(Box::new(TextSteps::new(inputs)), scene))
    }
}

/// A chunk goes by its first symbol, or else by its first line of code.
fn chunk_title(text: &str) -> String {
    let mut code = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
    let symbol = code.clone().take(20).find_map(|line| line[line.find('@')?..].split(['(', ' ', '{', ',']).next());
    shortened(symbol.or_else(|| code.next()).unwrap_or("(empty)"), 60)
}
