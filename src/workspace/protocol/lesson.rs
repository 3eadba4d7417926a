//! The open page of a lesson.

use serde::{Deserialize, Serialize};

use super::{Problem, Text, Tone};
pub use crate::lesson::Node;
#[cfg(any(target_arch = "wasm32", test))]
pub use crate::lesson::NodeKind;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LessonPage {
    pub title: String,
    pub pages: u32,
    /// The keys of the questions of all pages.
    pub questions: Vec<u32>,
    pub heading: String,
    pub prose: Vec<Node>,
    pub quiz: Option<Quiz>,
    /// The texts of the page that the reader may change, at most one of a kind.
    pub drafts: Vec<Draft>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quiz {
    /// The same wherever and whenever this question is met. The browser keeps answers and progress under it.
    pub key: u32,
    pub question: String,
    /// Until it is checked: how to answer, what is picked, or why nothing can be.
    pub status: Text,
    /// A click in the IR picks instead of selecting.
    pub is_picking: bool,
    pub can_check: bool,
    pub verdict: Option<Verdict>,
    /// Texts that stay folded until the reader asks, each with its title.
    pub spoilers: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// For an answer, that of its question.
    pub key: u32,
    pub kind: DraftKind,
    /// What the author gave to start from.
    pub start: String,
    pub text: String,
    /// Placed in `text`.
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub is_right: bool,
    pub headline: String,
    pub lines: Vec<(Tone, Text)>,
    /// As those of [`Quiz`].
    pub spoilers: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum DraftKind {
    Ir,
    Patterns,
    Value,
}
