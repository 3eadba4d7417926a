//! The open page of a lesson.

use serde::{Deserialize, Serialize};

use super::{Text, Tone};
pub use crate::lesson::Block;
#[cfg(target_arch = "wasm32")]
pub use crate::lesson::Inline;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LessonPage {
    pub title: String,
    pub pages: u32,
    pub heading: String,
    pub blocks: Vec<Block>,
    pub quiz: Option<Quiz>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quiz {
    pub question: String,
    /// The names of what the reader has picked.
    pub picks: Vec<String>,
    /// Once checked: whether all was right, and a line on each pick and on each answer that was missed.
    pub verdict: Option<(bool, Vec<(Tone, Text)>)>,
}
