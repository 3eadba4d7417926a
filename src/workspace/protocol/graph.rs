//! The dataflow and control-flow graphs, laid out by the engine and cut to what is in sight.

use serde::{Deserialize, Serialize};

use super::{Change, Fold, Mark, Target};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub fn meets(self, other: Self) -> bool {
        self.x <= other.x + other.width
            && other.x <= self.x + self.width
            && self.y <= other.y + other.height
            && other.y <= self.y + self.height
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    /// Such as "@main".
    pub title: String,
    /// Such as "120 ops", or that only a neighbourhood is drawn.
    pub note: String,
    /// Changes when the graph is of something else, and should be framed afresh.
    pub serial: u32,
    pub bounds: Rect,
    /// The selection's node, or else the first that changed.
    pub focus: Option<Rect>,
    /// Boxes come before their contents. Empty if too many are in sight to draw singly.
    pub nodes: Vec<GraphNode>,
    pub edges: Vec<GraphEdge>,
    /// SVG path data with a rectangle for each node, for the minimap and for views from afar.
    pub overview: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GraphNode {
    pub target: Target,
    pub frame: Rect,
    pub shape: Shape,
    pub label: String,
    pub detail: String,
    pub change: Option<Change>,
    pub mark: Option<Mark>,
    pub tint: Option<u32>,
    pub fold: Option<Fold>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Plain,
    Argument,
    /// It holds other nodes.
    Box,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GraphEdge {
    /// SVG path data.
    pub path: String,
    pub style: EdgeStyle,
    pub is_marked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum EdgeStyle {
    Flow,
    Erased,
    /// From a block's immediate dominator, where no branch says so already.
    Dominance,
}
