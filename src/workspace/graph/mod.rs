//! The graph beside the text: what to draw, and when to draw it again.
//!
//! `items` lists a function's ops, `weights` and `groups` decide what gets no node of its own, `dataflow` or
//! `control_flow` makes a `Sketch`, and `drawing` lays that out. `sight` marks and hands over the part that is in sight.

mod control_flow;
mod dataflow;
mod drawing;
mod groups;
mod items;
mod sight;
mod sketch;
mod svg;
mod weights;
mod wording;

use super::Session;
use super::frame::Frame;
use super::phrasing::{counted, grouped, label};
use super::protocol::{Change, DiffStyle, GraphKind, MAX_REMEMBERED_GROUPS, Target};
use super::scene::{Element, Entity, Layout, Lens};
use crate::analysis::{Reach, slice};
use crate::ir::{Ir, Op, Trait};
use drawing::Drawing;
use rustc_hash::FxHashMap;
use sketch::Sketch;
use std::rc::{Rc, Weak};

/// A longer function is drawn only around the selection.
const MAX_DRAWN_LINES: usize = 30_000;
const NEIGHBOURHOOD: usize = 150;

/// What a drawing is of: its kind, the op or region, and the centre of a neighbourhood.
type Subject = (GraphKind, Entity, Option<Op>);

#[derive(Default)]
pub struct GraphState {
    drawing: Drawing,
    subject: Option<Subject>,
    /// The rows that it was drawn beside. They are laid out anew when the module, a fold or the slice changes.
    layout: Weak<Layout>,
    /// The options that it was drawn with.
    groups: Vec<(String, bool)>,
    weight_nodes: bool,
    /// A selection that was made in an unfolded call. Folding that call does not lead to its function.
    selection_in_call: Option<Target>,
    /// Whether the next drawing starts from the places in this one.
    holds_still: bool,
    serial: u32,
    selections: u32,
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
        let Sketch { nodes, callees, .. } = &self.drawing.sketch;
        let drawn = nodes.iter().filter_map(|node| node.drawn.target).chain(callees.iter().copied());
        drawn.chain(self.subject.map(|(_, scope, _)| scope.target())).collect()
    }

    pub fn rename(&mut self, new_targets: &FxHashMap<Target, Target>, ir: &Ir) {
        self.drawing.rename(|target| new_targets.get(&target).copied());
        let renamed =
            |(kind, scope, _): Subject| Some((kind, Entity::with_id_of(*new_targets.get(&scope.target())?, ir)?, None));
        self.subject = self.subject.and_then(renamed);
    }
}

fn line_count(lens: Lens, op: Op) -> u32 {
    let (rows, element) = (&lens.side.rows, Element::Op(op));
    rows.rows(element).zip(rows.rows(element.end(&lens))).map_or(0, |(first, last)| last.end - first.start)
}

impl Session {
    /// The empty key stands for all groups.
    pub(super) fn set_unfolded(&mut self, key: String, is_unfolded: bool) {
        let groups = &mut self.viewport.options.groups;
        groups.retain(|(other, _)| !key.is_empty() && *other != key);
        if key.is_empty() {
            self.graph.get_mut().start_afresh();
        }
        groups.drain(..(groups.len() + 1).saturating_sub(MAX_REMEMBERED_GROUPS));
        groups.push((key, is_unfolded));
    }

    /// Unfolds the groups around the selection, and has the page go there.
    pub(super) fn show_selection_in_graph(&mut self) {
        if self.viewport.options.graph == GraphKind::Off || self.selection.current.is_none() {
            return;
        }
        self.graph.get_mut().selections += 1;
        while let Some(key) = self.frame().group_around_selection() {
            if self.viewport.options.is_unfolded(&key) == Some(true) {
                break;
            }
            self.set_unfolded(key, true);
        }
    }
}

impl Frame<'_> {
    fn change_of(&self, lens: Lens, element: Element) -> Option<Change> {
        if self.viewport.options.diff == DiffStyle::Off {
            return None;
        }
        let rows = lens.side.rows.rows(element).filter(|rows| !rows.is_empty())?;
        self.scene.alignment.change_at(rows.start, lens.is_old)
    }

    /// The op that the graph is about: the slice's root, else the selection, else what it was about, else the top of the text.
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
        let first_function = || lens.children(lens.root()).find(|&op| lens.body(op).is_some());
        targets.into_iter().flatten().find_map(op_of).or_else(on_top).or_else(first_function).unwrap_or(lens.root())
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
        if self.selection.slice.is_some() {
            return (kind, Entity::Op(function), None);
        }
        // The picture stays while the selection is in it, so that a click does not redraw what was clicked.
        let sketch = &state.drawing.sketch;
        let earlier = state.subject.filter(|&(_, scope, centre)| lens.has(centre.map_or(scope, Entity::Op)));
        let is_in_call = sketch.callees.contains(&Entity::Op(function).target())
            || state.selection_in_call.is_some_and(|selection| self.marks.selection == Some(selection));
        if let (Some(earlier @ (GraphKind::Dataflow, ..)), true) = (earlier, is_in_call) {
            return earlier;
        }
        let is_drawn = || self.selection_nodes(sketch).is_some_and(|found| found.depth == 0);
        let centre = || earlier.and_then(|subject| subject.2).filter(|_| is_drawn()).unwrap_or(anchor);
        (kind, Entity::Op(function), (line_count(lens, function) as usize > MAX_DRAWN_LINES).then(centre))
    }

    fn sketch(&self, state: &GraphState, (_, scope, centre): Subject) -> Sketch {
        let lens = self.scene.lens();
        let holder = scope.op(&lens).unwrap_or(lens.root());
        let title = label(&lens, &lens.side.names, Entity::Op(holder));
        if let Entity::Region(region) = scope {
            let centre = lens.ancestor_in_region(region, self.graph_anchor(state)).and_then(|op| lens.parent_block(op));
            return Sketch { title, ..self.control_flow(region, centre) };
        }
        let is_inside = |&op: &Op| op != holder && lens.is_ancestor(holder, op);
        let (ops, note): (Vec<Op>, _) = match (&*self.sliced, centre) {
            (Some(sliced), _) => {
                let ops: Vec<Op> = sliced.ops.iter().copied().filter(is_inside).take(MAX_DRAWN_LINES).collect();
                let part = if ops.len() < MAX_DRAWN_LINES { String::new() } else { grouped(ops.len()) + " of " };
                (ops, format!("{part}{} in the slice", counted(sliced.count, "op")))
            }
            (None, Some(centre)) => {
                let seeds = lens.walk(centre).filter(is_inside).take(if centre == holder { NEIGHBOURHOOD } else { 1 });
                let reach = Reach { backward: true, forward: true, depth: usize::MAX, most_ops: NEIGHBOURHOOD };
                let ops: Vec<Op> = slice(&lens, seeds, reach).into_iter().filter(is_inside).collect();
                let place = if centre == holder { "at the start" } else { "near the selection" };
                let note = format!("{} {place}", counted(ops.len(), "op"));
                (ops, note)
            }
            (None, None) => {
                let is_written = |&op: &Op| lens.side.rows.height(Element::Op(op)) > 0;
                let ops: Vec<Op> = lens.walk(holder).skip(1).filter(is_written).collect();
                let note = counted(ops.len(), "op");
                (ops, note)
            }
        };
        Sketch { title, note, ..self.dataflow(holder, &ops, self.sliced.is_none() && centre.is_none()) }
    }

    fn redraw(&self, state: &mut GraphState) {
        let (subject, options) = (self.graph_subject(state), &self.viewport.options);
        let lens = self.scene.lens();
        let is_outside = subject.1.op(&lens).is_some_and(|drawn| !lens.is_ancestor(drawn, self.graph_anchor(state)));
        state.selection_in_call = if is_outside { self.marks.selection } else { None };
        let is_same = state.subject == Some(subject) && state.weight_nodes == options.weight_nodes;
        if is_same && state.layout.as_ptr() == Rc::as_ptr(&self.layout) && state.groups == options.groups {
            return;
        }
        let earlier = (is_same && state.holds_still).then_some(&state.drawing);
        *state = GraphState {
            drawing: Drawing::new(self.sketch(state, subject), earlier),
            subject: Some(subject),
            layout: Rc::downgrade(&self.layout),
            groups: options.groups.clone(),
            weight_nodes: options.weight_nodes,
            selection_in_call: state.selection_in_call,
            holds_still: true,
            serial: state.serial + u32::from(earlier.is_none()),
            selections: state.selections,
        };
    }
}
