//! The slice and the query that a view may hold.

use super::Session;
use super::inspector::{remark, section};
use super::phrasing::{counted, link, op_entry, plain};
use super::protocol::{Action, Direction, Entry, Section, SliceView, Span, Tone};
use super::scene::{Element, Entity};
use crate::analysis::{Reach, producers, slice};
use crate::ir::{Ir, Op};
use crate::query::{Item, Kind, parse};
use std::ops::Range;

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

impl Session {
    pub(super) fn refresh_slice(&mut self) {
        let lens = self.scene.lens();
        self.sliced_ops = self.view.slice.and_then(|view| {
            let root = Entity::with_id_of(self.source.follow(&self.scene, self.view.position, view.root), &lens)?;
            lens.has(root).then(|| root.op(&lens).into_iter().chain(sliced_ops(&lens, root, view)).collect())
        });
    }

    /// The rows that are neither in the slice nor frame a part of it.
    pub(super) fn rows_outside_slice(&self) -> Option<Vec<Range<u32>>> {
        let (side, mut seen) = (&self.scene.after, rustc_hash::FxHashSet::default());
        let mut kept: Vec<Range<u32>> = Vec::new();
        for &op in self.sliced_ops.as_ref()? {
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
        let gaps =
            std::iter::once(0).chain(kept.iter().map(|rows| rows.end)).zip(starts).map(|(end, start)| end..start);
        Some(gaps.filter(|gap| !gap.is_empty()).collect())
    }

    /// Such as "Backward slice of %x: 12 ops".
    pub(super) fn slice_summary(&self) -> Vec<Span> {
        let Some(view) = self.view.slice else { return Vec::new() };
        let direction =
            plain(if view.direction == Direction::Back { "Backward slice of " } else { "Forward slice of " });
        match (self.scene.locate(self.source.follow(&self.scene, self.view.position, view.root)), &self.sliced_ops) {
            (Some((lens, root)), Some(ops)) => {
                let count = ops.iter().collect::<rustc_hash::FxHashSet<_>>().len();
                vec![direction, link(lens, root), plain(format!(": {}", counted(count, "op")))]
            }
            _ => vec![direction, plain("something that is not in the IR at this step")],
        }
    }

    pub(super) fn slice_offers(&self) -> Option<Section> {
        let root = self.shown_selection.filter(|&target| matches!(self.scene.locate(target), Some((lens, Entity::Op(_) | Entity::Value(_))) if !lens.is_old))?;
        let offer = |words: &str, direction| {
            Span::Button(words.into(), Action::SetSlice(Some(SliceView { root, direction, depth: None })))
        };
        Some(section(
            "Show only",
            "",
            [Entry::Line(vec![offer("Backward slice", Direction::Back), offer("Forward slice", Direction::Forward)])],
        ))
    }

    pub(super) fn refresh_query(&mut self) {
        let side = &self.scene.after;
        let text = Some(self.view.query.trim()).filter(|text| !text.is_empty());
        let in_text_order = |mut items: Vec<Item>| {
            items.sort_by_cached_key(|item| side.row_of(Element::Op(item.op(&side.ir)?)));
            items
        };
        self.answers =
            text.map(|text| parse(text).map(|query| (query.kind, in_text_order(query.run(&side.ir, &side.names)))));
    }

    pub(super) fn query_section(&self) -> Option<Section> {
        let (lens, (kind, items)): (_, &(Kind, Vec<Item>)) = (self.scene.lens(), self.answers.as_ref()?.as_ref().ok()?);
        let entries = items.iter().filter_map(|&item| {
            let lead = match item {
                Item::Op(_) => Vec::new(),
                Item::Value(value) => vec![link(lens, Entity::Value(value)), plain(" of ")],
                Item::Use(operand) => vec![plain(format!("operand #{} of ", lens.operand_number(operand)))],
                Item::Region(region) => vec![link(lens, Entity::Region(region)), plain(" of ")],
            };
            Some(Entry::Line([lead, op_entry(lens, item.op(&lens)?)].concat()))
        });
        let nothing = items.is_empty().then(|| remark("Nothing matches at this step."));
        Some(Section {
            tone: Tone::Plain,
            ..section("Query", counted(items.len(), kind.noun()), entries.chain(nothing))
        })
    }
}
