//! A graph before it is laid out.

use crate::input::shortened;
use crate::workspace::protocol::{EdgeStyle, GraphNode, GraphRow, Shape, Target};
use std::rc::Rc;

const MAX_LABEL_BYTES: usize = 44;

#[derive(Default)]
pub struct Sketch {
    pub title: String,
    pub note: String,
    /// In program order.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// The functions that are drawn inside a call.
    pub callees: Vec<Target>,
}

#[derive(Default)]
pub struct Node {
    /// Without its rows.
    pub drawn: GraphNode,
    pub parent: Option<usize>,
    /// Tells apart groups, and the nodes of one op in several calls.
    pub key: Rc<str>,
    pub rows: Vec<Row>,
    /// The ops and arguments in a folded group.
    pub hidden: Vec<Target>,
}

pub struct Row {
    pub drawn: GraphRow,
    /// The ops and arguments that it stands for.
    pub members: Vec<Target>,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub style: EdgeStyle,
    /// The value or the block that it stands for.
    pub carries: Target,
    /// Where it comes from, and that as its goal names it if the line is hard to follow.
    pub source: Target,
    pub name: String,
    pub shape: String,
}

/// How a node shows something, from the most direct to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Showing {
    Itself,
    Row,
    Hidden,
}

pub fn clipped(text: &str) -> String {
    shortened(text, MAX_LABEL_BYTES).replace('\n', " ")
}

impl Sketch {
    pub fn add(&mut self, target: Option<Target>, shape: Shape, label: &str, detail: &str) -> &mut Node {
        let (index, label, detail) = (self.nodes.len() as u32, clipped(label), clipped(detail));
        let drawn = GraphNode { index, target, shape, label, detail, ..GraphNode::default() };
        self.nodes.push_mut(Node { drawn, ..Node::default() })
    }

    /// The nodes that show an op, an argument or a block. A weight is in as many as use it.
    pub fn showing(&self, target: Target) -> impl Iterator<Item = (usize, Showing)> {
        self.nodes.iter().enumerate().filter_map(move |(index, node)| {
            if node.drawn.target == Some(target) {
                Some((index, Showing::Itself))
            } else if node.rows.iter().any(|row| row.members.contains(&target)) {
                Some((index, Showing::Row))
            } else {
                node.hidden.contains(&target).then_some((index, Showing::Hidden))
            }
        })
    }
}
