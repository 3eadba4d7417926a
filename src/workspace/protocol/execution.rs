//! Running the IR in sight: what it runs on, and what it computes.

use serde::{Deserialize, Serialize};

use super::{Direction, Section, Tone};

/// What the Run panel is set to. It is part of the view, so it travels in links.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunOptions {
    /// The function's name; empty for `main`, or else the first.
    pub entry: String,
    /// As typed. One that is blank or missing is drawn from the seed.
    pub arguments: Vec<String>,
    pub seed: u32,
    /// Shows values beside the ops. A long execution still waits for [`Execute::Run`].
    pub values: bool,
    /// Says of each step whether its result is still the same. A long comparison waits for [`Execute::CompareSteps`].
    pub compare: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Execute {
    /// Runs to the end, however long that takes.
    Run,
    CompareSteps,
    /// Goes to a moment, counted from 0, or to the end.
    To(Option<u32>),
    Op(Direction),
    /// To the next or previous time that the op in sight runs.
    Round(Direction),
    FirstNan,
}

/// What the Run panel shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunPanel {
    /// The functions that have a body, without their `@`.
    pub entries: Vec<String>,
    pub entry: String,
    pub parameters: Vec<Parameter>,
    /// If there is an execution to step through.
    pub stepper: Option<Stepper>,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub ty: String,
    /// What is wrong with the argument.
    pub error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stepper {
    /// Such as "12 of 340".
    pub place: String,
    /// Whether [`Execute::Op`] and [`Execute::Round`] lead anywhere, back and forward.
    pub has_op: [bool; 2],
    pub has_round: [bool; 2],
    pub has_nan: bool,
}

/// What an execution says of a line of the IR.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Executed {
    pub never_ran: bool,
    /// The execution stands here.
    pub is_current: bool,
    pub values: Vec<ShownValue>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ShownValue {
    pub text: String,
    pub tone: Tone,
    pub heat: Option<HeatMap>,
}

/// A tensor as a grid of shaded cells. Its last dimension runs across.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeatMap {
    pub columns: u32,
    pub rows: u32,
    /// For each shade that occurs: its class in the style sheet, and an SVG path with a unit square for each cell.
    pub shades: Vec<(String, String)>,
}
