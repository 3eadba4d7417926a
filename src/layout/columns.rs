//! Gives each slot of a level its x.
//!
//! The slots are divided into paths, those with the most nodes first, and each path stands as one straight column. So the
//! trunk of a model is a single line that cannot drift sideways. The other columns follow from the trunk outwards, short
//! ones first, which nests a skip connection around those within it. Each takes the free room nearest to what it is
//! linked with, on the side where it crosses less.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

const NODE_MARGIN: f32 = 9.0;
const LANE_MARGIN: f32 = 5.0;
/// How much further sideways an edge would rather go than cross another.
const CROSSING_COST: f32 = 150.0;
/// Crossings are counted against this many of a gap's edges, to keep a wide graph linear.
const CROSSINGS_TRIED: usize = 32;

/// A node, a port or a lane.
#[derive(Default)]
pub struct Slot {
    pub layers: Range<usize>,
    /// From the axis.
    pub left: f32,
    pub right: f32,
    pub height: f32,
    pub is_node: bool,
    /// Where its axis was in the last picture.
    pub held: Option<f32>,
    pub axis: f32,
}

/// The part of an edge that lies in one gap. Each end is a slot and a distance from its axis.
pub struct Link {
    pub from: (usize, f32),
    pub to: (usize, f32),
    /// The layer above it.
    pub gap: usize,
    /// Both ends are on the same side of the gap.
    pub is_turn: bool,
}

struct Column {
    slots: Vec<usize>,
    held: Option<f32>,
    length: usize,
    x: Option<f32>,
}

struct Board<'a> {
    slots: &'a [Slot],
    /// Those of each slot.
    links: Vec<Vec<&'a Link>>,
    columns: Vec<Column>,
    /// For each slot, its column and its distance from that column's x.
    homes: Vec<Option<(usize, f32)>>,
    /// For each layer, the stretches that are taken, in order.
    taken: Vec<Vec<(f32, f32)>>,
    /// For each gap, where its edges start and end.
    lines: Vec<Vec<(f32, f32)>>,
}

pub fn place(slots: &mut [Slot], links: &[Link], layer_count: usize) {
    let mut board = Board {
        slots,
        links: vec![Vec::new(); slots.len()],
        columns: Vec::new(),
        homes: vec![None; slots.len()],
        taken: vec![Vec::new(); layer_count],
        lines: vec![Vec::new(); layer_count],
    };
    links.iter().for_each(|link| [link.from.0, link.to.0].into_iter().for_each(|slot| board.links[slot].push(link)));
    board.find_columns();
    board.place_columns();
    let axes: Vec<f32> = (0..slots.len()).filter_map(|slot| board.x((slot, 0.0), None)).collect();
    slots.iter_mut().zip(axes).for_each(|(slot, axis)| slot.axis = axis);
}

impl Board<'_> {
    /// The slots that could stand right below this one in a column, or above it, each with how far its axis would be aside.
    fn next(&self, slot: usize, is_down: bool) -> impl Iterator<Item = (usize, f32)> {
        self.links[slot].iter().filter_map(move |link| {
            let is_straight = !link.is_turn && self.slots[link.from.0].layers.end == link.gap + 1;
            let (near, far) = if is_down { (link.from, link.to) } else { (link.to, link.from) };
            (is_straight && near.0 == slot).then_some((far.0, near.1 - far.1))
        })
    }

    /// For each slot, the most nodes on a path that goes on from it.
    fn path_lengths(&self, is_down: bool) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.slots.len()).collect();
        order.sort_by_key(|&slot| self.slots[slot].layers.start);
        if is_down {
            order.reverse();
        }
        let mut lengths = vec![0; order.len()];
        for slot in order {
            let rest = self.next(slot, is_down).map(|(next, _)| lengths[next]).max();
            lengths[slot] = usize::from(self.slots[slot].is_node) + rest.unwrap_or(0);
        }
        lengths
    }

    fn find_columns(&mut self) {
        let (above, below) = (self.path_lengths(false), self.path_lengths(true));
        let mut seeds: Vec<usize> = (0..self.slots.len()).collect();
        seeds.sort_by_key(|&slot| Reverse(above[slot] + below[slot]));
        for seed in seeds {
            if self.homes[seed].is_some() {
                continue;
            }
            let (index, mut slots, mut held) = (self.columns.len(), vec![seed], self.slots[seed].held);
            self.homes[seed] = Some((index, 0.0));
            for (is_down, lengths) in [(true, &below), (false, &above)] {
                let mut end = (seed, 0.0);
                loop {
                    let held_by = |(slot, offset): (usize, f32)| self.slots[slot].held.map(|axis| axis - offset);
                    let fits = |&next: &(usize, f32)| {
                        self.homes[next.0].is_none() && held.zip(held_by(next)).is_none_or(|(own, its)| own == its)
                    };
                    let choices = self.next(end.0, is_down).map(|(slot, aside)| (slot, end.1 + aside)).filter(fits);
                    let Some(next) = choices.min_by_key(|&(slot, _)| Reverse(lengths[slot])) else { break };
                    (held, end) = (held.or(held_by(next)), next);
                    self.homes[next.0] = Some((index, next.1));
                    slots.push(next.0);
                }
            }
            let length = slots.iter().map(|&slot| self.slots[slot].layers.len()).sum();
            self.columns.push(Column { slots, held, length, x: None });
        }
    }

    fn home(&self, slot: usize) -> (usize, f32) {
        self.homes[slot].expect("each slot is in a column")
    }

    /// The x of a link's end, if its column is placed or is the one being tried.
    fn x(&self, (slot, offset): (usize, f32), tried: Option<(usize, f32)>) -> Option<f32> {
        let (column, aside) = self.home(slot);
        let x = tried.filter(|tried| tried.0 == column).map(|tried| tried.1).or(self.columns[column].x)?;
        Some(x + aside + offset)
    }

    /// The ends of the column's links to others: its own, then theirs.
    fn outer_links(&self, column: usize) -> impl Iterator<Item = [(usize, f32); 2]> {
        let links = self.columns[column].slots.iter().flat_map(move |&slot| {
            let ends =
                move |link: &&Link| if link.from.0 == slot { [link.from, link.to] } else { [link.to, link.from] };
            self.links[slot].iter().map(ends)
        });
        links.filter(move |[_, far]| self.home(far.0).0 != column)
    }

    fn place_columns(&mut self) {
        let held = (0..self.columns.len()).filter(|&column| self.columns[column].held.is_some());
        let mut queue: BinaryHeap<_> = held.map(|column| Reverse((0, column))).collect();
        let mut unlinked = 0..self.columns.len();
        while let Some(column) = queue.pop().map(|Reverse((_, column))| column).or_else(|| unlinked.next()) {
            if self.columns[column].x.is_none() {
                self.occupy(column, self.best_x(column));
                let neighbours = self.outer_links(column).map(|[_, far]| self.home(far.0).0);
                queue.extend(neighbours.map(|next| Reverse((self.columns[next].length, next))));
            }
        }
    }

    fn best_x(&self, column: usize) -> f32 {
        let straightening = |[near, far]: [_; 2]| Some(self.x(far, None)? - self.x(near, Some((column, 0.0)))?);
        let mut wishes: Vec<f32> = match self.columns[column].held {
            Some(held) => vec![held],
            None => self.outer_links(column).filter_map(straightening).collect(),
        };
        wishes.sort_by(f32::total_cmp);
        let Some(&wish) = wishes.get(wishes.len() / 2) else { return self.nearest_free(column, 0.0, true) };
        let cost = |x: f32| {
            let crossings = self.lines_at(column, x).into_iter().map(|(gap, line)| {
                let others = self.lines[gap].iter().rev().take(CROSSINGS_TRIED);
                others.filter(|other| (line.0 - other.0) * (line.1 - other.1) < 0.0).count()
            });
            wishes.iter().map(|wish| (x - wish).abs()).sum::<f32>() + CROSSING_COST * crossings.sum::<usize>() as f32
        };
        let [left, right] = [false, true].map(|is_rightward| self.nearest_free(column, wish, is_rightward));
        if left == right || cost(left) <= cost(right) { left } else { right }
    }

    /// The edges that the column would add to each gap.
    fn lines_at(&self, column: usize, x: f32) -> Vec<(usize, (f32, f32))> {
        let (mut lines, x_of) = (Vec::new(), |end| self.x(end, Some((column, x))));
        for &slot in &self.columns[column].slots {
            let (layers, axis) = (&self.slots[slot].layers, x + self.home(slot).1);
            lines.extend((layers.start..layers.end - 1).map(|gap| (gap, (axis, axis))));
            let is_own = |link: &&&Link| link.from.0 == slot || self.home(link.from.0).0 != column;
            let links = self.links[slot].iter().filter(is_own);
            lines.extend(links.filter_map(|link| Some((link.gap, (x_of(link.from)?, x_of(link.to)?)))));
        }
        lines
    }

    /// The room that the column needs in each of its layers, from its x.
    fn stretches(&self, column: usize) -> Vec<(usize, (f32, f32))> {
        let stretches = self.columns[column].slots.iter().flat_map(|&index| {
            let (slot, aside) = (&self.slots[index], self.home(index).1);
            let margin = if slot.is_node { NODE_MARGIN } else { LANE_MARGIN };
            slot.layers.clone().map(move |layer| (layer, (aside + slot.left - margin, aside + slot.right + margin)))
        });
        stretches.collect()
    }

    fn nearest_free(&self, column: usize, mut x: f32, is_rightward: bool) -> f32 {
        let stretches = self.stretches(column);
        loop {
            let start = x;
            for &(layer, (left, right)) in &stretches {
                let taken = &self.taken[layer];
                let next = taken.get(taken.partition_point(|other| other.1 <= x + left));
                if let Some(other) = next.filter(|other| other.0 < x + right) {
                    x = if is_rightward { x.max(other.1 - left) } else { x.min(other.0 - right) };
                }
            }
            if x == start {
                return x;
            }
        }
    }

    fn occupy(&mut self, column: usize, x: f32) {
        self.lines_at(column, x).into_iter().for_each(|(gap, line)| self.lines[gap].push(line));
        for (layer, (left, right)) in self.stretches(column) {
            // Stretches with no room for a lane between them are joined, so that a full layer is passed in one step.
            let (taken, mut joined) = (&mut self.taken[layer], (x + left, x + right));
            let start = taken.partition_point(|other| other.1 + 2.0 * LANE_MARGIN <= joined.0);
            let end = taken.partition_point(|other| other.0 - 2.0 * LANE_MARGIN < joined.1);
            taken[start..end].iter().for_each(|other| joined = (joined.0.min(other.0), joined.1.max(other.1)));
            taken.splice(start..end, [joined]);
        }
        self.columns[column].x = Some(x);
    }
}
