//! Pairs the ops of two modules, the surest first. Each pair makes the hashes around it sharper.

use super::side::{NONE, Node, Side, mix};
use rustc_hash::FxHashMap;

pub struct Matcher<'a> {
    /// Before and after.
    pub sides: [Side<'a>; 2],
    /// The pairs whose neighbours have not been looked at.
    pub fresh: Vec<(usize, usize)>,
    /// The pairs of whose neighbours only those that are alike have been looked at.
    pub half_spread: Vec<(usize, usize)>,
    /// For each side, the ops that had no partner when last listed.
    free: [Vec<u32>; 2],
    /// Whether the hashes predate some pair.
    is_stale: bool,
}

/// What to do with the unpaired ops that share a key.
#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    /// Pair them if each side has just one.
    Unique,
    /// Also if several became one. As in CSE, the first is the one that survived.
    FirstSurvives,
    /// Pair them in order if the sides have equally many.
    EqualCounts,
    InOrder,
}

type Key = fn(&Side, &Node) -> Option<u64>;

fn parent_hash(side: &Side, node: &Node) -> u64 {
    side.nodes[node.parent as usize].producers
}

const EVERYTHING: Key =
    |side, node| Some(mix(mix(node.producers, node.users), mix(node.body, parent_hash(side, node))));
const DATAFLOW: Key = |_, node| Some(mix(mix(node.producers, node.users), node.body));
const BODY: Key = |_, node| (node.body != 0).then(|| mix(node.body, node.content));
const NEIGHBOURS: Key = |_, node| Some(mix(node.producers, node.direct_users));
const PRODUCERS: Key = |_, node| (node.body == 0).then_some(node.producers);
const PRODUCERS_IN_PARENT: Key = |side, node| Some(mix(node.producers, parent_hash(side, node)));
const USED_TWINS: Key = |side, node| side.ir.has_used_results(node.op).then(|| mix(node.producers, node.body));
const USED_TWINS_IN_PARENT: Key = |side, node| Some(mix(USED_TWINS(side, node)?, parent_hash(side, node)));
const USERS: Key = |side, node| side.ir.has_used_results(node.op).then_some(node.users);
const CONTENT: Key = |_, node| Some(node.content.into());
const NAME: Key = |side, node| (node.symbol == NONE && side.ir.operand_count(node.op) > 0).then_some(node.name.into());

impl<'a> Matcher<'a> {
    pub fn new(before: Side<'a>, after: Side<'a>) -> Self {
        let free = [&before, &after].map(|side| (1..side.nodes.len() as u32).collect());
        Self { sides: [before, after], fresh: Vec::new(), half_spread: Vec::new(), free, is_stale: true }
    }

    /// Indices before and after, in the old order.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let nodes = self.sides[0].nodes.iter().enumerate();
        nodes.filter(|(_, node)| node.partner != NONE).map(|(x, node)| (x, node.partner as usize))
    }

    /// Pairs two ops, if they have one name and no partners.
    pub fn pair(&mut self, x: usize, y: usize) {
        let [old, new] = &mut self.sides;
        if old.is_free(x) && new.is_free(y) && old.nodes[x].name == new.nodes[y].name {
            (old.nodes[x].partner, new.nodes[y].partner) = (y as u32, x as u32);
            self.fresh.push((x, y));
            self.is_stale = true;
        }
    }

    pub fn run(&mut self) {
        self.pair_symbols();
        // The second round sees the loops and the duplicates that the first has settled.
        for _ in 0..2 {
            self.rehash();
            self.pair_by(EVERYTHING, Rule::EqualCounts);
            for key in [DATAFLOW, BODY, NEIGHBOURS, PRODUCERS] {
                self.pair_by(key, Rule::Unique);
            }
            self.pair_by(USED_TWINS, Rule::FirstSurvives);
            self.pair_by(USED_TWINS_IN_PARENT, Rule::FirstSurvives);
            self.pair_by(USERS, Rule::Unique);
            self.spread_to_alike();
        }
        self.align_gaps(|node| mix(node.body, if node.body == 0 { node.content } else { node.name }) as u32);
        self.spread();
        self.rehash();
        self.pair_by(PRODUCERS_IN_PARENT, Rule::InOrder);
        self.pair_by(CONTENT, Rule::Unique);
        self.spread();
        self.align_gaps(|node| node.content);
        self.align_scopes(|node| node.content);
        self.rehash();
        self.pair_by(PRODUCERS, Rule::InOrder);
        self.spread();
        self.align_gaps(|node| node.name);
        self.align_scopes(|node| node.name);
        self.pair_by(NAME, Rule::Unique);
        self.spread();

        // What is left may have been inlined or outlined.
        self.sides.iter_mut().for_each(|side| side.nodes.iter_mut().for_each(|node| node.scope = 0));
        self.rehash();
        self.pair_by(USERS, Rule::Unique);
        self.pair_by(|side, node| CONTENT(side, node).filter(|_| node.symbol == NONE), Rule::Unique);
        self.spread();
    }

    fn rehash(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            self.sides[0].rehash(true);
            self.sides[1].rehash(false);
        }
    }

    fn pair_by(&mut self, key: Key, rule: Rule) {
        let keyed = [0, 1].map(|which| {
            let side = &self.sides[which];
            self.free[which].retain(|&index| side.is_free(index as usize));
            let keyed = self.free[which].iter().filter_map(|&index| {
                let node = &side.nodes[index as usize];
                Some((mix(key(side, node)?, node.scope), index as usize))
            });
            keyed.collect()
        });
        self.pair_keyed(keyed, rule);
    }

    /// Each side lists keys and indices.
    pub fn pair_keyed(&mut self, mut keyed: [Vec<(u64, usize)>; 2], rule: Rule) {
        if keyed.iter().any(Vec::is_empty) {
            return;
        }
        keyed.iter_mut().for_each(|keyed| keyed.sort_unstable());
        let mut new_groups = keyed[1].chunk_by(|a, b| a.0 == b.0).peekable();
        for old in keyed[0].chunk_by(|a, b| a.0 == b.0) {
            while new_groups.next_if(|new| new[0].0 < old[0].0).is_some() {}
            let Some(new) = new_groups.next_if(|new| new[0].0 == old[0].0) else { continue };
            let applies = match rule {
                Rule::Unique => old.len() == 1 && new.len() == 1,
                Rule::FirstSurvives => new.len() == 1,
                Rule::EqualCounts => old.len() == new.len(),
                Rule::InOrder => true,
            };
            if applies {
                old.iter().zip(new).for_each(|(&(_, x), &(_, y))| self.pair(x, y));
            }
        }
    }

    /// A body that turns up under a new name was renamed, even if a wrapper has taken its old one.
    fn pair_renamed(&mut self, table: (usize, usize)) {
        let [old, new] = [(&self.sides[0], table.0), (&self.sides[1], table.1)].map(|(side, table)| {
            let symbols = side.children(table).filter(|&child| side.nodes[child].symbol != NONE);
            symbols
                .map(|child| (side.nodes[child].symbol, (side.nodes[child].body, child)))
                .collect::<FxHashMap<_, _>>()
        });
        let changed = old.iter().filter(|(symbol, (body, _))| new.get(symbol).is_none_or(|(other, _)| other != body));
        let newly_named = new.iter().filter(|(symbol, _)| !old.contains_key(symbol));
        let with_body = |(_, &(body, child)): (_, &(u64, usize))| (body != 0).then_some((body, child));
        self.pair_keyed(
            [changed.filter_map(with_body).collect(), newly_named.filter_map(with_body).collect()],
            Rule::Unique,
        );
    }

    /// Pairs symbols by name, or else by body, from the outside in, and makes each pair a scope.
    fn pair_symbols(&mut self) {
        (self.sides[0].nodes[0].partner, self.sides[1].nodes[0].partner) = (0, 0);
        let mut tables = vec![(0, 0)];
        let mut scopes = FxHashMap::default();
        while let Some(table) = tables.pop() {
            self.pair_renamed(table);
            let keys: [(Key, Rule); 3] = [
                (|_, node| (node.symbol != NONE).then_some(node.symbol.into()), Rule::InOrder),
                (|_, node| (node.symbol != NONE && node.body != 0).then_some(node.body), Rule::InOrder),
                (|side, node| (node.symbol == NONE && holds_symbols(side, node)).then_some(0), Rule::EqualCounts),
            ];
            for (key, rule) in keys {
                let keyed = [(&self.sides[0], table.0), (&self.sides[1], table.1)].map(|(side, table)| {
                    let free = side.children(table).filter(|&child| side.is_free(child));
                    free.filter_map(|child| Some((key(side, &side.nodes[child])?, child))).collect::<Vec<_>>()
                });
                self.pair_keyed(keyed, rule);
            }
            // A lowering changes what kind of op a function is. It is still the scope of the same ops.
            let [old, new] = &self.sides;
            let named = |side: &Side, child: usize| side.is_free(child) && side.nodes[child].symbol != NONE;
            let lowered: FxHashMap<_, _> =
                new.children(table.1).filter(|&y| named(new, y)).map(|y| (new.nodes[y].symbol, y)).collect();
            for x in old.children(table.0) {
                let partner = Some(old.nodes[x].partner as usize).filter(|_| !old.is_free(x));
                if let Some(y) = partner.or_else(|| lowered.get(&old.nodes[x].symbol).copied())
                    && scopes.insert((1, y), x as u32).is_none()
                {
                    scopes.insert((0, x), x as u32);
                    tables.push((x, y));
                }
            }
        }
        for (which, side) in self.sides.iter_mut().enumerate() {
            for index in 1..side.nodes.len() {
                let parent = side.nodes[index].parent as usize;
                let Node { scope, symbol, .. } = side.nodes[parent];
                // A symbol that only one side has shares its scope with no other.
                let unshared =
                    if symbol == NONE || parent == 0 { scope } else { (parent as u32) | (1 << (30 + which)) };
                side.nodes[index].scope = scopes.get(&(which, parent)).copied().unwrap_or(unshared);
            }
        }
    }
}

fn holds_symbols(side: &Side, node: &Node) -> bool {
    node.body != 0 && side.ir.children(node.op).any(|child| side.ir.symbol_name(child).is_some())
}
