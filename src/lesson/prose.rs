//! A page's words, as a tree of plain data. Raw HTML is text like any other, and images are never fetched.

use pulldown_cmark::{Alignment, Event, Tag};
use serde::{Deserialize, Serialize};

/// What is nested deeper keeps its words and loses its structure, since the tree is sent and drawn by recursion.
const MAX_DEPTH: usize = 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub kind: NodeKind,
    /// The words of `Text`, the address of a `Link`, the first number of `Numbers`, or a cell's alignment.
    pub text: String,
    pub children: Vec<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum NodeKind {
    Text,
    Code,
    Strong,
    Emphasis,
    /// Always to an `http` or `https` address.
    Link,
    Break,
    Paragraph,
    Subheading,
    Listing,
    Quote,
    Rule,
    Bullets,
    Numbers,
    Item,
    Table,
    Row,
    HeadCell,
    Cell,
}

impl Node {
    fn new(kind: NodeKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), children: Vec::new() }
    }

    fn holding(kind: NodeKind, text: &str) -> Self {
        Self { children: vec![Self::new(NodeKind::Text, text)], ..Self::new(kind, "") }
    }
}

#[derive(Default)]
pub struct Prose {
    finished: Vec<Node>,
    open: Vec<Node>,
    /// For each tag that has started and not ended, whether it has a node in `open`.
    tags: Vec<bool>,
    columns: Vec<Alignment>,
}

impl Prose {
    /// Whether a list or a quote is open.
    pub fn is_nested(&self) -> bool {
        !self.tags.is_empty()
    }

    pub fn add(&mut self, event: Event) {
        match event {
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.push(Node::new(NodeKind::Text, &*text))
            }
            Event::Code(text) => self.push(Node::holding(NodeKind::Code, &text)),
            Event::SoftBreak => self.push(Node::new(NodeKind::Text, " ")),
            Event::HardBreak => self.push(Node::new(NodeKind::Break, "")),
            Event::Rule => self.push(Node::new(NodeKind::Rule, "")),
            Event::Start(tag) => {
                let node = if self.open.len() < MAX_DEPTH { self.node_for(tag) } else { None };
                self.tags.push(node.is_some());
                self.open.extend(node);
            }
            Event::End(_) => {
                if self.tags.pop() == Some(true)
                    && let Some(node) = self.open.pop()
                {
                    self.push(node);
                }
            }
            _ => {}
        }
    }

    pub fn add_listing(&mut self, code: &str) {
        self.push(Node::holding(NodeKind::Listing, code));
    }

    pub fn finish(&mut self) -> Vec<Node> {
        std::mem::take(self).finished
    }

    fn push(&mut self, node: Node) {
        self.open.last_mut().map_or(&mut self.finished, |parent| &mut parent.children).push(node);
    }

    /// `None` for a tag of which only the words are shown.
    fn node_for(&mut self, tag: Tag) -> Option<Node> {
        let kind = match tag {
            Tag::Paragraph | Tag::HtmlBlock => NodeKind::Paragraph,
            Tag::Heading { .. } => NodeKind::Subheading,
            Tag::BlockQuote(_) => NodeKind::Quote,
            Tag::List(None) => NodeKind::Bullets,
            Tag::List(Some(first)) => return Some(Node::new(NodeKind::Numbers, first.to_string())),
            Tag::Item => NodeKind::Item,
            Tag::Strong => NodeKind::Strong,
            Tag::Emphasis => NodeKind::Emphasis,
            Tag::Link { dest_url, .. } if ["https://", "http://"].iter().any(|web| dest_url.starts_with(web)) => {
                return Some(Node::new(NodeKind::Link, &*dest_url));
            }
            Tag::Table(columns) => {
                self.columns = columns;
                NodeKind::Table
            }
            Tag::TableHead | Tag::TableRow => NodeKind::Row,
            Tag::TableCell => return self.cell(),
            _ => return None,
        };
        Some(Node::new(kind, ""))
    }

    fn cell(&self) -> Option<Node> {
        let [.., table, row] = &self.open[..] else { return None };
        let alignment = match self.columns.get(row.children.len()) {
            Some(Alignment::Center) => "centre",
            Some(Alignment::Right) => "right",
            _ => "",
        };
        Some(Node::new(if table.children.is_empty() { NodeKind::HeadCell } else { NodeKind::Cell }, alignment))
    }
}
