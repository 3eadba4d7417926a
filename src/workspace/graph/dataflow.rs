//! Ops as nodes and values as edges, with weights as rows of their users and each folded group as one node.

use super::items::{Input, Item, Kind, collect};
use super::sketch::{Edge, Row, Sketch, clipped};
use super::wording::{family, literal, shape_text, source_name};
use super::{groups, weights};
use crate::ir::{Op, Trait};
use crate::workspace::frame::Frame;
use crate::workspace::phrasing::{counted, label};
use crate::workspace::protocol::{Change, EdgeStyle, GraphRow, Shape, Target};
use crate::workspace::scene::{Element, Entity};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

struct Builder<'a> {
    frame: &'a Frame<'a>,
    items: &'a [Item<'a>],
    /// For each item, its node or that of the folded group around it.
    nodes: Vec<Option<usize>>,
    /// The items that each node hides.
    hidden: Vec<IndexSet<usize, FxBuildHasher>>,
    joined: FxHashSet<(usize, usize, Target)>,
    sketch: Sketch,
}

impl Frame<'_> {
    /// `ops` lie within `function`. The ops around them are drawn too.
    pub(super) fn dataflow(&self, function: Op, ops: &[Op], is_whole: bool) -> Sketch {
        let mut items = collect(self, function, ops, is_whole);
        let count = items.len();
        if !self.viewport.options.weight_nodes {
            weights::mark_weights(&mut items);
        }
        groups::add_groups(self, &mut items);
        let mut builder = Builder {
            frame: self,
            items: &items,
            nodes: vec![None; items.len()],
            hidden: Vec::new(),
            joined: FxHashSet::default(),
            sketch: Sketch::default(),
        };
        let drawn = || (0..count).filter(|&item| !items[item].is_weight);
        drawn().for_each(|item| builder.place(item));
        drawn().for_each(|item| builder.add_inputs(item));
        builder.finish()
    }
}

/// What an op's regions do, such as "mulf addf", or else how much.
fn region_summary(item: &Item, op: Op) -> String {
    let lens = item.lens;
    let inner: Vec<Op> = lens.walk(op).skip(1).collect();
    let working = inner.iter().filter(|&&op| inner.len() == 1 || !lens.has_trait(op, Trait::Terminator));
    let names: Vec<&str> = working.map(|&op| short_name(item, op)).collect();
    if (1..=2).contains(&names.len()) { names.join(" ") } else { counted(inner.len(), "op") }
}

fn short_name(item: &Item, op: Op) -> &'static str {
    item.lens.written_name(op).rsplit('.').next().unwrap_or_default()
}

/// The op that makes a weight from nothing, as `iota` does, if the weight is no constant or argument.
fn generator(item: &Item) -> Option<&'static str> {
    item.named_op().filter(|&op| !item.lens.has_trait(op, Trait::ConstantLike)).map(|op| short_name(item, op))
}

/// Names a prepared weight by the most telling of what it starts from, as in "ƒ(%arg4, %arg5)".
fn formula(sources: &[&Item]) -> String {
    let is_tensor = |item: &&&Item| generator(item).is_none() && constant_text(item).is_none();
    let choices: [Vec<String>; 3] = [
        sources.iter().filter(is_tensor).map(|item| value_name(item)).collect(),
        sources.iter().filter_map(|item| constant_text(item)).collect(),
        sources.iter().filter_map(|item| generator(item)).map(str::to_owned).collect(),
    ];
    let names = choices.into_iter().find(|names| !names.is_empty()).unwrap_or_default();
    let listed = names.join(", ");
    if names.len() == 1 || listed.len() <= 16 { format!("ƒ({listed})") } else { format!("ƒ({} values)", names.len()) }
}

fn constant_text(item: &Item) -> Option<String> {
    literal(item.lens.constant(item.lens.results(item.named_op()?).next()?)?)
}

/// An argument's name, or that of an op's results.
fn value_name(item: &Item) -> String {
    let lens = item.lens;
    match item.kind {
        Kind::Argument(value) => source_name(lens, value).map_or_else(|| lens.value_name(value), str::to_owned),
        _ => {
            let result = item.op().and_then(|op| lens.results(op).next());
            result.map(|result| lens.side.names.group_text(&lens, result)).unwrap_or_default()
        }
    }
}

fn label_and_detail(item: &Item) -> (String, String) {
    let (lens, name) = (item.lens, value_name(item));
    let label_of = |entity| label(&lens, &lens.side.names, entity);
    match item.kind {
        Kind::Argument(value) => {
            (lens.value_name(value), source_name(lens, value).map(str::to_owned).unwrap_or_default())
        }
        Kind::Op(op, named) => {
            let detail = match constant_text(item) {
                _ if lens.symbol_name(op).is_some() => label_of(Entity::Op(op)),
                _ if item.toggle.is_some() && !item.is_open => region_summary(item, op),
                Some(constant) => format!("{name} = {constant}"),
                None => name,
            };
            (lens.written_name(named).to_owned(), detail)
        }
        Kind::Call(_, callee) => (label_of(Entity::Op(callee)), format!("call {name}").trim_end().to_owned()),
        Kind::Region(region) => {
            let declared = lens.region_op(region).and_then(|op| lens.def(op)?.regions.get(lens.region_index(region)));
            (declared.map_or_else(|| label_of(Entity::Region(region)), |it| it.name.to_owned()), String::new())
        }
        Kind::Group(ref name, (_, 1)) => (name.clone(), String::new()),
        Kind::Group(ref name, (position, count)) => (name.clone(), format!("{position} of {count} alike")),
    }
}

impl<'a> Builder<'a> {
    fn change(&self, item: usize) -> Option<Change> {
        self.frame.change_of(self.items[item].lens, Element::Op(self.items[item].op()?))
    }

    /// What happened to all of the items, or else that something happened to some.
    fn common_change(&self, items: impl Iterator<Item = usize>) -> Option<Change> {
        let changes = items.filter(|&item| self.items[item].op().is_some()).map(|item| self.change(item));
        changes.reduce(|a, b| if a == b { a } else { Some(Change::Modified) })?
    }

    /// Gives the item a node, after the groups around it that have none yet.
    fn place(&mut self, item: usize) {
        let unplaced = std::iter::successors(Some(item), |&item| self.items[item].parent);
        let unplaced: Vec<usize> = unplaced.take_while(|&item| self.nodes[item].is_none()).collect();
        for &item in unplaced.iter().rev() {
            let parent = self.items[item].parent.and_then(|parent| self.nodes[parent]);
            let folded = parent.filter(|&node| self.sketch.nodes[node].drawn.shape != Shape::Box);
            self.nodes[item] = Some(folded.unwrap_or(self.sketch.nodes.len()));
            match folded {
                Some(node) => _ = self.hidden[node].insert(item),
                None => self.add_node(item, parent),
            }
        }
    }

    fn add_node(&mut self, index: usize, parent: Option<usize>) {
        let (item, change) = (&self.items[index], self.change(index));
        let shape = match item.kind {
            _ if item.is_open => Shape::Box,
            Kind::Argument(_) => Shape::Argument,
            Kind::Call(..) | Kind::Group(..) => Shape::Folded,
            _ => Shape::Plain,
        };
        if let (Kind::Call(_, callee), true) = (&item.kind, item.is_open) {
            self.sketch.callees.push(Entity::Op(*callee).target());
        }
        let (label, detail) = label_and_detail(item);
        let node = self.sketch.add(item.target(), shape, &label, &detail);
        (node.parent, node.key) = (parent, item.key.clone());
        (node.drawn.toggle, node.drawn.change) = (item.toggle.clone(), change);
        node.drawn.is_repeated = matches!(item.kind, Kind::Group(_, (_, 2..)));
        if shape == Shape::Plain {
            node.drawn.family = family(&label);
        }
        self.hidden.push(IndexSet::default());
    }

    fn add_inputs(&mut self, item: usize) {
        let (items, Some(node)) = (self.items, self.nodes[item]) else { return };
        for &input in &items[item].inputs {
            if !items[input.from].is_weight {
                self.add_edge(input, item);
                continue;
            }
            let mut parts = IndexSet::<usize, FxBuildHasher>::from_iter([input.from]);
            let mut next = 0;
            while let Some(&part) = parts.get_index(next) {
                next += 1;
                for &input in &items[part].inputs {
                    if items[input.from].is_weight {
                        parts.insert(input.from);
                    } else {
                        self.add_edge(input, item);
                    }
                }
            }
            if self.hidden[node].contains(&item) {
                self.hidden[node].extend(parts);
            } else {
                let row = self.row(input, &parts.into_iter().collect::<Vec<_>>());
                self.sketch.nodes[node].rows.push(row);
            }
        }
    }

    /// `parts` are the weight and all that prepares it.
    fn row(&self, Input { from, lens, value }: Input, parts: &[usize]) -> Row {
        let (weight, items) = (&self.items[from], parts.iter().map(|&part| &self.items[part]));
        let (mut detail, name) = (shape_text(lens.ty(value)), value_name(weight));
        let label = if let Some(constant) = constant_text(weight) {
            detail = constant;
            name
        } else if weight.inputs.is_empty() {
            generator(weight).map(|generator| format!("{name} {generator}")).unwrap_or(name)
        } else {
            formula(&items.clone().filter(|item| item.inputs.is_empty()).collect::<Vec<_>>())
        };
        let drawn = GraphRow {
            target: Some(lens.target(Entity::Value(value))),
            label: clipped(&label),
            detail: clipped(&detail),
            change: self.common_change(parts.iter().copied()),
            ..GraphRow::default()
        };
        Row { drawn, members: items.filter_map(Item::target).collect() }
    }

    fn add_edge(&mut self, Input { from, lens, value }: Input<'a>, user: usize) {
        let (Some(from), Some(to)) = (self.nodes[from], self.nodes[user]) else { return };
        let (carries, is_erased) = (lens.target(Entity::Value(value)), self.change(user) == Some(Change::Erased));
        if from != to && self.joined.insert((from, to, carries)) {
            let style = if is_erased { EdgeStyle::Erased } else { EdgeStyle::Flow };
            let (name, shape) = (lens.value_name(value), shape_text(lens.ty(value)));
            self.sketch.edges.push(Edge { from, to, style, carries, source: carries, name, shape });
        }
    }

    fn finish(mut self) -> Sketch {
        for (index, hidden) in self.hidden.iter().enumerate().filter(|(_, hidden)| !hidden.is_empty()) {
            let (change, items) =
                (self.common_change(hidden.iter().copied()), hidden.iter().map(|&it| &self.items[it]));
            let size = counted(items.clone().filter(|item| item.op().is_some()).count(), "op");
            let node = &mut self.sketch.nodes[index];
            node.drawn.detail = if node.drawn.is_repeated { format!("{size} · {}", node.drawn.detail) } else { size };
            (node.drawn.change, node.hidden) = (change, items.filter_map(Item::target).collect());
        }
        self.sketch
    }
}
