//! Lines up the rows of two sides. Within a run it looks only at what the journal touched.

use super::measure::{implied_parts, placed_element, touched_ops};
use super::{Element, Side};
use crate::diff::{Diff, OpChange, longest_increasing};
use crate::ir::{self, Block, Op, Value, ValueDef};
use crate::workspace::protocol::Change;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::ops::Range;

/// Rows of both sides that belong together. Stretches cover both sides, in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    pub before: Range<u32>,
    pub after: Range<u32>,
    /// With both `None`, or only `new` set and equal lengths, the rows read the same on both sides.
    pub old: Option<Change>,
    pub new: Option<Change>,
}

#[derive(Default)]
pub struct Alignment {
    pub stretches: Vec<Stretch>,
    /// How many ops were added, erased, moved and modified.
    pub counts: [usize; 4],
}

struct Placed {
    element: Element,
    rows: Range<u32>,
    /// How many untouched rows precede it.
    gap: u32,
}

/// How the two sides' ids correspond.
trait Counterparts {
    fn after(&self, old: Element) -> Option<Element>;
    fn is_modified(&self, old: Op, new: Op) -> bool;
    fn has_moved(&self, old: Op, new: Op) -> bool;
    /// Whether this op or block of the new side was put in its place, as opposed to having stayed there.
    fn was_placed(&self, new: Element) -> bool;
}

struct SameIds<'a> {
    before: &'a Side,
    after: &'a Side,
    placed: FxHashSet<Element>,
}

impl SameIds<'_> {
    /// A value that takes over another's name and type reads the same.
    fn read_alike(&self, mut old: impl Iterator<Item = Value>, mut new: impl Iterator<Item = Value>) -> bool {
        let Self { before, after, .. } = self;
        let alike = |a, b| after.names.are_alike(a, b) && before.ir.ty(a) == after.ir.ty(b);
        old.all(|a| new.next().is_some_and(|b| alike(a, b))) && new.next().is_none()
    }
}

fn entry_arguments(ir: &ir::Ir, op: Op) -> impl Iterator<Item = Value> {
    ir.regions(op).iter().filter_map(|&region| ir.entry_block(region)).flat_map(|block| ir.arguments(block)).copied()
}

impl Counterparts for SameIds<'_> {
    fn after(&self, old: Element) -> Option<Element> {
        self.after.rows.contains(old).then_some(old)
    }

    fn is_modified(&self, op: Op, _: Op) -> bool {
        let (old, new) = (&self.before.ir, &self.after.ir);
        !(old.attrs(op) == new.attrs(op)
            && self.read_alike(old.operands(op).chain(old.results(op)), new.operands(op).chain(new.results(op)))
            && self.read_alike(entry_arguments(old, op), entry_arguments(new, op))
            && old.successors(op).eq(new.successors(op))
            && (old.regions(op).is_empty() || self.before.op_text(op).text == self.after.op_text(op).text))
    }

    fn has_moved(&self, op: Op, _: Op) -> bool {
        self.before.ir.parent_block(op) != self.after.ir.parent_block(op)
    }

    fn was_placed(&self, new: Element) -> bool {
        self.placed.contains(&new)
    }
}

struct Paired<'a> {
    before: &'a Side,
    after: &'a Side,
    diff: &'a Diff,
    changes: FxHashMap<Op, OpChange>,
}

impl Counterparts for Paired<'_> {
    fn after(&self, old: Element) -> Option<Element> {
        let (before, after) = (&self.before.ir, &self.after.ir);
        match old {
            Element::Op(op) => self.diff.op_after(op).map(Element::Op),
            Element::Header(block) => match after.value_def(self.diff.value_after(before.label(block))?) {
                ValueDef::Label(block) => Some(Element::Header(block)),
                _ => None,
            },
            Element::Close(region) => {
                let regions = after.regions(self.diff.op_after(before.region_op(region)?)?);
                regions.get(before.region_index(region)).copied().map(Element::Close)
            }
        }
    }

    fn is_modified(&self, _: Op, new: Op) -> bool {
        self.changes.get(&new) == Some(&OpChange::Modified)
    }

    fn has_moved(&self, _: Op, new: Op) -> bool {
        self.changes.get(&new) == Some(&OpChange::Moved)
    }

    fn was_placed(&self, new: Element) -> bool {
        matches!(new, Element::Op(op) if self.has_moved(op, op))
    }
}

impl Alignment {
    pub fn unchanged(side: &Side) -> Self {
        let rows = 0..side.rows.len();
        Self { stretches: vec![Stretch { before: rows.clone(), after: rows, old: None, new: None }], counts: [0; 4] }
    }

    /// Two moments of one run, with these changes between them.
    pub fn of_changes(before: &Side, after: &Side, changes: &[ir::Change]) -> Self {
        let ids = SameIds { before, after, placed: changes.iter().copied().filter_map(placed_element).collect() };
        if changes.len() < after.rows.len() as usize / 8 + 1000 {
            let touched = touched_elements([before, after], changes);
            let [(old, old_rest), (new, new_rest)] = [before, after].map(|side| place_some(side, &touched));
            if old_rest == new_rest {
                return align(before, after, &old, &new, &ids);
            }
        }
        align(before, after, &place_all(before), &place_all(after), &ids)
    }

    /// Two texts.
    pub fn of_diff(before: &Side, after: &Side, diff: &Diff) -> Self {
        let changed = diff.entries.iter().filter(|entry| entry.change != OpChange::Same);
        let changes = changed.filter_map(|entry| Some((entry.after?, entry.change))).collect();
        align(before, after, &place_all(before), &place_all(after), &Paired { before, after, diff, changes })
    }

    pub fn has_changes(&self) -> bool {
        self.stretches.len() > 1 || self.stretches.iter().any(|stretch| stretch.old.or(stretch.new).is_some())
    }

    /// The stretch that holds a row of one side, and how far into it the row is.
    fn find(&self, row: u32, is_old: bool) -> Option<(usize, u32)> {
        let rows = |stretch: &Stretch| if is_old { stretch.before.clone() } else { stretch.after.clone() };
        let index = self.stretches.partition_point(|stretch| rows(stretch).end <= row);
        Some((index, row - rows(self.stretches.get(index)?).start))
    }

    /// Orders the rows of both sides as an inline diff does.
    pub fn rank(&self, row: u32, is_old: bool) -> (usize, u32) {
        self.find(row, is_old).unwrap_or((usize::MAX, 0))
    }

    pub fn change_at(&self, row: u32, is_old: bool) -> Option<Change> {
        let stretch = &self.stretches[self.find(row, is_old)?.0];
        if is_old { stretch.old } else { stretch.new }
    }

    pub fn erased_rows(&self) -> impl Iterator<Item = u32> {
        self.stretches
            .iter()
            .filter(|stretch| stretch.old == Some(Change::Erased))
            .flat_map(|stretch| stretch.before.clone())
    }

    fn push(&mut self, rows: [u32; 2], old: Option<Change>, new: Option<Change>) {
        let (before, after) = self.stretches.last().map_or((0, 0), |last| (last.before.end, last.after.end));
        match self.stretches.last_mut() {
            _ if rows == [0, 0] => {}
            Some(last) if (last.old, last.new, last.before.is_empty()) == (old, new, rows[0] == 0) => {
                last.before.end += rows[0];
                last.after.end += rows[1];
            }
            _ => self.stretches.push(Stretch {
                before: before..before + rows[0],
                after: after..after + rows[1],
                old,
                new,
            }),
        }
    }

    fn count(&mut self, element: Element, change: Change) {
        self.counts[change as usize] += usize::from(matches!(element, Element::Op(_)));
    }
}

fn touched_elements(sides: [&Side; 2], changes: &[ir::Change]) -> Vec<Element> {
    let (mut elements, mut ops) =
        (IndexSet::<Element, FxBuildHasher>::default(), IndexSet::<Op, FxBuildHasher>::default());
    for side in sides {
        let (ir, mut expanded) = (&side.ir, IndexSet::<Element, FxBuildHasher>::default());
        for &change in changes {
            ops.extend(touched_ops(ir, change).into_iter().flatten());
            match change {
                ir::Change::Retype { value, .. } => {
                    ops.extend(ir.users(value));
                    elements.extend(ir.argument_owner(value).map(Element::Header));
                }
                ir::Change::Arguments { block, .. } => drop(elements.insert(Element::Header(block))),
                _ => {}
            }
            if let Some(placed) =
                placed_element(change).filter(|&placed| side.rows.contains(placed) && !expanded.contains(&placed))
            {
                let mut contents = Vec::new();
                placed.collect_with_contents(ir, &mut contents);
                expanded.extend(contents);
            }
        }
        elements.extend(expanded);
    }
    for op in ops {
        elements.insert(Element::Op(op));
        for &region in sides[0].ir.regions(op) {
            elements.insert(Element::Close(region));
            elements.extend(sides.iter().flat_map(|side| implied_parts(&side.ir, region)));
        }
    }
    elements.into_iter().collect()
}

/// The elements that have rows on this side, in order, and how many other rows there are.
fn place_some(side: &Side, elements: &[Element]) -> (Vec<Placed>, u32) {
    let with_rows =
        elements.iter().filter_map(|&element| Some(Placed { element, rows: side.rows.rows(element)?, gap: 0 }));
    let mut placed: Vec<Placed> = with_rows.filter(|placed| !placed.rows.is_empty()).collect();
    placed.sort_unstable_by_key(|placed| placed.rows.start);
    let mut covered = 0;
    for placed in &mut placed {
        placed.gap = placed.rows.start - covered;
        covered += placed.rows.len() as u32;
    }
    (placed, side.rows.len() - covered)
}

fn place_all(side: &Side) -> Vec<Placed> {
    let mut end = 0;
    let placed = side.all_elements().into_iter().map(|element| {
        let start = end;
        end += side.rows.height(element);
        Placed { element, rows: start..end, gap: 0 }
    });
    placed.filter(|placed| !placed.rows.is_empty()).collect()
}

fn align(before: &Side, after: &Side, old: &[Placed], new: &[Placed], ids: &dyn Counterparts) -> Alignment {
    let positions: FxHashMap<Element, usize> = new.iter().enumerate().map(|(y, placed)| (placed.element, y)).collect();
    let partners: Vec<Option<usize>> =
        old.iter().map(|placed| positions.get(&ids.after(placed.element)?).copied()).collect();
    let mut has_partner = vec![false; new.len()];
    partners.iter().flatten().for_each(|&y| has_partner[y] = true);
    let pairs = partners.iter().enumerate().filter_map(|(x, &y)| Some((x, y?)));
    let was_carried =
        |&(_, y): &(usize, usize)| new[y].element.with_holders(&after.ir).any(|holder| ids.was_placed(holder));
    let (carried, stayed): (Vec<_>, Vec<_>) = pairs.filter(|&(x, y)| old[x].gap == new[y].gap).partition(was_carried);
    let steady = steady_pairs(&stayed, &carried);

    let mut alignment = Alignment::default();
    let (mut x, mut y, mut gap) = (0, 0, 0);
    let mut reach = |alignment: &mut Alignment, next: u32| {
        alignment.push([next - std::mem::replace(&mut gap, next); 2], None, None);
    };
    for (end_x, end_y) in steady.into_iter().chain([(old.len(), new.len())]) {
        while x < end_x || y < end_y {
            if x < end_x && (y == end_y || old[x].gap <= new[y].gap) {
                let change = if partners[x].is_some() { Change::Moved } else { Change::Erased };
                reach(&mut alignment, old[x].gap);
                alignment.push([old[x].rows.len() as u32, 0], Some(change), None);
                if change == Change::Erased {
                    alignment.count(old[x].element, change);
                }
                x += 1;
            } else {
                let change = if has_partner[y] { Change::Moved } else { Change::Added };
                reach(&mut alignment, new[y].gap);
                alignment.push([0, new[y].rows.len() as u32], None, Some(change));
                alignment.count(new[y].element, change);
                y += 1;
            }
        }
        let (Some(left), Some(right)) = (old.get(x), new.get(y)) else { break };
        let change = change_in_place(before, after, left, right, ids);
        reach(&mut alignment, left.gap);
        let rows = [left.rows.len() as u32, right.rows.len() as u32];
        alignment.push(rows, change.filter(|&change| change == Change::Modified), change);
        change.into_iter().for_each(|change| alignment.count(right.element, change));
        (x, y) = (x + 1, y + 1);
    }
    let rest = after.rows.len() - alignment.stretches.last().map_or(0, |last| last.after.end);
    alignment.push([rest; 2], None, None);
    alignment
}

/// The pairs that are shown in place: first what stayed, then whatever was moved without passing any of that.
fn steady_pairs(stayed: &[(usize, usize)], carried: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let mut steady = longest_increasing(stayed);
    let passes_nothing = |&(x, y): &(usize, usize)| {
        steady.partition_point(|pair| pair.0 < x) == steady.partition_point(|pair| pair.1 < y)
    };
    let in_place = longest_increasing(&carried.iter().copied().filter(passes_nothing).collect::<Vec<_>>());
    steady.extend(in_place);
    steady.sort_unstable();
    steady
}

fn change_in_place(before: &Side, after: &Side, old: &Placed, new: &Placed, ids: &dyn Counterparts) -> Option<Change> {
    if old.rows.len() != new.rows.len() {
        return Some(Change::Modified);
    }
    let types =
        |side: &Side, block: Block| side.ir.arguments(block).iter().map(|&value| side.ir.ty(value)).collect::<Vec<_>>();
    if let (Element::Header(left), Element::Header(right)) = (old.element, new.element) {
        return (types(before, left) != types(after, right)).then_some(Change::Modified);
    }
    let (left, right) = (old.element.op(&before.ir)?, new.element.op(&after.ir)?);
    let reads_differently = || before.excerpt(old.element).text() != after.excerpt(new.element).text();
    if ids.is_modified(left, right) && (after.ir.regions(right).is_empty() || reads_differently()) {
        return Some(Change::Modified);
    }
    ids.has_moved(left, right).then_some(Change::Moved)
}
