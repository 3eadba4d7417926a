//! Cuts each dump into *units*: the ops that passes run on, such as modules and functions.
//!
//! A unit is named by its path from the outermost module, so it has one name in every dump, and in every log of the same
//! program. Its *version* is a hash of its own lines, without those of the units within. That tells which function a
//! change is in, and lets a log of whole modules be compared with a log of single functions. All is done on demand.

use super::Log;
use super::aliases::expand;
use super::history::Time;
use super::index::{Dump, key_of};
use super::line::{Key, brace_balance, split_name, split_string};
use crate::ir::limits::MAX_NESTING;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

/// How many times its own length a dump may grow by when its aliases are written out.
const MAX_EXPANSION: usize = 64;

/// The hash of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct UnitId(u64);

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A unit as one dump shows it.
pub struct Unit {
    pub id: UnitId,
    pub step: usize,
    pub(super) text: Range<usize>,
    /// The units around it, from the outermost module in.
    pub ancestors: smallvec::SmallVec<[UnitId; 2]>,
    /// Its place among its dump's units. Those within it follow it, up to `end`.
    pub index: usize,
    end: usize,
    version: OnceCell<Version>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Version {
    /// Of its own lines.
    pub hash: u64,
    /// The hash of the ids of the units directly within.
    pub members: u64,
    pub lines: u32,
}

impl Unit {
    /// Or is it.
    pub fn is_within(&self, outer: &Unit) -> bool {
        self.id == outer.id || self.ancestors.contains(&outer.id)
    }

    pub fn is_outermost(&self) -> bool {
        self.ancestors.is_empty()
    }

    pub fn name<'a>(&self, log: &'a Log) -> Option<&'a str> {
        Some(key_of(&log.text[self.text.clone()])?.name)
    }

    pub fn symbol<'a>(&self, log: &'a Log) -> Option<&'a str> {
        key_of(&log.text[self.text.clone()])?.symbol
    }
}

/// The units of one log.
pub struct Units {
    /// The names of the ops that count as units.
    kinds: FxHashSet<String>,
    ignores_locations: bool,
    /// For each step, in the order of the text.
    shown: Vec<OnceCell<Vec<Unit>>>,
}

impl Units {
    pub(super) fn of(log: &Log) -> Self {
        Self::new(log, log.dumped_names().map(str::to_owned).collect(), false)
    }

    /// Cuts the logs alike, also where a header only names the op that its pass ran on, and leaves out locations.
    pub fn comparable<const N: usize>(logs: [&Log; N]) -> [Self; N] {
        let anchors = |log| (0..Log::steps(log)).filter_map(move |step| Some(log.header(step).anchor?.name));
        let names = logs.into_iter().flat_map(|log| log.dumped_names().chain(anchors(log)));
        let kinds: FxHashSet<String> = names.map(str::to_owned).collect();
        logs.map(|log| Self::new(log, kinds.clone(), true))
    }

    fn new(log: &Log, kinds: FxHashSet<String>, ignores_locations: bool) -> Self {
        Self { kinds, ignores_locations, shown: (0..log.steps()).map(|_| OnceCell::new()).collect() }
    }

    /// The dumped op, and then all units within it. Empty for a dump that shows no op's body.
    pub fn shown(&self, log: &Log, step: usize) -> &[Unit] {
        self.shown[step].get_or_init(|| self.cut(log, step).unwrap_or_default())
    }

    /// The unit that starts at this offset of the log, in that step's dump.
    pub(super) fn at(&self, log: &Log, step: usize, start: usize) -> Option<&Unit> {
        let units = self.shown(log, step);
        Some(&units[units.binary_search_by_key(&start, |unit| unit.text.start).ok()?])
    }

    /// The unit, and those within it.
    pub fn subtree(&self, log: &Log, unit: &Unit) -> &[Unit] {
        &self.shown(log, unit.step)[unit.index..unit.end]
    }

    pub fn members(&self, log: &Log, unit: &Unit) -> impl Iterator<Item = &Unit> {
        let units = &self.shown(log, unit.step)[..unit.end];
        std::iter::successors(units.get(unit.index + 1), |member| units.get(member.end))
    }

    /// What the step's pass ran on.
    pub fn subject(&self, log: &Log, step: usize) -> Option<&Unit> {
        let units = self.shown(log, step);
        let is_named = |anchor: Key| units.iter().find(|unit| key_of(&log.text[unit.text.clone()]) == Some(anchor));
        log.header(step).anchor.and_then(is_named).or(units.first())
    }

    fn cut(&self, log: &Log, step: usize) -> Option<Vec<Unit>> {
        let (dump, history) = (&log.dumps[step], log.history(Time::after(step)));
        // A slot that is not the outermost was made for an op within an earlier dump.
        let fillings = history.slots[history.filled[step]?].iter().take(2);
        let mut pieces = fillings.filter_map(|&(_, piece)| Some(&history.pieces[piece?]));
        let origin = pieces.find(|piece| piece.step < step && piece.text != log.dumps[piece.step].op);
        let root = UnitId(hash_of(log.compilation(step).number as u64));
        let (id, ancestors) = match origin.and_then(|piece| self.at(log, piece.step, piece.text.start)) {
            Some(unit) => (unit.id, unit.ancestors.clone()),
            None if log.shows_module(step) && log.knows_whole_module(step) => (root, Default::default()),
            None => (UnitId(hash_of((root, log.key(step)?, 0u32))), [root][..].into()),
        };
        let version = OnceCell::new();
        let mut units = vec![Unit { id, step, text: dump.op.clone(), ancestors, end: 1, index: 0, version }];
        let mut inner = inner_ops(&log.text, dump, &self.kinds);
        inner.sort_by_key(|text| text.start);
        let (mut open, mut namesakes) = (vec![0], FxHashMap::<_, u32>::default());
        for text in inner {
            let Some(key) = key_of(&log.text[text.clone()]) else { continue };
            open.truncate(open.partition_point(|&outer| units[outer].text.end >= text.end));
            let (parent, index) = (&units[*open.last()?], units.len());
            let earlier = *namesakes.entry((parent.id, key)).and_modify(|count| *count += 1).or_default();
            let id = UnitId(hash_of((parent.id, key, earlier)));
            let ancestors = parent.ancestors.iter().copied().chain([parent.id]).collect();
            units.push(Unit { id, step, text, ancestors, end: 0, index, version: OnceCell::new() });
            open.push(index);
            open.iter().for_each(|&outer| units[outer].end = index + 1);
        }
        Some(units)
    }

    pub fn version(&self, log: &Log, unit: &Unit) -> Version {
        *unit.version.get_or_init(|| {
            let (mut hasher, mut members, mut lines) = (DefaultHasher::new(), DefaultHasher::new(), 0);
            // Generic form numbers values through the whole dump, so a function's depend on what else it shows.
            let is_generic = log.text[unit.text.clone()].trim_start().starts_with('"');
            let mut numbers = FxHashMap::default();
            self.visit(log, unit, &mut |item| match item {
                Item::Member(member) => member.id.hash(&mut members),
                Item::Line(_, line) => {
                    lines += 1;
                    if is_generic {
                        hash_renumbered(line, &mut numbers, &mut hasher)
                    } else {
                        hash_custom(line, &mut hasher)
                    }
                }
            });
            Version { hash: hasher.finish(), members: members.finish(), lines }
        })
    }

    /// The unit's text, in which `write_member` writes each member.
    pub fn write(&self, log: &Log, unit: &Unit, out: &mut String, write_member: &mut dyn FnMut(&Unit, &mut String)) {
        self.visit(log, unit, &mut |item| match item {
            Item::Line(indent, line) => out.extend([&" ".repeat(indent), line, "\n"]),
            Item::Member(member) => write_member(member, out),
        });
    }

    /// Goes through the unit's own lines, with aliases written out, and its members.
    fn visit<'a>(&'a self, log: &Log, unit: &Unit, on_item: &mut dyn FnMut(Item<'a, '_>)) {
        let dump = &log.dumps[unit.step];
        let (mut budget, mut start, mut out) = (MAX_EXPANSION * dump.body.len(), unit.text.start, String::new());
        for member in self.members(log, unit).map(Some).chain([None]) {
            let own = dump.lines(&log.text, start..member.map_or(unit.text.end, |member| member.text.start));
            for line in own.filter(|line| !line.content().is_empty()) {
                let (indent, line) = (line.indent(), line.content());
                out.clear();
                // Whether a module is printed with its dialect depends on the op around it.
                if line.starts_with("module ") {
                    out.push_str("builtin.");
                }
                match self.ignores_locations {
                    true => {
                        outside_locations(line).for_each(|text| expand(log, unit.step, text, &mut budget, &mut out))
                    }
                    false => expand(log, unit.step, line, &mut budget, &mut out),
                }
                on_item(Item::Line(indent, if budget > 0 { &out } else { line }));
            }
            if let Some(member) = member {
                on_item(Item::Member(member));
                start = member.text.end;
            }
        }
    }
}

enum Item<'a, 'line> {
    /// Its indentation in the dump, and its text.
    Line(usize, &'line str),
    Member(&'a Unit),
}

/// An op may print an attribute as `target(<…>)`, but an alias of it stands for all of `#hal.target<…>`.
fn hash_custom(line: &str, hasher: &mut DefaultHasher) {
    for piece in line.split_inclusive('(') {
        let body = piece.strip_prefix('#').map(|name| split_name(name).1).filter(|body| body.starts_with('<'));
        hasher.write(body.unwrap_or(piece).as_bytes());
    }
    hasher.write_u8(b'\n');
}

fn hash_renumbered(line: &str, numbers: &mut FxHashMap<String, u32>, hasher: &mut DefaultHasher) {
    let mut pieces = line.split('%');
    pieces.next().hash(hasher);
    for (name, rest) in pieces.map(split_name) {
        let next = numbers.len() as u32;
        (*numbers.entry(name.into()).or_insert(next), rest).hash(hasher);
    }
}

/// The stretches of a line around its ` loc(…)`s.
fn outside_locations(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let text = rest?;
        let (mut ahead, mut start, mut depth) = (text, None, 0);
        while let Some(at) = ahead.find(['"', '(', ')']) {
            let (before, token) = ahead.split_at(at);
            ahead = split_string(token).map_or(&token[1..], |(_, after)| after);
            // After `=`, it is an attribute's value.
            if start.is_none() && token.starts_with('(') && before.ends_with(" loc") && !before.ends_with("= loc") {
                (start, depth) = (Some(text.len() - token.len() - " loc".len()), 0);
            }
            depth += i32::from(token.starts_with('(')) - i32::from(token.starts_with(')'));
            if let Some(start) = start.filter(|_| depth == 0) {
                rest = Some(ahead);
                return Some(&text[..start]);
            }
        }
        rest.take()
    })
}

/// The text of each op within the dump that has one of the names, in the order of their ends.
pub fn inner_ops<Name>(text: &str, dump: &Dump, names: &FxHashSet<Name>) -> Vec<Range<usize>>
where
    Name: std::borrow::Borrow<str> + Hash + Eq,
{
    let mut ops = Vec::new();
    // Where only modules are dumped, a search is much quicker than a look at each line.
    let is_repeated =
        |name: &Name| memchr::memmem::find_iter(text[dump.op.clone()].as_bytes(), name.borrow()).nth(1).is_some();
    if dump.op_lines == 1 || (names.len() == 1 && !names.iter().any(is_repeated)) {
        return ops;
    }
    // The ops that have begun: indentation and start.
    let mut open = Vec::new();
    for line in dump.lines(text, dump.op.clone()).skip(1) {
        let indent = line.indent();
        let content = &line.text[indent..];
        let is_last = if content.starts_with('}') {
            open.last().is_some_and(|&(margin, _)| margin == indent) && brace_balance(content) < 0
        } else if !content.starts_with('%')
            && open.len() + 1 < MAX_NESTING
            && Key::split_op_name(content).is_some_and(|(name, _)| names.contains(name))
        {
            open.push((indent, line.start));
            brace_balance(content) <= 0
        } else {
            false
        };
        if is_last && let Some((_, start)) = open.pop() {
            ops.push(start..line.end());
        }
    }
    ops
}
