//! The part of the drawing that is in sight, with the marks and tints of the moment.

use super::drawing::Drawing;
use super::sketch::{Node, Row, Showing, Sketch};
use super::svg::to_svg;
use crate::ir::Op;
use crate::workspace::frame::Frame;
use crate::workspace::protocol::{
    Action, EdgeStyle, Graph, GraphEdge, GraphNode, GraphRow, Mark, Rect, Shape, Syntax, Target,
};
use crate::workspace::scene::{Element, Entity, Lens};

/// With more nodes in sight their labels cannot be read, and drawing them would stall the page.
const MAX_NODES_IN_SIGHT: usize = 260;
const MAX_EDGES_IN_SIGHT: usize = 700;
const MAX_LANDMARKS: usize = 100;

/// Where the selection is in a sketch.
pub struct Found {
    /// The selection, or the nearest thing around it that is drawn.
    target: Target,
    /// How many ops with lines of their own lie between.
    pub depth: usize,
    nodes: Vec<(usize, Showing)>,
}

impl Frame<'_> {
    pub(super) fn selection_nodes(&self, sketch: &Sketch) -> Option<Found> {
        let (lens, entity) = self.scene.locate(self.marks.selection?)?;
        let holders = entity.element(&lens)?.with_holders(&lens).map(|element| match element {
            Element::Header(block) => Entity::Block(block),
            _ => element.op(&lens).map_or(entity, Entity::Op),
        });
        let mut depth = 0;
        for (level, entity) in std::iter::once(entity).chain(holders).enumerate() {
            let target = lens.target(entity);
            let nodes: Vec<_> = sketch.showing(target).collect();
            if !nodes.is_empty() {
                return Some(Found { target, depth, nodes });
            }
            let has_line = matches!(entity, Entity::Op(op) if lens.side.rows.height(Element::Op(op)) > 0);
            depth += usize::from(level > 0 && has_line);
        }
        None
    }

    /// The key of the outermost folded group that keeps the selection out of sight.
    pub(super) fn group_around_selection(&self) -> Option<String> {
        let state = &mut *self.graph.borrow_mut();
        self.redraw(state);
        let Found { depth, nodes, .. } = self.selection_nodes(&state.drawing.sketch)?;
        let (index, showing) = nodes.into_iter().min_by_key(|&(_, showing)| showing)?;
        let is_hidden = showing == Showing::Hidden || (showing == Showing::Itself && depth > 0);
        match &state.drawing.sketch.nodes[index].drawn.toggle {
            Some(Action::SetUnfolded(key, true)) if is_hidden => Some(key.clone()),
            _ => None,
        }
    }

    fn op_mark(&self, lens: Lens, op: Op) -> Option<Mark> {
        let highlights = &self.marks.highlights;
        let target = |value| lens.target(Entity::Value(value));
        let defines = || highlights.token_mark(&lens.results(op).map(target).collect::<Vec<_>>(), Syntax::Value, true);
        let uses = || highlights.token_mark(&lens.operands(op).map(target).collect::<Vec<_>>(), Syntax::Value, false);
        let own = highlights.line_mark(lens, Element::Op(op), op).filter(|&mark| mark != Mark::ParentRegion);
        own.or_else(defines).or_else(uses)
    }

    fn mark_of(&self, target: Target) -> Option<Mark> {
        match self.scene.locate(target)? {
            (lens, Entity::Op(op)) => self.op_mark(lens, op),
            _ => (self.marks.selection == Some(target)).then_some(Mark::Selected),
        }
    }

    fn tint_of(&self, node: &Node) -> Option<u32> {
        let op_of = |&target: &Target| match self.scene.locate(target)? {
            (lens, Entity::Op(op)) => Some((lens, op)),
            _ => None,
        };
        if let Some(target) = &node.drawn.target {
            return op_of(target).and_then(|(lens, op)| self.tints.of_op(lens.side, op));
        }
        let hidden = node.hidden.iter().filter_map(op_of).filter(|(lens, _)| !lens.is_old);
        self.tints.of_ops(&self.scene.after, &hidden.map(|(_, op)| op).collect::<Vec<_>>())
    }

    /// `selected` is what stands for the selection. Families give way to colours that say more.
    fn decorated(&self, node: &Node, selected: Option<Target>, shows_family: bool) -> GraphNode {
        let has_selection = |members: &[Target]| selected.is_some_and(|selected| members.contains(&selected));
        let mark = match node.drawn.target {
            Some(target) => self.mark_of(target),
            None if has_selection(&node.hidden) => Some(Mark::Selected),
            None => node.hidden.iter().find_map(|&target| self.mark_of(target)).map(|_| Mark::Related),
        };
        let row = |Row { drawn, members }: &Row| {
            let is_named = drawn.target.is_some() && drawn.target == self.marks.selection;
            let is_related = || members.iter().any(|&member| self.mark_of(member) == Some(Mark::Related));
            GraphRow { is_marked: is_named || has_selection(members) || is_related(), ..drawn.clone() }
        };
        GraphNode {
            mark,
            tint: self.tint_of(node),
            family: node.drawn.family.filter(|_| shows_family),
            rows: node.rows.iter().map(row).collect(),
            ..node.drawn.clone()
        }
    }

    /// With no `sight`, the whole graph.
    pub(in crate::workspace) fn graph(&self, sight: Option<Rect>) -> Graph {
        let state = &mut *self.graph.borrow_mut();
        self.redraw(state);
        let Drawing { sketch, bounds, start, routes, overview, .. } = &state.drawing;
        let is_in_sight = |frame: Rect| sight.is_none_or(|sight| sight.meets(frame));
        let mut nodes: Vec<&Node> = sketch.nodes.iter().filter(|node| is_in_sight(node.drawn.frame)).collect();
        let is_group = |node: &Node| node.drawn.target.is_none();
        let landmarks =
            nodes.iter().filter(|node| is_group(node) && !node.parent.is_some_and(|it| is_group(&sketch.nodes[it])));
        let landmarks =
            landmarks.take(MAX_LANDMARKS).map(|node| (node.drawn.frame, node.drawn.label.clone())).collect();
        if sight.is_some() && nodes.len() > MAX_NODES_IN_SIGHT {
            nodes.clear();
        }

        let found = self.selection_nodes(sketch);
        // Of the nodes that share a weight, the one that the user is looking at.
        let distance = |index: usize| {
            let (own, middle) = (sketch.nodes[index].drawn.frame.centre(), sight.unwrap_or(*start).centre());
            (own.0 - middle.0).hypot(own.1 - middle.1) as u32
        };
        let choices = found.iter().flat_map(|found| found.nodes.iter().copied());
        let selected = choices.min_by_key(|&(index, showing)| (showing, distance(index)));
        let is_op_selected = |index| {
            selected == Some((index, Showing::Itself)) && !matches!(self.marks.selection, Some(Target::Value(_)))
        };
        let edges = sketch.edges.iter().zip(routes).filter(|(_, route)| !nodes.is_empty() && is_in_sight(route.1));
        let mut edges: Vec<_> = edges.collect();
        // If there are too many, those that only pass by are left out.
        edges.sort_by_key(|(edge, _)| {
            ![edge.from, edge.to].iter().any(|&end| is_in_sight(sketch.nodes[end].drawn.frame))
        });
        let edges =
            edges.into_iter().take(sight.map_or(usize::MAX, |_| MAX_EDGES_IN_SIGHT)).map(|(edge, (path, _))| {
                GraphEdge {
                    path: path.clone(),
                    style: edge.style,
                    is_marked: is_op_selected(edge.from)
                        || is_op_selected(edge.to)
                        || self.marks.selection == Some(edge.carries),
                }
            });
        // Edges from one source share a line, on which the marked ones show, and the erased ones do not.
        let mut edges: Vec<GraphEdge> = edges.collect();
        edges.sort_by_key(|edge| (edge.is_marked, edge.style != EdgeStyle::Erased));
        let changed = sketch.nodes.iter().position(|Node { drawn, rows, .. }| {
            (drawn.change.is_some() && drawn.shape != Shape::Box) || rows.iter().any(|row| row.drawn.change.is_some())
        });
        let shows_family = changed.is_none() && self.viewport.options.tint.is_empty();
        let stand_in = found.as_ref().map(|found| found.target);
        Graph {
            title: sketch.title.clone(),
            note: sketch.note.clone(),
            serial: state.serial,
            bounds: *bounds,
            start: *start,
            focus: selected.map(|(index, _)| index).or(changed).map(|index| sketch.nodes[index].drawn.frame),
            selections: state.selections,
            revision: self.timeline.revision(),
            edges,
            nodes: nodes.into_iter().map(|node| self.decorated(node, stand_in, shows_family)).collect(),
            overview: overview.clone(),
            landmarks,
        }
    }

    pub(in crate::workspace) fn graph_svg(&self) -> String {
        to_svg(
            &self.graph(None),
            &self.tints.legend(),
            crate::workspace::protocol::is_cost_tint(&self.viewport.options.tint),
        )
    }
}
