//! Ops as nodes, values as edges, and regions as boxes around them. Erased ops stay as ghosts, as in the text.

use super::sketch::{Edge, Sketch};
use crate::ir::{Op, Region, Trait, Value};
use crate::workspace::frame::Frame;
use crate::workspace::phrasing::{counted, label};
use crate::workspace::protocol::{Change, DiffStyle, EdgeStyle, Fold, Shape, Target};
use crate::workspace::scene::{Element, Entity, Lens};
use rustc_hash::FxHashSet;

struct Builder<'a> {
    frame: &'a Frame<'a>,
    scope: Op,
    sketch: Sketch,
    /// The arguments that drawn ops use; `None` if all are to be drawn.
    used_arguments: Option<FxHashSet<Value>>,
}

impl Frame<'_> {
    /// `ops` lie within `scope`. The ops around them are drawn too.
    pub(super) fn dataflow(&self, scope: Op, ops: &[Op], is_whole: bool) -> Sketch {
        let (new, old) = (self.scene.lens(), self.scene.old_lens());
        let mut seen = FxHashSet::default();
        let with_holders = |&op| std::iter::once(op).chain(new.ancestors(op)).take_while(|&op| op != scope);
        let mut drawn: Vec<(Lens, Op)> =
            ops.iter().flat_map(with_holders).filter(|&op| seen.insert(op)).map(|op| (new, op)).collect();
        if is_whole && self.viewport.options.diff != DiffStyle::Off {
            let scope = new.target(Entity::Op(scope));
            let erased = self.scene.alignment.erased_rows().take(super::MAX_DRAWN_OPS).filter_map(|row| {
                match old.side.rows.at(row)? {
                    (Element::Op(op), 0) => Some(op),
                    _ => None,
                }
            });
            drawn.extend(
                erased
                    .filter(|&op| old.ancestors(op).any(|outer| old.target(Entity::Op(outer)) == scope))
                    .map(|op| (old, op)),
            );
        }
        drawn.sort_by_cached_key(|&(lens, op)| {
            let row = lens.side.rows.rows(Element::Op(op)).map_or(0, |rows| rows.start);
            (self.scene.alignment.rank(row, lens.is_old), lens.ancestors(op).count())
        });
        let used_arguments = (!is_whole).then(|| ops.iter().flat_map(|&op| new.operands(op)).collect());
        let mut builder = Builder { frame: self, scope, sketch: Sketch::default(), used_arguments };
        new.regions(scope).iter().for_each(|&region| builder.add_arguments(new, region, None));
        drawn.iter().for_each(|&(lens, op)| builder.add_op(lens, op));
        drawn.iter().for_each(|&(lens, op)| builder.add_edges(lens, op));
        builder.sketch
    }
}

impl Builder<'_> {
    fn index(&self, lens: Lens, entity: Entity) -> Option<usize> {
        self.sketch.indices.get(&lens.target(entity)).copied()
    }

    fn add_arguments(&mut self, lens: Lens, region: Region, parent: Option<usize>) {
        for &argument in lens.blocks(region).take(super::MAX_DRAWN_OPS).flat_map(|block| lens.arguments(block)) {
            let is_new = self.index(lens, Entity::Value(argument)).is_none();
            if is_new
                && lens.is_used(argument)
                && self.used_arguments.as_ref().is_none_or(|used| used.contains(&argument))
            {
                self.sketch.add(
                    lens.target(Entity::Value(argument)),
                    parent,
                    Shape::Argument,
                    &lens.value_name(argument),
                    "",
                );
            }
        }
    }

    /// The box that the op goes in; `None` if that is folded or not drawn.
    fn container(&self, lens: Lens, op: Op) -> Option<Option<usize>> {
        let parent = lens.parent_op(op)?;
        if lens.target(Entity::Op(parent)) == Entity::Op(self.scope).target() {
            return Some(None);
        }
        let index = self
            .index(lens, Entity::Region(lens.parent_region(op)?))
            .or_else(|| self.index(lens, Entity::Op(parent)))?;
        (self.sketch.nodes[index].0.shape == Shape::Box).then_some(Some(index))
    }

    fn add_op(&mut self, lens: Lens, op: Op) {
        // A bare `return` is no part of the dataflow.
        if lens.has_trait(op, Trait::Terminator) && lens.operand_count(op) == 0 {
            return;
        }
        let rows = &lens.side.rows;
        if rows.height(Element::Op(op)) == 0 {
            return;
        }
        let Some(parent) = self.container(lens, op) else { return };
        let target = lens.target(Entity::Op(op));
        let shown: Vec<Region> =
            lens.regions(op).iter().copied().filter(|&region| rows.height(Element::Close(region)) > 0).collect();
        let fold = if let Target::Op(id) = target {
            (!shown.is_empty() && !lens.is_old).then_some(Fold::Regions(id))
        } else {
            None
        };
        let is_open = !shown.is_empty() && !fold.is_some_and(|fold| self.frame.viewport.folds.contains(&fold));
        // An island goes by the op that it wraps.
        let named = lens.side.wrapped_op(op).unwrap_or(op);
        let detail =
            match (lens.results(op).next(), lens.results(named).next().and_then(|result| lens.constant(result))) {
                _ if !shown.is_empty() && !is_open => counted(lens.walk(op).count() - 1, "op"),
                (Some(result), Some(value)) if value.extent().bytes < 48 => {
                    format!("{} = {value}", lens.value_name(result))
                }
                (Some(result), _) if !is_open && !lens.ty(result).is_unknown() => {
                    format!("{} : {}", lens.side.names.group_text(&lens, result), lens.ty(result))
                }
                (Some(result), _) => lens.side.names.group_text(&lens, result),
                (None, _) => {
                    lens.symbol_name(op).map(|_| label(&lens, &lens.side.names, Entity::Op(op))).unwrap_or_default()
                }
            };
        let (index, frame) = (self.sketch.nodes.len(), self.frame);
        let node = self.sketch.add(
            target,
            parent,
            if is_open { Shape::Box } else { Shape::Plain },
            lens.written_name(named),
            &detail,
        );
        (node.fold, node.change) = (fold, frame.change_of(lens, Element::Op(op)));
        if !is_open {
            return;
        }
        for &region in &shown {
            let holder = if shown.len() == 1 { index } else { self.sketch.nodes.len() };
            if shown.len() > 1 {
                let name = lens
                    .def(op)
                    .and_then(|def| def.regions.get(lens.region_index(region)))
                    .map(|port| port.name.to_owned());
                let name = name.unwrap_or_else(|| label(&lens, &lens.side.names, Entity::Region(region)));
                self.sketch.add(lens.target(Entity::Region(region)), Some(index), Shape::Box, "", &name);
            }
            self.add_arguments(lens, region, Some(holder));
        }
    }

    /// The node of the op, or of the nearest op around it that is drawn closed.
    fn node_for(&self, lens: Lens, op: Op) -> Option<usize> {
        let closed =
            |outer| self.index(lens, Entity::Op(outer)).filter(|&index| self.sketch.nodes[index].0.shape != Shape::Box);
        self.index(lens, Entity::Op(op)).or_else(|| lens.ancestors(op).find_map(closed))
    }

    fn add_edges(&mut self, lens: Lens, op: Op) {
        let Some(to) = self.node_for(lens, op) else { return };
        let style =
            if self.sketch.nodes[to].0.change == Some(Change::Erased) { EdgeStyle::Erased } else { EdgeStyle::Flow };
        let mut seen = FxHashSet::default();
        for value in lens.operands(op).filter(|&value| seen.insert(value)) {
            let from = self.index(lens, Entity::Value(value)).or_else(|| self.node_for(lens, lens.defining_op(value)?));
            let edge = from.filter(|&from| from != to).map(|from| Edge {
                from,
                to,
                style,
                carries: lens.target(Entity::Value(value)),
            });
            self.sketch.edges.extend(edge);
        }
    }
}
