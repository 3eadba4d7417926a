//! Reads a lesson: Markdown whose `##` headings start pages, and whose fences drive the explorer.

mod fences;
mod prose;
mod settings;

pub use fences::ModuleKind;
pub use prose::Node;
#[cfg(any(target_arch = "wasm32", test))]
pub use prose::NodeKind;
pub use settings::{Answer, Settings};

use crate::ir::{Code, Diagnostic};
use fences::Fence;
use prose::Prose;
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use std::ops::Range;

pub const MAX_LESSON_BYTES: usize = 1 << 20;

/// Each range is where a fence's contents lie in the lesson.
#[derive(Clone, Default)]
pub struct Page {
    pub start: usize,
    pub heading: String,
    pub prose: Vec<Node>,
    /// Like the pipeline, it carries over to later pages.
    pub module: Range<usize>,
    pub kind: ModuleKind,
    /// They carry over too.
    pub patterns: Range<usize>,
    pub hidden: Vec<Range<usize>>,
    pub solution: Option<Range<usize>>,
    pub settings: Settings,
}

#[derive(Clone, Default)]
pub struct Lesson {
    pub title: String,
    /// There is at least one.
    pub pages: Vec<Page>,
    pub has_patterns: bool,
    pub dialects: Vec<Range<usize>>,
    /// The author's mistakes. Reading finds those of form; the rest take a run of each page.
    pub faults: Vec<Diagnostic>,
}

impl Lesson {
    /// `None` if the text is not a lesson.
    pub fn read(text: &str) -> Option<Self> {
        if text.len() > MAX_LESSON_BYTES || !crate::input::is_lesson(text) {
            return None;
        }
        let mut reader = Reader { text, ..Reader::default() };
        let mut events = Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter();
        while let Some((event, Range { start, .. })) = events.next() {
            match event {
                Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) if !reader.prose.is_nested() => {
                    reader.lesson.title = contents(&mut events).0;
                }
                Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }) if !reader.prose.is_nested() => {
                    reader.start_page(contents(&mut events).0, start);
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    reader.add_fence(&info, start as u32, contents(&mut events));
                }
                Event::Start(Tag::CodeBlock(_)) => reader.prose.add_listing(&contents(&mut events).0),
                other => reader.prose.add(other),
            }
        }
        reader.finish_page();
        Some(reader.lesson)
    }

    pub fn last_page(&self) -> u32 {
        self.pages.len() as u32 - 1
    }

    /// Clamped to the last page.
    pub fn page(&self, index: u32) -> &Page {
        &self.pages[index.min(self.last_page()) as usize]
    }
}

/// The fence that makes a dialect part of a lesson.
pub fn dialect_fence(table: &str) -> String {
    format!("\n```{}\n{}\n```\n", fences::DIALECT, table.trim_end())
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    lesson: Lesson,
    page: Page,
    prose: Prose,
    /// Where the fence starts that gave this page IR of its own.
    module_fence: Option<u32>,
}

impl Reader<'_> {
    fn start_page(&mut self, heading: String, start: usize) {
        // What precedes the first `##` introduces that page.
        if !self.page.heading.is_empty() || !self.lesson.pages.is_empty() {
            let Page { module, kind, patterns, settings, .. } = &self.page;
            let next = Page {
                start,
                module: module.clone(),
                kind: *kind,
                patterns: patterns.clone(),
                settings: settings.for_next_page(),
                ..Page::default()
            };
            self.finish_page();
            (self.page, self.module_fence) = (next, None);
        }
        self.page.heading = heading;
    }

    fn finish_page(&mut self) {
        let page = Page { prose: self.prose.finish(), ..std::mem::take(&mut self.page) };
        self.lesson.faults.extend(page.settings.unpaired());
        self.lesson.pages.push(page);
    }

    fn add_fence(&mut self, info: &str, at: u32, (code, range): (String, Range<usize>)) {
        let faults = &mut self.lesson.faults;
        match fences::fence(info) {
            Some(Fence::Settings) => self.page.settings.read(self.text, range, faults),
            Some(Fence::Dialect) => self.lesson.dialects.push(range),
            Some(Fence::Hidden) => self.page.hidden.push(range),
            Some(Fence::Patterns) => (self.page.patterns, self.lesson.has_patterns) = (range, true),
            Some(Fence::Solution) => self.page.solution = Some(range),
            Some(Fence::Module(kind)) => {
                if let Some(earlier) = self.module_fence.replace(at) {
                    let message = "this IR is never shown, as the page has a later 'mlir' fence; ```text only shows it";
                    faults.push(Diagnostic::warning(Code::Syntax, earlier, message));
                }
                (self.page.module, self.page.kind) = (range, kind);
            }
            None => {
                faults.extend(fences::doubt(info, &code).map(|doubt| Diagnostic::warning(Code::Syntax, at, doubt)));
                self.prose.add_listing(&code);
            }
        }
    }
}

/// The text up to the end of a heading or a code block, and where that lies.
fn contents<'a>(events: &mut impl Iterator<Item = (Event<'a>, Range<usize>)>) -> (String, Range<usize>) {
    let (mut text, mut extent) = (String::new(), None::<Range<usize>>);
    for (event, range) in
        events.take_while(|(event, _)| !matches!(event, Event::End(TagEnd::Heading(_) | TagEnd::CodeBlock)))
    {
        if let Event::Text(piece) | Event::Code(piece) | Event::InlineHtml(piece) = event {
            text += &piece;
            extent = Some(extent.map_or(range.start, |extent| extent.start)..range.end);
        }
    }
    (text, extent.unwrap_or_default())
}
