//! A graph before it is laid out.

use crate::input::shortened;
use crate::workspace::protocol::{EdgeStyle, GraphNode, Rect, Shape, Target};
use rustc_hash::FxHashMap;

const MAX_LABEL_BYTES: usize = 44;

#[derive(Default)]
pub struct Sketch {
    pub title: String,
    pub note: String,
    /// In program order, each with its parent.
    pub nodes: Vec<(GraphNode, Option<usize>)>,
    pub edges: Vec<Edge>,
    pub indices: FxHashMap<Target, usize>,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub style: EdgeStyle,
    /// The value or the block that it stands for.
    pub carries: Target,
}

impl Sketch {
    pub fn add(
        &mut self,
        target: Target,
        parent: Option<usize>,
        shape: Shape,
        label: &str,
        detail: &str,
    ) -> &mut GraphNode {
        let (label, detail) = (shortened(label, MAX_LABEL_BYTES), shortened(detail, MAX_LABEL_BYTES));
        let node = GraphNode {
            target,
            frame: Rect::default(),
            shape,
            label,
            detail,
            change: None,
            mark: None,
            tint: None,
            fold: None,
        };
        self.indices.insert(target, self.nodes.len());
        &mut self.nodes.push_mut((node, parent)).0
    }
}
