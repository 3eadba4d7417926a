//! The dataflow and control-flow graphs, laid out by the engine and cut to what is in sight.

use serde::{Deserialize, Serialize};

use super::{Action, Change, Mark, Target};

/// The strip at the top of a node that holds its label, and each row below that.
pub const LABEL_HEIGHT: f32 = 26.0;
pub const ROW_HEIGHT: f32 = 16.0;
/// Where a label starts, and where it does after the arrow that folds its node.
pub const LABEL_INSETS: [f32; 2] = [10.0, 24.0];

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

    pub fn centre(self) -> (f32, f32) {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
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
    /// Where reading starts: the first node of the longest path.
    pub start: Rect,
    /// The selection's node, or else the first that changed.
    pub focus: Option<Rect>,
    /// How often the user has selected something, and how often the module has changed. Both lead to the focus.
    pub selections: u32,
    pub revision: u32,
    /// Boxes come before their contents. Empty if too many are in sight to draw singly.
    pub nodes: Vec<GraphNode>,
    pub edges: Vec<GraphEdge>,
    /// SVG path data with a rectangle for each node, for the minimap and for views from afar.
    pub overview: String,
    /// The outermost groups in sight, to be named in views from afar.
    pub landmarks: Vec<(Rect, String)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GraphNode {
    /// Its position in the whole graph.
    pub index: u32,
    /// `None` for a group, which is nothing in the IR.
    pub target: Option<Target>,
    pub frame: Rect,
    pub shape: Shape,
    pub label: String,
    pub detail: String,
    /// The inputs that no edge shows.
    pub rows: Vec<GraphRow>,
    pub row_width: f32,
    /// The shapes on the edges that leave it, and how far from its left side that text starts.
    pub caption: String,
    pub caption_x: f32,
    pub family: Option<Family>,
    /// Other groups hold the same ops.
    pub is_repeated: bool,
    pub change: Option<Change>,
    pub mark: Option<Mark>,
    pub tint: Option<u32>,
    /// Folds or unfolds it.
    pub toggle: Option<Action>,
}

impl GraphNode {
    /// The dialect with its dot, and the rest of the label.
    pub fn split_label(&self) -> (&str, &str) {
        let is_op = matches!(self.target, Some(Target::Op(_))) && !self.label.starts_with('@');
        self.label.split_at(self.label.find('.').filter(|_| is_op).map_or(0, |dot| dot + 1))
    }

    pub fn label_inset(&self) -> f32 {
        LABEL_INSETS[usize::from(self.toggle.is_some())]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GraphRow {
    pub target: Option<Target>,
    pub label: String,
    pub detail: String,
    /// It names the source of an edge, and no weight.
    pub is_edge: bool,
    pub change: Option<Change>,
    pub is_marked: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    #[default]
    Plain,
    Argument,
    /// It holds other nodes.
    Box,
    /// A name scope, a segment or a call, with its nodes out of sight.
    Folded,
}

/// What kind of layer an op's name suggests. It only picks a colour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Family {
    Input,
    Contraction,
    Activation,
    Reduction,
    Reshaping,
}

#[cfg(target_arch = "wasm32")]
impl Family {
    pub fn name(self) -> &'static str {
        ["input", "contraction", "activation", "reduction", "reshaping"][self as usize]
    }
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
    /// It closes a cycle.
    Back,
    /// The stump of an edge that is too long to draw.
    Far,
    Erased,
    /// From a block's immediate dominator, where no branch says so already.
    Dominance,
}

impl EdgeStyle {
    pub fn name(self) -> &'static str {
        ["flow", "back", "far", "erased", "dominance"][self as usize]
    }
}
