//! All that the page shows at once.

use serde::{Deserialize, Serialize};

use crate::snapshot::Source;

use super::{
    Event, LessonPage, Rows, RunPanel, Section, SourcePane, Step, Target, Text, Tick, Timeline, Tone, ViewState,
    Window, Windowed,
};

/// A window of a list, and its items.
pub type InSight<T> = (Window, Windowed<T>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    pub document: Document,
    /// To restore the screen later, keep [`Rows::stored_view`] instead.
    pub view: ViewState,
    pub timeline: Timeline,
    /// For the window that starts at `view.top`.
    pub rows: Rows,
    pub ticks: Vec<Tick>,
    /// What the latest [`Request::Steps`](super::Request::Steps) would get now, which spares the page a second render.
    pub steps: Option<InSight<Step>>,
    /// Likewise.
    pub events: Option<InSight<Event>>,
    /// The sentence above the IR: why this rewrite happened, what this pass did, or its error.
    pub caption: Text,
    pub caption_tone: Tone,
    /// About the selection: why it stayed, `getDefiningOp`, `getUses`, `getUsers`,
    /// `getParentRegion`, its history. Then about the position: a rewrite's evidence under the same
    /// names, or a step's notes.
    pub inspector: Vec<Section>,
    /// Whether [`Action::History`](super::Action::History) leads anywhere.
    pub has_previous_selection: bool,
    pub has_next_selection: bool,
    /// The names of `view.pins`.
    pub pins: Vec<String>,
    /// The values of the tinting attribute, in short.
    pub tints: Vec<String>,
    /// While its panel is open.
    pub cost: Option<super::CostPane>,
    /// Such as "3 of 17" or "No match"; empty without a search.
    pub matches: String,
    pub lesson: Option<LessonPage>,
    /// While their panel is open.
    pub patterns: Option<super::PatternsView>,
    /// While the Source panel is open.
    pub source: Option<SourcePane>,
    /// While the Run panel is open.
    pub run: Option<RunPanel>,
    /// What slice is shown; empty for none.
    pub slice: Text,
    /// How many answers the query has, or what is wrong with it.
    pub answers: Option<Result<String, String>>,
    /// Something to say once, such as that the condition to run until never holds.
    pub notice: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub name: String,
    /// The length of the decoded input.
    pub bytes: u32,
    /// As typed, even if it is wrong.
    pub pipeline: String,
    /// PDLL, as typed.
    pub patterns: String,
    /// Why the pipeline cannot run.
    pub pipeline_error: Option<String>,
    /// Those of the input or, in a log, of the step in sight. A hundred at most.
    pub diagnostics: Vec<Problem>,
    /// A title for each `// -----` chunk; empty if the input has only one.
    pub chunks: Vec<String>,
    /// Attributes worth tinting by, such as `device`. Any other can be typed.
    pub tint_choices: Vec<String>,
    /// The tables of the user's dialects that the input needs. Only the answer to `Open` has them.
    pub dialects: Vec<String>,
    /// The source files at hand, likewise.
    pub sources: Vec<Source>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// `Error`, `Warning`, or `Plain` for a note.
    pub tone: Tone,
    /// In the whole input, from 1; the column counts bytes.
    pub line: u32,
    pub column: u32,
    pub message: String,
    /// The source line, cut short if long, and how many of its characters precede the place.
    pub excerpt: String,
    pub caret: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutlineEntry {
    /// Such as `@main`.
    pub name: String,
    /// Such as `func.func`.
    pub detail: String,
    pub depth: u32,
    pub target: Target,
}
