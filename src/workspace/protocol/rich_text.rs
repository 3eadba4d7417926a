//! Sentences with links, and the inspector's sections.

use serde::{Deserialize, Serialize};

use super::{Action, Axis, Grid, HeatMap, Tone};

pub type Text = Vec<Span>;

/// Never markup: the page shows each string as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Span {
    Plain(String),
    /// Secondary words.
    Quiet(String),
    Code(String),
    /// A name in the IR or on the timeline, set as code.
    Link(String, Action),
    /// An offer, such as "Run until this op changes".
    Button(String, Action),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Section {
    /// A title that starts with "get", such as `getUses()`, is set as code.
    pub title: String,
    /// Beside the title, such as "3 uses".
    pub summary: String,
    pub tone: Tone,
    /// A hundred or so at most; the last then says how many more there are.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    Line(Text),
    /// A key and its value.
    Field(String, Text),
    /// Lines of code or of a log, kept as they are.
    Preformatted(String),
    /// Equal bins from `low` to `high`.
    Histogram {
        low: String,
        high: String,
        counts: Vec<u32>,
    },
    /// With a few words on it.
    Heat(HeatMap, String),
    /// A figure over the steps, and its highest in words.
    Chart(Vec<Bar>, String),
    Grid(Grid),
    /// A slider for each coordinate of the point.
    Point(Vec<Axis>),
}

/// One step, or the one with the highest figure of several.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub step: u32,
    /// In thousandths of the highest.
    pub height: u32,
    /// The figure is only a lower bound.
    pub is_partial: bool,
    pub label: String,
    pub is_current: bool,
}

/// "1,200".
pub fn grouped(count: usize) -> String {
    let mut digits = count.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// "1 use", "1,200 uses".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}
