//! Pictures of a tensor's elements: who holds each, or which an iteration touches.

use serde::{Deserialize, Serialize};

use super::Mark;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub caption: String,
    /// The labels along the edges.
    pub rows: Vec<u32>,
    pub columns: Vec<u32>,
    /// Row by row.
    pub cells: Vec<GridCell>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GridCell {
    pub text: String,
    /// A smaller second line.
    pub note: String,
    pub tint: Option<u32>,
    /// Sets it off from neighbours of the same tint.
    pub is_shaded: bool,
    /// `Selected` or `Related`.
    pub mark: Option<Mark>,
    /// Where a click moves the point.
    pub point: Vec<u32>,
}

/// One coordinate of the point, which is the element or the iteration that the grids are about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub name: String,
    pub size: u32,
    pub value: u32,
}
