//! A page's words, as plain data. Raw HTML is text like any other, and images are never fetched.

use pulldown_cmark::{Event, Tag, TagEnd};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Block {
    Paragraph(Vec<Inline>),
    Subheading(Vec<Inline>),
    Item(Vec<Inline>),
    Code(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inline {
    pub text: String,
    pub is_code: bool,
    pub is_strong: bool,
    pub is_emphasised: bool,
    /// Always an `http` or `https` address.
    pub address: Option<String>,
}

#[derive(Default)]
pub struct Prose {
    blocks: Vec<Block>,
    open: Vec<Inline>,
    style: Inline,
    is_in_item: bool,
}

impl Prose {
    pub fn after(blocks: Vec<Block>) -> Self {
        Self { blocks, ..Self::default() }
    }

    pub fn add(&mut self, event: Event) {
        match event {
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.write(&text, false),
            Event::Code(text) => self.write(&text, true),
            Event::SoftBreak | Event::HardBreak => self.write(" ", false),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => self.style.is_strong ^= true,
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => self.style.is_emphasised ^= true,
            Event::Start(Tag::Link { dest_url, .. }) => {
                let is_web = ["https://", "http://"].iter().any(|scheme| dest_url.starts_with(scheme));
                self.style.address = is_web.then(|| dest_url.into_string());
            }
            Event::End(TagEnd::Link) => self.style.address = None,
            Event::Start(Tag::Item) => {
                self.close_text();
                self.is_in_item = true;
            }
            Event::End(TagEnd::Heading(_)) => self.blocks.push(Block::Subheading(std::mem::take(&mut self.open))),
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::HtmlBlock) => self.close_text(),
            _ => {}
        }
    }

    pub fn add_code(&mut self, code: String) {
        self.close_text();
        self.blocks.push(Block::Code(code));
    }

    pub fn finish(&mut self) -> Vec<Block> {
        self.close_text();
        std::mem::take(self).blocks
    }

    fn write(&mut self, text: &str, is_code: bool) {
        self.open.push(Inline { text: text.to_owned(), is_code, ..self.style.clone() });
    }

    fn close_text(&mut self) {
        let (text, is_item) = (std::mem::take(&mut self.open), std::mem::take(&mut self.is_in_item));
        if !text.is_empty() {
            self.blocks.push(if is_item { Block::Item(text) } else { Block::Paragraph(text) });
        }
    }
}
