//! Reads a lesson: Markdown whose `##` headings start pages, and whose `mlir` and `opscope` fences drive the explorer.

mod prose;
mod settings;

pub use prose::Block;
#[cfg(target_arch = "wasm32")]
pub use prose::Inline;
pub use settings::{Answer, Settings};

use crate::ir::Diagnostic;
use prose::Prose;
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag, TagEnd};
use std::ops::Range;

pub const MAX_LESSON_BYTES: usize = 1 << 20;

#[derive(Clone, Default)]
pub struct Page {
    pub heading: String,
    pub blocks: Vec<Block>,
    /// Where its IR is in the lesson. Like the pipeline, it carries over to later pages.
    pub ir: Range<usize>,
    pub settings: Settings,
}

pub struct Lesson {
    pub title: String,
    /// There is at least one.
    pub pages: Vec<Page>,
    pub faults: Vec<Diagnostic>,
}

impl Lesson {
    /// `None` if the text is not a lesson.
    pub fn read(text: &str) -> Option<Self> {
        if text.len() > MAX_LESSON_BYTES || !crate::input::is_lesson(text) {
            return None;
        }
        let mut lesson = Self { title: String::new(), pages: Vec::new(), faults: Vec::new() };
        let (mut page, mut prose) = (Page::default(), Prose::default());
        let mut events = Parser::new(text).into_offset_iter();
        while let Some((event, _)) = events.next() {
            match event {
                Event::Start(Tag::Heading { level: level @ (HeadingLevel::H1 | HeadingLevel::H2), .. }) => {
                    let heading = contents(&mut events).0;
                    if level == HeadingLevel::H1 {
                        lesson.title = heading;
                        continue;
                    }
                    let next = Page {
                        heading,
                        ir: page.ir.clone(),
                        settings: page.settings.for_next_page(),
                        blocks: Vec::new(),
                    };
                    let finished = Page { blocks: prose.finish(), ..std::mem::replace(&mut page, next) };
                    // What precedes the first `##` introduces that page.
                    if finished.heading.is_empty() && lesson.pages.is_empty() {
                        page.settings = finished.settings;
                        prose = Prose::after(finished.blocks);
                    } else {
                        lesson.pages.push(finished);
                    }
                }
                Event::Start(Tag::CodeBlock(kind)) => match (&kind, contents(&mut events)) {
                    (CodeBlockKind::Fenced(language), (_, range)) if &**language == "mlir" => page.ir = range,
                    (CodeBlockKind::Fenced(language), (_, range)) if &**language == "opscope" => {
                        page.settings.read(text, range, &mut lesson.faults);
                    }
                    (_, (code, _)) => prose.add_code(code),
                },
                other => prose.add(other),
            }
        }
        lesson.pages.push(Page { blocks: prose.finish(), ..page });
        Some(lesson)
    }

    /// Clamped to the last page.
    pub fn page(&self, index: u32) -> &Page {
        &self.pages[(index as usize).min(self.pages.len() - 1)]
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
