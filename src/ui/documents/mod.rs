//! Whatever was opened, pasted, typed or forked, as the browser keeps it. `docs/formats.md` specifies the records.
//!
//! Only the user's own text ever changes in place. An edit of anything else, a branch and a comparison are new
//! documents that name their parent.

pub mod database;
pub mod early_copy;
pub mod rescue;

use std::hash::{DefaultHasher, Hasher};

use js_sys::{Date, JsString, Math};
use serde::{Deserialize, Serialize};

use super::browser::files::NamedBlob;
use crate::snapshot::Source;
use crate::workspace::protocol::StoredView;

#[derive(Clone)]
pub struct Document {
    pub summary: Summary,
    pub content: Content,
    /// The text as it was just typed or pasted. Unlike a blob, it can be read while the page closes.
    pub text: Option<JsString>,
    /// The revision that the editor started from.
    pub base: Option<Revision>,
}

/// All but the text, so it is cheap to list and to write again.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub id: String,
    pub name: String,
    /// The name that the user gave it.
    pub title: Option<String>,
    /// A line that tells it from its namesakes.
    pub gist: String,
    pub bytes: u64,
    pub origin: Origin,
    pub parent: Option<Parent>,
    /// When it was last open, in milliseconds since 1970.
    pub used: Option<f64>,
    pub place: Place,
}

/// A snapshot's fields, but for its [`Place`], with blobs for texts.
#[derive(Clone, Serialize, Deserialize)]
pub struct Content {
    pub input: Input,
    /// The second file or log, when two are compared.
    pub against: Vec<NamedBlob>,
    /// The tables of the user's dialects.
    #[serde(default)]
    pub dialects: Vec<String>,
    /// The files of the program that made the IR.
    #[serde(default)]
    pub sources: Vec<Source>,
    /// PDLL. `None` takes what a link or a snapshot file holds.
    #[serde(default)]
    pub patterns: Option<String>,
    /// Of a file that `opscope FILE` serves: what the server called this state of it.
    pub served: Option<String>,
    /// Of the user's own text.
    pub revision: Option<Revision>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// A URL fragment.
    Link(String),
    Files(Vec<NamedBlob>),
}

/// With a document's content, this restores a screen.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub pipeline: String,
    pub view: Option<StoredView>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Example,
    Lesson,
    File,
    /// From `opscope FILE`.
    Served,
    /// From `opscope -`.
    Piped,
    /// From a single HTML file.
    Packed,
    /// From `?src=`.
    Address,
    Link,
    Comparison,
    Pasted,
    Typed,
    Edit,
    Branch,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Parent {
    pub id: String,
    pub name: String,
    /// Of a branch, such as "step 2 (cse)".
    pub step: Option<String>,
    /// Where the user left it.
    pub place: Place,
}

/// The `count`th text that one editor wrote.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    pub writer: String,
    pub count: u32,
}

impl Origin {
    /// Whether the text is the user's own, which an edit changes in place.
    pub fn is_own(self) -> bool {
        matches!(self, Self::Pasted | Self::Typed | Self::Edit | Self::Branch)
    }
}

impl Summary {
    pub fn shown_name(&self) -> &str {
        self.title.as_deref().unwrap_or(&self.name)
    }

    /// Such as "Branch of area.log at step 2 (cse)".
    pub fn provenance(&self) -> String {
        let words = match self.origin {
            Origin::Example => "Example",
            Origin::Lesson => "Lesson",
            Origin::File => "Opened",
            Origin::Served | Origin::Piped => "From the command line",
            Origin::Packed => "From an HTML file",
            Origin::Address => "Downloaded",
            Origin::Link => "From a link",
            Origin::Comparison => "Comparison",
            Origin::Pasted => "Pasted",
            Origin::Typed => "Typed",
            Origin::Edit => "Edited copy",
            Origin::Branch => "Branch",
        };
        match &self.parent {
            Some(Parent { name, step: Some(step), .. }) => format!("{words} of {name} at {step}"),
            Some(Parent { name, .. }) => format!("{words} of {name}"),
            None => words.to_owned(),
        }
    }
}

impl Content {
    pub fn of(input: Input) -> Self {
        Self {
            input,
            against: Vec::new(),
            dialects: Vec::new(),
            sources: Vec::new(),
            patterns: None,
            served: None,
            revision: None,
        }
    }

    pub fn files(&self) -> &[NamedBlob] {
        match &self.input {
            Input::Link(_) => &[],
            Input::Files(files) => files,
        }
    }

    /// For a copy of the document, which has this name.
    pub fn copied(mut self, name: &str) -> Self {
        if let Input::Files(files) = &mut self.input
            && let [file] = &mut files[..]
        {
            name.clone_into(&mut file.name);
        }
        Self { served: None, revision: None, against: Vec::new(), ..self }
    }

    pub fn bytes(&self) -> u64 {
        let link = if let Input::Link(fragment) = &self.input { fragment.len() as u64 } else { 0 };
        let sources: u64 = self.sources.iter().map(|source| source.text.len() as u64).sum();
        link + sources + self.files().iter().chain(&self.against).map(|file| file.blob.size() as u64).sum::<u64>()
    }
}

impl Document {
    pub fn new(id: String, origin: Origin, content: Content) -> Self {
        let summary = Summary {
            id,
            name: content.files().first().map(|file| file.name.clone()).unwrap_or_default(),
            title: None,
            gist: String::new(),
            bytes: content.bytes(),
            origin,
            parent: None,
            used: Some(Date::now()),
            place: Place::default(),
        };
        Self { summary, content, text: None, base: None }
    }

    pub fn of_file(id: String, origin: Origin, file: NamedBlob) -> Self {
        Self::new(id, origin, Content::of(Input::Files(vec![file])))
    }

    pub fn of_text(origin: Origin, name: &str, text: JsString) -> Self {
        let mut document = Self::new(new_id(), origin, Content::of(Input::Files(Vec::new())));
        document.summary.name = name.to_owned();
        document.write(text, &new_id());
        document
    }

    /// Replaces the text. `writer` stands for the editor.
    pub fn write(&mut self, text: JsString, writer: &str) {
        self.content.input = Input::Files(vec![NamedBlob::of_text(&self.summary.name, &text)]);
        self.summary.bytes = self.content.bytes();
        self.summary.gist = gist(&text);
        self.text = Some(text);
        self.revise(writer);
    }

    pub fn write_patterns(&mut self, patterns: String, writer: &str) {
        self.content.patterns = Some(patterns);
        self.revise(writer);
    }

    fn revise(&mut self, writer: &str) {
        let count = match self.content.revision.take() {
            Some(last) if last.writer == writer => last.count + 1,
            other => {
                self.base = other;
                0
            }
        };
        self.content.revision = Some(Revision { writer: writer.to_owned(), count });
        self.summary.used = Some(Date::now());
    }

    /// Whether writing this document over that revision of it loses nothing that its editor has not seen.
    pub fn succeeds(&self, stored: Option<&Revision>) -> bool {
        let (Some(stored), Some(own)) = (stored, &self.content.revision) else { return true };
        Some(stored) == self.base.as_ref() || (stored.writer == own.writer && stored.count <= own.count)
    }

    /// What it becomes when another tab has changed it too. All texts of one editor become the same copy.
    pub fn as_copy(&self) -> Self {
        let mut copy = self.clone();
        let writer = self.content.revision.as_ref().map_or("", |revision| &revision.writer);
        copy.summary.id = format!("{}+{writer}", self.summary.id);
        (copy.summary.origin, copy.summary.title) = (Origin::Edit, None);
        copy.summary.parent = Some(self.as_parent(self.summary.place.clone()));
        copy
    }

    pub fn as_parent(&self, place: Place) -> Parent {
        Parent { id: self.summary.id.clone(), name: self.summary.shown_name().to_owned(), step: None, place }
    }
}

pub fn new_id() -> String {
    format!("{:x}-{:x}", Date::now() as u64, (Math::random() * 1e15) as u64)
}

/// The same for the same link, address or draft, so that opening it twice makes one document.
pub fn id_of(kind: &str, text: &str) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    format!("{kind}/{:x}", hasher.finish())
}

/// The first line that names a symbol, or else the first that is not a comment.
fn gist(text: &JsString) -> String {
    const SEARCHED_CHARACTERS: u32 = 4_000;
    const SHOWN_CHARACTERS: usize = 100;
    let start = String::from(text.slice(0, SEARCHED_CHARACTERS));
    let mut code = start.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
    let line = code.clone().find(|line| line.contains('@')).or_else(|| code.next());
    line.unwrap_or_default().chars().take(SHOWN_CHARACTERS).collect()
}
