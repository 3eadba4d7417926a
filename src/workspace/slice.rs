//! Shows only what an op or a value comes from, or goes to.

use super::frame::Frame;
use super::inspector::section;
use super::phrasing::{counted, link, plain};
use super::protocol::{Action, Direction, Entry, Section, SliceView, Span};
use super::scene::{Element, Entity, Side};
use super::timeline::Timeline;
use crate::analysis::{Reach, producers, slice};
use crate::ir::{Ir, Op};
use rustc_hash::FxHashSet;
use std::ops::Range;

pub struct Sliced {
    /// Nearest to the root first.
    pub ops: Vec<Op>,
    /// How many those are, without an op that only holds the root as its argument.
    pub count: usize,
    /// The rows that are neither in the slice nor frame a part of it, in order.
    pub rows_outside: Vec<Range<u32>>,
}

impl Sliced {
    /// `None` if the module lacks the slice's root at this position.
    pub fn new(timeline: &Timeline, view: SliceView) -> Option<Self> {
        let lens = timeline.scene.lens();
        let root = Entity::with_id_of(timeline.follow(view.root), &lens).filter(|&root| lens.has(root))?;
        let reached = sliced_ops(&lens, root, view);
        let count = reached.iter().collect::<FxHashSet<_>>().len();
        let ops: Vec<Op> = root.op(&lens).filter(|op| !reached.contains(op)).into_iter().chain(reached).collect();
        Some(Self { rows_outside: rows_outside(lens.side, &ops), ops, count })
    }

    pub fn hides(&self, row: u32) -> bool {
        let next = self.rows_outside.partition_point(|rows| rows.end <= row);
        self.rows_outside.get(next).is_some_and(|rows| rows.contains(&row))
    }
}

/// The ops of a slice, nearest to its root first.
pub fn sliced_ops(ir: &Ir, root: Entity, view: SliceView) -> Vec<Op> {
    let backward = view.direction == Direction::Back;
    let depth = view.depth.map_or(usize::MAX, |depth| depth as usize);
    let reach = Reach { backward, forward: !backward, depth, most_ops: usize::MAX };
    match root {
        // The value's other results and their users are no part of its forward slice.
        Entity::Value(value) if !backward => {
            let reached = slice(ir, ir.users(value), Reach { depth: depth.saturating_sub(1), ..reach });
            ir.defining_op(value).into_iter().chain(reached).collect()
        }
        Entity::Value(value) => slice(ir, producers(ir, value), reach).into_iter().collect(),
        _ => slice(ir, root.op(ir), reach).into_iter().collect(),
    }
}

fn rows_outside(side: &Side, ops: &[Op]) -> Vec<Range<u32>> {
    let (mut seen, mut kept) = (FxHashSet::default(), Vec::<Range<u32>>::new());
    for &op in ops {
        for element in Element::Op(op).with_holders(&side.ir).take_while(|&element| seen.insert(element)) {
            let closes = if let Element::Op(op) = element { side.ir.regions(op) } else { &[] };
            kept.extend(
                closes
                    .iter()
                    .map(|&region| Element::Close(region))
                    .chain([element])
                    .filter_map(|element| side.rows.rows(element)),
            );
        }
    }
    kept.sort_unstable_by_key(|rows| (rows.start, rows.end));
    let starts = kept.iter().map(|rows| rows.start).chain([side.rows.len()]);
    let gaps = std::iter::once(0).chain(kept.iter().map(|rows| rows.end)).zip(starts).map(|(end, start)| end..start);
    gaps.filter(|gap| !gap.is_empty()).collect()
}

impl Frame<'_> {
    /// Such as "Backward slice of %x: 12 ops".
    pub(super) fn slice_summary(&self) -> Vec<Span> {
        let Some(view) = self.selection.slice else { return Vec::new() };
        let direction =
            plain(if view.direction == Direction::Back { "Backward slice of " } else { "Forward slice of " });
        match (self.scene.locate(self.timeline.follow(view.root)), &*self.sliced) {
            (Some((lens, root)), Some(sliced)) => {
                vec![direction, link(lens, root), plain(format!(": {}", counted(sliced.count, "op")))]
            }
            _ => vec![direction, plain("something that is not in the IR at this step")],
        }
    }

    pub(super) fn slice_offers(&self) -> Option<Section> {
        let root = self.marks.selection?;
        let (lens, entity) = self.scene.locate(root)?;
        if lens.is_old || !matches!(entity, Entity::Op(_) | Entity::Value(_)) {
            return None;
        }
        let offer = |words: &str, direction| {
            Span::Button(words.into(), Action::SetSlice(Some(SliceView { root, direction, depth: None })))
        };
        let offers = vec![offer("Backward slice", Direction::Back), offer("Forward slice", Direction::Forward)];
        Some(section("Show only", "", [Entry::Line(offers)]))
    }
}
