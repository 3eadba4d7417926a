//! The graph beside the text: what to draw, and the part of it that is in sight.

mod control_flow;
mod dataflow;
mod drawing;
mod sketch;
mod svg;

use super::frame::Frame;
use super::phrasing::{counted, label};
use super::protocol::{Change, DiffStyle, Graph, GraphEdge, GraphKind, GraphNode, Mark, Rect, Shape, Syntax, Target};
use super::scene::{Element, Entity, Layout, Lens};
use crate::analysis::{Reach, slice};
use crate::ir::{Ir, Op, Trait};
use drawing::Drawing;
use rustc_hash::FxHashMap;
use std::rc::{Rc, Weak};

/// A larger function is drawn only around the selection.
const MAX_DRAWN_OPS: usize = 6000;
const NEIGHBOURHOOD: usize = 150;
/// With more nodes in sight their labels cannot be read, and drawing them would stall the page.
const MAX_NODES_IN_SIGHT: usize = 260;
const MAX_EDGES_IN_SIGHT: usize = 700;

/// What a drawing is of: its kind, the op or region, and the centre of a neighbourhood.
type Subject = (GraphKind, Entity, Option<Op>);

#[derive(Default)]
pub struct GraphState {
    drawing: Drawing,
    subject: Option<Subject>,
    /// The rows that it was drawn beside. They are laid out anew when the module, a fold or the slice changes.
    layout: Weak<Layout>,
    /// Whether the next drawing starts from the places in this one.
    holds_still: bool,
    serial: u32,
}

impl GraphState {
    /// Makes sure that the page takes the next drawing for a new one.
    pub fn continue_from(&mut self, earlier: &Self) {
        self.serial = earlier.serial;
    }

    /// The next drawing takes no notice of this one.
    pub fn start_afresh(&mut self) {
        (self.layout, self.holds_still) = (Weak::new(), false);
    }

    /// All that must be carried over a step between two texts, where the same op has another id.
    pub fn targets(&self) -> Vec<Target> {
        let nodes = self.drawing.sketch.nodes.iter().map(|(node, _)| node.target);
        nodes.chain(self.subject.map(|(_, scope, _)| scope.target())).collect()
    }

    pub fn rename(&mut self, new_targets: &FxHashMap<Target, Target>, ir: &Ir) {
        self.drawing.rename(|target| new_targets.get(&target).copied());
        let renamed =
            |(kind, scope, _): Subject| Some((kind, Entity::with_id_of(*new_targets.get(&scope.target())?, ir)?, None));
        self.subject = self.subject.and_then(renamed);
    }
}

impl Frame<'_> {
    fn change_of(&self, lens: Lens, element: Element) -> Option<Change> {
        let row = lens
            .side
            .rows
            .rows(element)
            .filter(|rows| !rows.is_empty() && self.viewport.options.diff != DiffStyle::Off)?
            .start;
        self.scene.alignment.change_at(row, lens.is_old)
    }

    /// The op that the graph is about: the selection, else the slice's root, else what it was about, else the top of the text.
    fn graph_anchor(&self, state: &GraphState) -> Op {
        let lens = self.scene.lens();
        let op_of = |target| {
            self.scene.locate(target).filter(|(found, _)| !found.is_old).and_then(|(_, entity)| entity.op(&lens))
        };
        let earlier =
            state.subject.and_then(|(_, scope, centre)| centre.map(Entity::Op).or(Some(scope))).map(Entity::target);
        let on_top = || {
            let mut rows = (self.viewport.top..self.layout.len()).take(40).filter_map(|index| self.element_at(index));
            rows.find_map(|(side, element)| {
                element.op(&side).filter(|&op| {
                    !side.is_old && op != lens.root() && (lens.body(op).is_some() || lens.symbol_name(op).is_none())
                })
            })
        };
        let targets = [self.selection.slice.map(|slice| slice.root), self.marks.selection, earlier];
        targets.into_iter().flatten().find_map(op_of).or_else(on_top).unwrap_or(lens.root())
    }

    fn graph_subject(&self, state: &GraphState) -> Subject {
        let (lens, anchor, kind) = (self.scene.lens(), self.graph_anchor(state), self.viewport.options.graph);
        let around = || std::iter::once(anchor).chain(lens.ancestors(anchor));
        let is_function = |&op: &Op| {
            lens.body(op).is_some() && (lens.has_trait(op, Trait::IsolatedFromAbove) || lens.symbol_name(op).is_some())
        };
        let function = around().find(is_function).unwrap_or(lens.root());
        if kind == GraphKind::ControlFlow {
            let regions = lens.regions(anchor).iter().copied().chain(around().filter_map(|op| lens.parent_region(op)));
            let branching = regions
                .filter(|&region| lens.entry_block(region).is_some())
                .find(|&region| lens.only_block(region).is_none());
            let region = branching.or(lens.regions(function).first().copied());
            return (kind, region.map_or(Entity::Op(function), Entity::Region), None);
        }
        let (side, element) = (lens.side, Element::Op(function));
        let height = side
            .rows
            .rows(element)
            .zip(side.rows.rows(element.end(&lens)))
            .map_or(0, |(first, last)| last.end - first.start);
        // A neighbourhood stays while the selection is in it, so that a click does not redraw what was clicked.
        let earlier = state.subject.and_then(|subject| subject.2).filter(|&centre| lens.has(Entity::Op(centre)));
        let is_drawn = state.drawing.sketch.indices.contains_key(&Entity::Op(anchor).target());
        let centre = if is_drawn { earlier.unwrap_or(anchor) } else { anchor };
        (
            kind,
            Entity::Op(function),
            (height as usize > MAX_DRAWN_OPS && self.selection.slice.is_none()).then_some(centre),
        )
    }

    fn redraw(&self, state: &mut GraphState) {
        let subject = self.graph_subject(state);
        let is_same = state.subject == Some(subject);
        if is_same && state.layout.as_ptr() == Rc::as_ptr(&self.layout) {
            return;
        }
        let (lens, (_, scope, centre)) = (self.scene.lens(), subject);
        let holder = scope.op(&lens).unwrap_or(lens.root());
        let mut sketch = match scope {
            Entity::Region(region) => {
                let centre =
                    lens.ancestor_in_region(region, self.graph_anchor(state)).and_then(|op| lens.parent_block(op));
                self.control_flow(region, centre)
            }
            _ => {
                let is_inside = |&op: &Op| op != holder && lens.is_ancestor(holder, op);
                let (ops, extent): (Vec<Op>, _) = match (&*self.sliced, centre) {
                    (Some(sliced), _) => {
                        (sliced.ops.iter().copied().filter(is_inside).take(MAX_DRAWN_OPS).collect(), " in the slice")
                    }
                    (None, Some(centre)) => {
                        let seeds =
                            lens.walk(centre).filter(is_inside).take(if centre == holder { NEIGHBOURHOOD } else { 1 });
                        let reach = Reach { backward: true, forward: true, depth: usize::MAX, most_ops: NEIGHBOURHOOD };
                        (slice(&lens, seeds, reach).into_iter().filter(is_inside).collect(), " near the selection")
                    }
                    (None, None) => (lens.walk(holder).skip(1).collect(), ""),
                };
                sketch::Sketch {
                    note: counted(ops.len(), "op") + extent,
                    ..self.dataflow(holder, &ops, extent.is_empty())
                }
            }
        };
        sketch.title = label(&lens, &lens.side.names, Entity::Op(holder));
        let earlier = (is_same && state.holds_still).then_some(&state.drawing);
        let serial = state.serial + u32::from(earlier.is_none());
        *state = GraphState {
            drawing: Drawing::new(sketch, earlier),
            subject: Some(subject),
            layout: Rc::downgrade(&self.layout),
            holds_still: true,
            serial,
        };
    }

    fn decorated(&self, node: &GraphNode) -> GraphNode {
        let Some((lens, entity)) = self.scene.locate(node.target) else { return node.clone() };
        let mark = match entity {
            Entity::Op(op) => {
                let defines = || {
                    self.marks.highlights.token_mark(
                        &lens.results(op).map(|result| lens.target(Entity::Value(result))).collect::<Vec<_>>(),
                        Syntax::Value,
                        true,
                    )
                };
                let uses = || {
                    self.marks.highlights.token_mark(
                        &lens.operands(op).map(|value| lens.target(Entity::Value(value))).collect::<Vec<_>>(),
                        Syntax::Value,
                        false,
                    )
                };
                self.marks
                    .highlights
                    .line_mark(lens, Element::Op(op), op)
                    .filter(|&mark| mark != Mark::ParentRegion)
                    .or_else(defines)
                    .or_else(uses)
            }
            _ => (self.marks.selection == Some(node.target)).then_some(Mark::Selected),
        };
        let tint = if let Entity::Op(op) = entity { self.tints.of_op(lens.side, op) } else { None };
        GraphNode { mark, tint, ..node.clone() }
    }

    /// With no `sight`, the whole graph.
    pub(super) fn graph(&self, sight: Option<Rect>) -> Graph {
        let state = &mut *self.graph.borrow_mut();
        self.redraw(state);
        let Drawing { sketch, bounds, routes, overview, .. } = &state.drawing;
        let is_in_sight = |frame: Rect| sight.is_none_or(|sight| sight.meets(frame));
        let mut nodes: Vec<&GraphNode> =
            sketch.nodes.iter().map(|(node, _)| node).filter(|node| is_in_sight(node.frame)).collect();
        if sight.is_some() && nodes.len() > MAX_NODES_IN_SIGHT {
            nodes.clear();
        }
        let selected = self.selected_node(state);
        let edges =
            sketch.edges.iter().zip(routes).filter(|(_, (_, extent))| !nodes.is_empty() && is_in_sight(*extent));
        let edges = edges.take(sight.map_or(usize::MAX, |_| MAX_EDGES_IN_SIGHT)).map(|(edge, (path, _))| {
            let touches_selection = !matches!(self.marks.selection, Some(Target::Value(_)))
                && [Some(edge.from), Some(edge.to)].contains(&selected);
            GraphEdge {
                path: path.clone(),
                style: edge.style,
                is_marked: touches_selection || self.marks.selection == Some(edge.carries),
            }
        });
        let changed = || sketch.nodes.iter().position(|(node, _)| node.change.is_some() && node.shape != Shape::Box);
        Graph {
            title: sketch.title.clone(),
            note: sketch.note.clone(),
            serial: state.serial,
            bounds: *bounds,
            focus: selected.or_else(changed).map(|index| sketch.nodes[index].0.frame),
            edges: edges.collect(),
            nodes: nodes.into_iter().map(|node| self.decorated(node)).collect(),
            overview: overview.clone(),
        }
    }

    fn selected_node(&self, state: &GraphState) -> Option<usize> {
        let (lens, entity) = self.scene.locate(self.marks.selection?)?;
        let holders = entity.element(&lens)?.with_holders(&lens).map(|element| match element {
            Element::Header(block) => Entity::Block(block),
            _ => element.op(&lens).map_or(entity, Entity::Op),
        });
        std::iter::once(entity)
            .chain(holders)
            .find_map(|entity| state.drawing.sketch.indices.get(&lens.target(entity)).copied())
    }

    pub(super) fn graph_svg(&self) -> String {
        svg::to_svg(&self.graph(None))
    }
}
