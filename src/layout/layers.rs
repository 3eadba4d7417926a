//! Gives each node a layer within its box. That needs no sizes, and tells which edges go back or are too long to draw.

use super::Place;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// In layers. Nobody follows a longer line by eye, and a training step has a thousand of them side by side.
const LONGEST_EDGE: usize = 40;
/// Members that are further apart in program order belong to different parts of the program.
const NEARBY: usize = 200;

pub struct Node {
    /// It comes earlier in the list.
    pub parent: Option<usize>,
    pub last_place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Course {
    Down,
    /// It closes a cycle.
    Back,
    /// It gets no route.
    Far,
}

/// One box's share of an edge, between two members. `None` is a port.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub holder: usize,
    pub from: Option<usize>,
    pub to: Option<usize>,
}

/// The top level counts as one more box, after the nodes. Members' layers start at 1, below the ports.
pub struct Layering {
    pub courses: Vec<Course>,
    pub(super) edges: Vec<(usize, usize)>,
    pub(super) parents: Vec<usize>,
    pub(super) members: Vec<Vec<usize>>,
    /// Of each node among its parent's members.
    pub(super) positions: Vec<usize>,
    pub(super) layers: Vec<usize>,
    pub(super) last_layers: Vec<usize>,
    pub(super) last_places: Vec<Option<Place>>,
    depths: Vec<usize>,
}

impl Layering {
    /// Nodes come in program order, which decides where a cycle is broken.
    pub fn new(nodes: &[Node], edges: Vec<(usize, usize)>) -> Self {
        let top = nodes.len();
        let mut this = Self {
            courses: Vec::new(),
            edges,
            parents: nodes.iter().map(|node| node.parent.unwrap_or(top)).collect(),
            members: vec![Vec::new(); top + 1],
            positions: Vec::new(),
            layers: vec![0; top],
            last_layers: vec![0; top + 1],
            last_places: nodes.iter().map(|node| node.last_place).collect(),
            depths: vec![0; top + 1],
        };
        for (node, &parent) in this.parents.iter().enumerate() {
            this.depths[node] = this.depths[parent] + 1;
            this.positions.push(this.members[parent].len());
            this.members[parent].push(node);
        }
        let mut links = vec![Vec::new(); top + 1];
        for Hop { holder, from, to } in this.edges.iter().flat_map(|&edge| this.hops(edge)) {
            links[holder].extend(to.map(|to| (from.map(|from| this.positions[from]), this.positions[to])));
        }
        for (holder, members) in this.members.iter().enumerate().filter(|(_, members)| !members.is_empty()) {
            let held: Vec<_> = members.iter().map(|&node| Some(nodes[node].last_place?.layer)).collect();
            for (&node, layer) in members.iter().zip(assign_layers(&held, &links[holder])) {
                this.layers[node] = layer;
                this.last_layers[holder] = this.last_layers[holder].max(layer);
            }
        }
        this.courses = this.edges.iter().map(|&edge| this.course(edge)).collect();
        this
    }

    /// Out of the boxes around the source, across the one that holds both ends, and into those around the goal.
    pub(super) fn hops(&self, (mut from, mut to): (usize, usize)) -> Vec<Hop> {
        let (mut hops, mut inward) = (Vec::new(), Vec::new());
        while self.parents[from] != self.parents[to] {
            if self.depths[from] >= self.depths[to] {
                hops.push(Hop { holder: self.parents[from], from: Some(from), to: None });
                from = self.parents[from];
            } else {
                inward.push(Hop { holder: self.parents[to], from: None, to: Some(to) });
                to = self.parents[to];
            }
        }
        hops.push(Hop { holder: self.parents[from], from: Some(from), to: Some(to) });
        hops.extend(inward.into_iter().rev());
        hops
    }

    fn course(&self, edge: (usize, usize)) -> Course {
        let (mut passed, mut course) = (0, Course::Down);
        for Hop { holder, from, to } in self.hops(edge) {
            let from = from.map_or(0, |node| self.layers[node]);
            let to = to.map_or(self.last_layers[holder] + 1, |node| self.layers[node]);
            passed += from.abs_diff(to).saturating_sub(1);
            if to <= from {
                course = Course::Back;
            }
        }
        if passed > LONGEST_EDGE { Course::Far } else { course }
    }
}

/// Each member comes after those that link to it, and otherwise in its own order. A cycle starts at its earliest member.
fn sorted(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut awaited = vec![0_usize; successors.len()];
    successors.iter().flatten().for_each(|&to| awaited[to] += 1);
    let mut ready: BinaryHeap<_> = (0..successors.len()).filter(|&member| awaited[member] == 0).map(Reverse).collect();
    let (mut order, mut is_done, mut stuck) = (Vec::new(), vec![false; successors.len()], 0..successors.len());
    while let Some(member) = ready.pop().map(|Reverse(member)| member).or_else(|| stuck.next()) {
        if std::mem::replace(&mut is_done[member], true) {
            continue;
        }
        order.push(member);
        for &to in &successors[member] {
            awaited[to] -= 1;
            if awaited[to] == 0 {
                ready.push(Reverse(to));
            }
        }
    }
    order
}

/// What hangs from a longest path or from a port goes as high as it can. All else goes down to its first user, so that an
/// argument or a mask stands beside the layer that needs it. A held member goes no higher than it was.
fn assign_layers(held: &[Option<usize>], links: &[(Option<usize>, usize)]) -> Vec<usize> {
    let (mut successors, mut hangs) = (vec![Vec::new(); held.len()], vec![false; held.len()]);
    for &(from, to) in links {
        match from {
            Some(from) => successors[from].extend((from != to).then_some(to)),
            None => hangs[to] = true,
        }
    }
    let (order, mut ranks) = (sorted(&successors), vec![0; held.len()]);
    order.iter().enumerate().for_each(|(rank, &member)| ranks[member] = rank);
    successors.iter_mut().enumerate().for_each(|(from, later)| later.retain(|&to| ranks[from] < ranks[to]));

    let mut layers: Vec<usize> = held.iter().map(|layer| layer.unwrap_or(1)).collect();
    for &from in &order {
        successors[from].iter().for_each(|&to| layers[to] = layers[to].max(layers[from] + 1));
    }
    let sunk = |mut layers: Vec<usize>, stays: &dyn Fn(usize) -> bool| {
        for &from in order.iter().rev().filter(|&&from| !stays(from)) {
            layers[from] = successors[from].iter().map(|&to| layers[to] - 1).min().unwrap_or(layers[from]);
        }
        layers
    };
    let (lowest, last) = (sunk(layers.clone(), &|_| false), layers.iter().copied().max().unwrap_or(0));
    for &from in &order {
        hangs[from] |= lowest[from] == layers[from];
        // An op of a backward pass stays in that pass, though it needs only a value of the forward one. The updates of
        // the weights do not stay at the end, where they would all stand side by side.
        let follows = |&&to: &&usize| to <= from + NEARBY || lowest[to] + LONGEST_EDGE >= last;
        if hangs[from] {
            successors[from].iter().filter(follows).for_each(|&to| hangs[to] = true);
        }
    }
    sunk(layers, &|member| hangs[member] || held[member].is_some())
}
