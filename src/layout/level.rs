//! The inside of one box: its members, a port for each source whose edges cross its border, and lanes for long edges.

use super::Point;
use super::columns::{self, Link, Slot};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::ops::Range;

const GAP: f32 = 20.0;
/// Between the last layer and the bottom of the box.
const LAST_GAP: f32 = 14.0;
/// A gap widens by a share of how far its edges go sideways, past this distance, so that they can be told apart.
const SHORT_BEND: f32 = 220.0;
const WIDEST_GAP: f32 = 90.0;
/// A layer whose nodes were erased keeps its room, so that those below hold still.
const EMPTY_LAYER_HEIGHT: f32 = 40.0;

/// A hop of an edge. Each end is a member and a distance from its axis, or else a port.
#[derive(Clone, Copy)]
pub struct Passage {
    /// The node where the edge starts. Its edges share their ports and lanes.
    pub source: usize,
    pub from: Option<(usize, f32)>,
    pub to: Option<(usize, f32)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    Entry,
    Exit,
    Down,
    Back,
}

pub struct Level {
    pub left: f32,
    pub right: f32,
    pub height: f32,
    /// The members, then ports and lanes.
    slots: Vec<Slot>,
    ways: IndexMap<(usize, Way), usize, FxBuildHasher>,
    /// The top and bottom of each layer. The first and the last are the ports'.
    layers: Vec<(f32, f32)>,
}

impl Level {
    pub fn new(members: Vec<Slot>, last_layer: usize, passages: &[Passage]) -> Self {
        let mut level =
            Self { left: 0.0, right: 0.0, height: 0.0, slots: members, ways: IndexMap::default(), layers: Vec::new() };
        let mut links = Vec::new();
        for &passage in passages {
            if passage.from.is_none() {
                level.reserve((passage.source, Way::Entry), 0..1);
            }
            if passage.to.is_none() {
                level.reserve((passage.source, Way::Exit), last_layer + 1..last_layer + 2);
            }
            let [from, to] = level.ends(passage);
            let link = |from, to, gap, is_turn| Link { from, to, gap, is_turn };
            let (first_gap, last_gap) = (level.layer(from.0), level.layer(to.0) - 1);
            let Some((way, layers)) = level.lane(passage) else {
                links.push(link(from, to, first_gap, false));
                continue;
            };
            let (count, is_turn) = (level.slots.len(), way == Way::Back);
            let lane = level.reserve((passage.source, way), layers);
            links.extend((lane == count).then(|| link(from, (lane, 0.0), first_gap, is_turn)));
            links.push(link((lane, 0.0), to, last_gap, is_turn));
        }
        columns::place(&mut level.slots, &links, last_layer + 2);
        level.measure(&links, last_layer + 2);
        level
    }

    /// Makes the port or lane, or lengthens it, and gives its slot.
    fn reserve(&mut self, way: (usize, Way), layers: Range<usize>) -> usize {
        let index = *self.ways.entry(way).or_insert(self.slots.len());
        match self.slots.get_mut(index) {
            Some(slot) => slot.layers = slot.layers.start.min(layers.start)..slot.layers.end.max(layers.end),
            None => self.slots.push(Slot { layers, ..Slot::default() }),
        }
        index
    }

    fn layer(&self, slot: usize) -> usize {
        self.slots[slot].layers.start
    }

    fn ends(&self, Passage { source, from, to }: Passage) -> [(usize, f32); 2] {
        [(from, Way::Entry), (to, Way::Exit)]
            .map(|(end, port)| end.unwrap_or_else(|| (self.ways[&(source, port)], 0.0)))
    }

    /// The layers that the passage passes by. On its way back those include the layers of both ends.
    fn lane(&self, passage: Passage) -> Option<(Way, Range<usize>)> {
        let [from, to] = self.ends(passage).map(|(slot, _)| self.layer(slot));
        if to <= from { Some((Way::Back, to..from + 1)) } else { (to > from + 1).then_some((Way::Down, from + 1..to)) }
    }

    fn measure(&mut self, links: &[Link], layer_count: usize) {
        let (mut heights, mut gaps) = (vec![0.0_f32; layer_count], vec![GAP; layer_count]);
        gaps[layer_count - 2] = LAST_GAP;
        for slot in &self.slots {
            heights[slot.layers.start] = heights[slot.layers.start].max(slot.height);
            self.left = self.left.min(slot.axis + slot.left);
            self.right = self.right.max(slot.axis + slot.right);
        }
        for link in links {
            let bend = (self.x(link.from) - self.x(link.to)).abs();
            if bend > SHORT_BEND {
                gaps[link.gap] = gaps[link.gap].max((GAP + (bend - SHORT_BEND) / 8.0).min(WIDEST_GAP).round());
            }
        }
        let mut top = 0.0;
        for (layer, (height, gap)) in heights.into_iter().zip(gaps).enumerate() {
            let is_empty = height == 0.0 && (1..layer_count - 1).contains(&layer);
            self.height = top + if is_empty { EMPTY_LAYER_HEIGHT } else { height };
            self.layers.push((top, self.height));
            top = self.height + gap;
        }
    }

    fn x(&self, (slot, offset): (usize, f32)) -> f32 {
        self.slots[slot].axis + offset
    }

    /// Where the member's axis meets its top.
    pub fn top_of(&self, member: usize) -> Point {
        (self.slots[member].axis, self.layers[self.layer(member)].0)
    }

    pub fn entry(&self, source: usize) -> f32 {
        self.slots[self.ways[&(source, Way::Entry)]].axis
    }

    pub fn exit(&self, source: usize) -> f32 {
        self.slots[self.ways[&(source, Way::Exit)]].axis
    }

    /// The leftmost and the rightmost entry.
    pub fn entry_span(&self) -> Option<(f32, f32)> {
        let entries = self.ways.iter().filter(|((_, way), _)| *way == Way::Entry);
        let spans = entries.map(|(_, &slot)| (self.slots[slot].axis, self.slots[slot].axis));
        spans.reduce(|span, next| (span.0.min(next.0), span.1.max(next.1)))
    }

    /// From the bottom of one end's layer to the top of the other's.
    pub fn route(&self, passage: Passage) -> impl Iterator<Item = Point> {
        let [from, to] = self.ends(passage);
        let lane = self.lane(passage).map(|(way, layers)| {
            let x = self.slots[self.ways[&(passage.source, way)]].axis;
            let (top, bottom) = ((x, self.layers[layers.start].0), (x, self.layers[layers.end - 1].1));
            if way == Way::Back { [bottom, top] } else { [top, bottom] }
        });
        let start = (self.x(from), self.layers[self.layer(from.0)].1);
        let end = (self.x(to), self.layers[self.layer(to.0)].0);
        std::iter::once(start).chain(lane.into_iter().flatten()).chain([end])
    }
}
