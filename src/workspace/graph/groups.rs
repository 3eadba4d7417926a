//! Puts nodes into groups that fold: by the name scopes in their locations, or else by the shape of the graph.

use super::items::{Item, Kind};
use super::wording::family;
use crate::analysis::source::name_scope;
use crate::ir::{Attr, Location, Type};
use crate::workspace::frame::Frame;
use crate::workspace::protocol::Family;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::ops::Range;

const DEEPEST_SCOPE: usize = 12;
/// A graph of no more nodes starts with its groups open. So does a group of no more than `SMALL_GROUP` within another.
const SMALL_GRAPH: usize = 10;
const SMALL_GROUP: usize = 3;
const SHORTEST_SEGMENT: usize = 4;
const FEWEST_SEGMENTS: usize = 3;

type Scope = Vec<&'static str>;

struct Grouper<'a, 'b> {
    frame: &'a Frame<'a>,
    items: &'b mut Vec<Item<'a>>,
    node_count: usize,
    /// The groups, by the names of their ops.
    alike: IndexMap<Vec<&'static str>, Vec<usize>, FxBuildHasher>,
}

/// The groups are added after the other items.
pub fn add_groups<'a>(frame: &'a Frame<'a>, items: &mut Vec<Item<'a>>) {
    let mut boxes = IndexMap::<Option<usize>, Vec<usize>, FxBuildHasher>::default();
    let is_grouped = |item: &Item| item.op().is_some() && !item.is_weight && !item.is_terminator();
    for (index, item) in items.iter().enumerate().filter(|(_, item)| is_grouped(item)) {
        boxes.entry(item.parent).or_default().push(index);
    }
    let (last_users, node_count) = (last_users(items), boxes.values().map(Vec::len).sum());
    let mut grouper = Grouper { frame, items, node_count, alike: IndexMap::default() };
    let mut known = FxHashMap::default();
    for members in boxes.values() {
        let (count, key) = (grouper.items.len(), grouper.items[members[0]].key.clone());
        let scopes = scopes(grouper.items, members, &mut known);
        let scoped: Vec<_> = members.iter().zip(&scopes).map(|(&member, scope)| (member, &scope[..])).collect();
        grouper.add_scopes(&scoped, &key, false);
        if grouper.items.len() == count {
            grouper.add_segments(members, &last_users, &key);
        }
    }
    for groups in grouper.alike.into_values() {
        for (position, &group) in groups.iter().enumerate() {
            if let Kind::Group(_, repeat) = &mut items[group].kind {
                *repeat = (position + 1, groups.len());
            }
        }
    }
}

/// An op whose location has no name takes what the named ops on both sides of it share.
fn scopes(items: &[Item], members: &[usize], known: &mut FxHashMap<Attr, Scope>) -> Vec<Scope> {
    let has_name = |location: &Attr| !matches!(location.as_location(), Some(Location::Unknown | Location::File { .. }));
    let (mut scopes, mut last_named) = (Vec::<Scope>::new(), None::<usize>);
    for (position, item) in members.iter().map(|&member| &items[member]).enumerate() {
        let mut locations = [item.named_op(), item.op()].into_iter().filter_map(|op| item.lens.location(op?));
        let Some(location) = locations.find(has_name) else {
            scopes.push(Scope::new());
            continue;
        };
        let scope =
            known.entry(location).or_insert_with(|| name_scope(location).into_iter().take(DEEPEST_SCOPE).collect());
        if let Some(last) = last_named.replace(position) {
            let shared = scopes[last].iter().zip(&*scope).take_while(|(a, b)| a == b).count();
            scopes[last + 1..].fill(scope[..shared].to_vec());
        }
        scopes.push(scope.clone());
    }
    scopes
}

/// For each op, the last item of the same box that uses what it gives, itself or by something inside it.
fn last_users(items: &[Item]) -> Vec<usize> {
    let mut last_users = vec![0; items.len()];
    let depth = |item: usize| std::iter::successors(items[item].parent, |&outer| items[outer].parent).count();
    let first_input = |item: &Item| item.inputs.iter().map(|input| input.from).find(|&from| !items[from].is_weight);
    let start = items.iter().find_map(first_input);
    for (user, item) in items.iter().enumerate() {
        for input in &item.inputs {
            // A mask that all layers share does not make them one.
            if first_input(&items[input.from]).is_none() && Some(input.from) != start {
                continue;
            }
            let (mut from, mut to) = (input.from, user);
            while items[from].parent != items[to].parent {
                let deeper = if depth(from) > depth(to) { &mut from } else { &mut to };
                *deeper = items[*deeper].parent.expect("what is deeper has a parent");
            }
            last_users[from] = last_users[from].max(to);
        }
    }
    last_users
}

impl Grouper<'_, '_> {
    fn add(&mut self, name: String, key: &str, members: &[usize], is_open: bool) {
        let (index, first) = (self.items.len(), &self.items[members[0]]);
        let mut group = Item::new(first.lens, Kind::Group(name, (1, 1)), first.parent, key.into());
        group.fold_by(self.frame, key, self.frame.viewport.options.is_unfolded("").unwrap_or(is_open));
        let mut names = Vec::new();
        for &member in members {
            let item = &mut self.items[member];
            item.parent = Some(index);
            names.extend(item.op().into_iter().flat_map(|op| item.lens.walk(op)).map(|op| item.lens.written_name(op)));
            if let Kind::Call(_, callee) = item.kind {
                names.extend(item.lens.symbol_name(callee));
            }
        }
        self.items.push(group);
        self.alike.entry(names).or_default().push(index);
    }

    /// Each member comes with what is left of its scope. A scope that all share says nothing, and one op is no group.
    fn add_scopes(&mut self, members: &[(usize, &[&'static str])], key: &str, is_nested: bool) {
        let mut by_name = IndexMap::<&str, Vec<(usize, &[&'static str])>, FxBuildHasher>::default();
        for &(member, scope) in members {
            if let [name, rest @ ..] = scope {
                by_name.entry(*name).or_default().push((member, rest));
            }
        }
        for (name, inner) in by_name.into_iter().filter(|(_, inner)| inner.len() > 1) {
            let (key, is_group) = (format!("{key}/{name}"), inner.len() < members.len());
            if is_group {
                let is_most = 5 * inner.len() > 3 * self.node_count;
                let is_open = is_most || self.node_count <= SMALL_GRAPH || (is_nested && inner.len() <= SMALL_GROUP);
                let members: Vec<usize> = inner.iter().map(|&(member, _)| member).collect();
                self.add(name.to_owned(), &key, &members, is_open);
            }
            self.add_scopes(&inner, &key, is_nested || is_group);
        }
    }

    /// A segment runs from where the flow of tensors forks to where all of it has joined again, as a residual block does.
    fn add_segments(&mut self, members: &[usize], last_users: &[usize], key: &str) {
        let name = |position: usize| {
            let item = &self.items[*members.get(position)?];
            match item.kind {
                Kind::Call(_, callee) => item.lens.symbol_name(callee),
                _ => item.named_op().map(|op| item.lens.written_name(op)),
            }
        };
        let first = &self.items[members[0]];
        let arguments = first.inputs.iter().filter(|input| self.items[input.from].parent == first.parent);
        let mut reach = arguments.map(|input| last_users[input.from]).max().unwrap_or(0);
        let (mut segments, mut start) = (Vec::<(Range<usize>, bool)>::new(), 0);
        for (position, &member) in members.iter().enumerate() {
            if reach <= member {
                let gives_tensor = self.items[member].ty().is_some_and(Type::is_tensor);
                if position + 1 - start >= SHORTEST_SEGMENT && gives_tensor {
                    let is_sum = name(position).is_some_and(|name| name.to_lowercase().contains(".add"));
                    let is_activated = name(position + 1).and_then(family) == Some(Family::Activation)
                        && last_users[member] == members[position + 1];
                    segments.push((start..position + 1 + usize::from(is_activated), is_sum));
                }
                start = position + 1;
            }
            reach = reach.max(last_users[member]);
        }
        if segments.len() < FEWEST_SEGMENTS {
            return;
        }
        for (number, (range, is_sum)) in (1..).zip(segments) {
            let name = format!("{} {number}", if is_sum { "residual" } else { "segment" });
            let key = format!("{key}/{name}");
            self.add(name, &key, &members[range], true);
        }
    }
}
