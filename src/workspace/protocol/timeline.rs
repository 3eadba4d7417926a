//! One timeline serves a pipeline, a pass log and two compared files.

use serde::{Deserialize, Serialize};

use super::{Action, Remark, Text, Tone};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    pub kind: TimelineKind,
    /// How many steps there are, filtered or not, step 0 included.
    pub steps: u32,
    /// The current step.
    pub step: Step,
    /// Where the current step is in the filtered list, if it is there.
    pub listed_at: Option<u32>,
    /// The timeline is listed flat, since grouping it takes a while: see [`Action::GroupSteps`].
    pub can_group: bool,
    pub has_previous_pass: bool,
    pub has_next_pass: bool,
    /// Whether [`Action::Rewrite`] leads anywhere, back and forward.
    pub has_previous_rewrite: bool,
    pub has_next_rewrite: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum TimelineKind {
    /// One file of IR, and perhaps a pipeline.
    #[default]
    Pipeline,
    Log,
    TwoFiles,
    TwoLogs,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Its [`Position::step`](super::Position::step).
    pub index: u32,
    /// "Input", a pass's flag, or a file's name.
    pub title: String,
    /// Such as "before, @main" or the pass's options.
    pub detail: String,
    /// The size of the IR, such as "120 ops" or "4.2 kB".
    pub size: String,
    /// Against the step before, such as "−3".
    pub growth: String,
    /// Known to have changed nothing.
    pub unchanged: bool,
    pub failed: bool,
    pub rewrites: u32,
    pub refusals: u32,
    /// How many notes (diagnostics, chatter, crash text) the inspector shows at this step.
    pub notes: u32,
    /// What the step does to the selected op, in a word: "created", "moved", "erased"…
    pub fate: Option<String>,
    /// Whether the program still computes the same, while Run compares the steps.
    pub result: Option<Remark>,
    /// Of two logs: which step of which log it is, as `index` does not tell.
    pub numbering: Option<String>,
    /// If a server made it, which may be able to run its tool.
    pub traced: Option<TracedStep>,
    /// How many groups it lies in.
    pub depth: u32,
    /// If the row is no step but the heading of a group, whose first step is `index`.
    pub group: Option<StepGroup>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TracedStep {
    /// What the server calls the trace.
    pub trace: String,
    pub tool: String,
    /// The tool has not been asked about the pass's rewrites.
    pub is_pending: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepGroup {
    /// For [`Action::ToggleSteps`].
    pub id: u32,
    pub is_open: bool,
    /// It is closed, with the current step in it.
    pub hides_current: bool,
}

/// A rewrite or refusal of the current step. Rewrite n, counted from 1, is item n - 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// `Rewrite`, `Refusal` or `Error`.
    pub tone: Tone,
    /// The reason's stable id.
    pub reason: String,
    pub text: Text,
    /// Goes to the rewrite, or reveals the op that was refused.
    pub action: Action,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PassInfo {
    pub flag: String,
    /// The heading that the picker lists it under, such as "Core" or "TPU".
    pub group: String,
    pub summary: String,
    /// From the original pass; empty for none.
    pub differences: String,
    pub options: Vec<PassOptionInfo>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PassOptionInfo {
    pub name: String,
    pub default: String,
    pub summary: String,
}
