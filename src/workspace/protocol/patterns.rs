//! The panel in which the user writes patterns.

use serde::{Deserialize, Serialize};

use super::{Problem, Section, Tone};

pub const PATTERNS_PASS: &str = crate::pdll::PASS_FLAG;

/// All places are in [`Document::patterns`](super::Document::patterns).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PatternsView {
    pub problems: Vec<Problem>,
    pub marks: Vec<PatternMark>,
    /// The step that applies them: the one in sight, or else the first.
    pub step: Option<u32>,
    /// What matched and what did not.
    pub sections: Vec<Section>,
}

/// A part of a pattern that failed, or a variable that is bound.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PatternMark {
    /// In UTF-16 units, as the editor counts.
    pub from: u32,
    pub to: u32,
    pub tone: Tone,
    pub message: String,
}
