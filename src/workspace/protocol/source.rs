//! The program that made the IR.

use serde::{Deserialize, Serialize};

use super::{Mark, Token};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SourceOptions {
    /// As locations name it. If empty, the panel follows the selection.
    pub file: String,
    /// The line of that file whose ops are marked.
    pub line: Option<u32>,
    /// Links and exports hold the source files.
    pub is_shared: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourcePane {
    /// The files at hand, and then those that this step's locations only name.
    pub files: Vec<String>,
    pub at_hand: u32,
    pub file: String,
    /// Zero if the file is not at hand.
    pub line_count: u32,
    /// The line to have in sight.
    pub focus: u32,
    /// What is missing or doubtful.
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceRow {
    pub tokens: Vec<Token>,
    /// How many ops have the line in their call stack.
    pub ops: u32,
    /// `Selected` for the picked line or the selection's own, and `Related` for its callers'.
    pub mark: Option<Mark>,
}
