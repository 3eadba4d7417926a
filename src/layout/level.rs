//! Places the members of one box in layers.

use super::{Place, Point};
use std::ops::Range;

const LAYER_GAP: f32 = 30.0;
const EMPTY_LAYER_HEIGHT: f32 = 34.0;
const MEMBER_GAP: f32 = 18.0;
/// A long edge gets a lane of its own past the layers in between, up to this many.
const LONGEST_LANE: usize = 48;
const SWEEPS: usize = 5;
/// How much more firmly a member holds its last place than others hold theirs.
const HELD_WEIGHT: f32 = 1000.0;

/// A member, or one layer's piece of a lane.
#[derive(Default)]
struct Slot {
    size: Point,
    place: Place,
    is_held: bool,
    above: Vec<usize>,
    below: Vec<usize>,
}

#[derive(Default)]
pub struct Level {
    pub size: Point,
    slots: Vec<Slot>,
    /// For each member, the slots of the lane that all its long edges share.
    lanes: Vec<Range<usize>>,
    /// Each layer's top and height.
    layers: Vec<(f32, f32)>,
}

impl Level {
    /// Each link goes from an earlier member to a later one. The first members are ports, where edges come in at the top.
    pub fn new(members: &[(Point, Option<Place>)], ports: usize, links: &mut [(usize, usize)]) -> Self {
        let slot = |&(size, last): &(Point, Option<Place>)| Slot {
            size,
            place: last.unwrap_or_default(),
            is_held: last.is_some(),
            ..Slot::default()
        };
        let mut level =
            Self { slots: members.iter().map(slot).collect(), lanes: vec![0..0; members.len()], ..Self::default() };
        links.sort_unstable();
        level.assign_layers(links, ports);
        links.chunk_by(|a, b| a.0 == b.0).for_each(|outgoing| level.connect(outgoing));

        let mut rows = vec![Vec::new(); level.slots.iter().map(|slot| slot.place.layer + 1).max().unwrap_or(0)];
        level.slots.iter().enumerate().for_each(|(index, slot)| rows[slot.place.layer].push(index));
        let held: Vec<f32> = level.slots.iter().map(|slot| slot.place.centre).collect();
        for sweep in 0..SWEEPS {
            let (is_downward, count) = (sweep % 2 == 0, rows.len());
            (0..count).for_each(|row| {
                level.arrange(&rows[if is_downward { row } else { count - 1 - row }], is_downward, &held)
            });
        }
        level.measure(&rows);
        level
    }

    /// Each member goes as low as its users allow, so that the work on a layer's weights sits beside that layer.
    fn assign_layers(&mut self, links: &[(usize, usize)], ports: usize) {
        for &(from, to) in links {
            self.slots[to].place.layer = self.slots[to].place.layer.max(self.slots[from].place.layer + 1);
        }
        for outgoing in links.chunk_by(|a, b| a.0 == b.0).rev() {
            let (source, first_use) = (outgoing[0].0, outgoing.iter().map(|&(_, to)| self.slots[to].place.layer).min());
            if source >= ports && !self.slots[source].is_held {
                self.slots[source].place.layer = first_use.map_or(0, |layer| layer - 1);
            }
        }
    }

    fn connect(&mut self, outgoing: &[(usize, usize)]) {
        let source = outgoing[0].0;
        let first_layer = self.slots[source].place.layer + 1;
        let spans: Vec<usize> = outgoing.iter().map(|&(_, to)| self.slots[to].place.layer - first_layer).collect();
        let (start, length) =
            (self.slots.len(), spans.iter().copied().filter(|&span| span <= LONGEST_LANE).max().unwrap_or(0));
        self.lanes[source] = start..start + length;
        self.slots.extend(
            (0..length).map(|step| Slot { place: Place { layer: first_layer + step, centre: 0.0 }, ..Slot::default() }),
        );
        let slot_above = |span: usize| span.checked_sub(1).map_or(source, |step| start + step);
        let along = (0..length).map(|step| (step, start + step));
        for (span, to) in
            along.chain(spans.into_iter().zip(outgoing.iter().map(|link| link.1))).filter(|&(span, _)| span <= length)
        {
            self.slots[slot_above(span)].below.push(to);
            self.slots[to].above.push(slot_above(span));
        }
    }

    /// Moves each slot of a row as near to its neighbours as the others allow, by pooling those that would overlap.
    fn arrange(&mut self, row: &[usize], is_downward: bool, held: &[f32]) {
        let wish = |index: usize| {
            let slot = &self.slots[index];
            let neighbours = if (is_downward && !slot.above.is_empty()) || slot.below.is_empty() {
                &slot.above
            } else {
                &slot.below
            };
            match neighbours.len() {
                _ if slot.is_held => (held[index], HELD_WEIGHT),
                0 => (slot.place.centre, 0.1),
                count => {
                    (neighbours.iter().map(|&other| self.slots[other].place.centre).sum::<f32>() / count as f32, 1.0)
                }
            }
        };
        let mut wishes: Vec<(usize, (f32, f32))> = row.iter().map(|&index| (index, wish(index))).collect();
        wishes.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
        // A lane must not prise apart members that hold their places.
        let lane_margin = if row.iter().any(|&index| self.slots[index].is_held) { 0.0 } else { MEMBER_GAP / 4.0 };
        // Each pool is a shift of the tightly packed row, its weight, and how many slots it has.
        let (mut pools, mut packed, mut right) = (Vec::<(f32, f32, usize)>::new(), Vec::new(), 0.0);
        for &(index, (centre, weight)) in &wishes {
            let width = self.slots[index].size.0;
            let margin = if width == 0.0 { lane_margin } else { MEMBER_GAP / 2.0 };
            packed.push(right + margin + width / 2.0);
            right += width + 2.0 * margin;
            let mut pool = (centre - packed[packed.len() - 1], weight, 1);
            while let Some(last) = pools.pop_if(|last| last.0 > pool.0) {
                pool = ((last.0 * last.1 + pool.0 * pool.1) / (last.1 + pool.1), last.1 + pool.1, last.2 + pool.2);
            }
            pools.push(pool);
        }
        let shifts = pools.into_iter().flat_map(|(shift, _, count)| std::iter::repeat_n(shift, count));
        for ((&(index, _), packed), shift) in wishes.iter().zip(packed).zip(shifts) {
            self.slots[index].place.centre = (packed + shift).round();
        }
    }

    fn measure(&mut self, rows: &[Vec<usize>]) {
        let left = self.slots.iter().map(|slot| slot.place.centre - slot.size.0 / 2.0).fold(f32::MAX, f32::min).floor();
        let shift = if self.slots.iter().any(|slot| slot.is_held) { left.min(0.0) } else { left };
        for slot in &mut self.slots {
            slot.place.centre -= shift;
            self.size.0 = self.size.0.max(slot.place.centre + slot.size.0 / 2.0);
        }
        for row in rows {
            let height = row.iter().map(|&index| self.slots[index].size.1).fold(0.0, f32::max);
            let is_ports = self.layers.is_empty() && height == 0.0 && !row.is_empty();
            let top = self.layers.last().map_or(0.0, |(top, height)| top + height + LAYER_GAP);
            self.layers.push(if is_ports {
                (-LAYER_GAP / 2.0, 0.0)
            } else {
                (top, if height == 0.0 { EMPTY_LAYER_HEIGHT } else { height })
            });
        }
        self.size.1 = self.layers.last().map_or(0.0, |(top, height)| top + height);
    }

    pub fn place(&self, member: usize) -> Place {
        self.slots[member].place
    }

    pub fn corner(&self, member: usize) -> Point {
        let Slot { size, place, .. } = self.slots[member];
        (place.centre - size.0 / 2.0, self.layers[place.layer].0)
    }

    /// The points by which an edge passes the layers between two members.
    pub fn lane(&self, from: usize, to: usize) -> impl Iterator<Item = Point> {
        let span = self.slots[to].place.layer.saturating_sub(self.slots[from].place.layer + 1);
        let lane = self.lanes[from].clone().take(if span <= LONGEST_LANE { span } else { 0 });
        lane.flat_map(|index| {
            let Place { layer, centre } = self.slots[index].place;
            let (top, height) = self.layers[layer];
            [(centre, top), (centre, top + height)]
        })
    }
}
