//! Lays out a graph of nested boxes, top to bottom.
//!
//! Layers follow the longest path in program order, and boxes are laid out from the inside. Nothing is searched for,
//! so it takes near-linear time; and a node that is told its last place stays there unless it is pushed.

mod level;

use indexmap::IndexMap;
use level::Level;
use rustc_hash::FxBuildHasher;

/// The strip at the top of a box that holds its label.
pub const LABEL_HEIGHT: f32 = 26.0;
const PADDING: f32 = 12.0;

pub type Point = (f32, f32);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    pub corner: Point,
    pub size: Point,
}

/// Where a node is within its parent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    layer: usize,
    centre: f32,
}

pub struct Node {
    /// It comes earlier in the list.
    pub parent: Option<usize>,
    /// A box grows beyond this to hold its contents.
    pub size: Point,
    pub last_place: Option<Place>,
}

#[derive(Default)]
pub struct Picture {
    pub size: Point,
    pub frames: Vec<Frame>,
    pub places: Vec<Place>,
    /// For each edge, the points that it passes through.
    pub routes: Vec<Vec<Point>>,
}

/// One box's share of an edge: the box, and the link between two of its members.
type Hop = (usize, usize, usize);

/// The nodes, then the top level as one more, then a port for each value that enters a box.
struct Nesting {
    parents: Vec<usize>,
    depths: Vec<usize>,
    ports: IndexMap<(usize, usize), usize, FxBuildHasher>,
}

impl Nesting {
    fn new(nodes: &[Node]) -> Self {
        let top = nodes.len();
        let parents: Vec<usize> = nodes.iter().map(|node| node.parent.unwrap_or(top)).chain([top]).collect();
        let mut depths = vec![0; top + 1];
        (0..top).for_each(|node| depths[node] = depths[parents[node]] + 1);
        Self { parents, depths, ports: IndexMap::default() }
    }

    /// From the innermost box that holds both ends, down through a port of each box that the edge enters.
    fn hops(&mut self, source: usize, goal: usize) -> Vec<Hop> {
        let (mut from, mut to, mut hops) = (source, goal, Vec::new());
        while self.parents[from] != self.parents[to] {
            if self.depths[from] > self.depths[to] {
                from = self.parents[from];
            } else {
                let holder = self.parents[to];
                let port = *self.ports.entry((holder, source)).or_insert_with(|| {
                    self.parents.push(holder);
                    self.parents.len() - 1
                });
                hops.push((holder, port, std::mem::replace(&mut to, holder)));
            }
        }
        hops.extend((from < to).then_some((self.parents[from], from, to)));
        hops.reverse();
        hops
    }
}

/// Nodes come in program order. An edge to an earlier node is a back edge, and plays no part in the layers.
pub fn lay_out(nodes: &[Node], edges: &[(usize, usize)]) -> Picture {
    let (top, mut nesting) = (nodes.len(), Nesting::new(nodes));
    let hops: Vec<Vec<Hop>> = edges.iter().map(|&(from, to)| nesting.hops(from, to)).collect();
    let parents = nesting.parents;
    let (mut members, mut positions) = (vec![Vec::new(); top + 1], vec![0; parents.len()]);
    for member in (top + 1..parents.len()).chain(0..top) {
        positions[member] = members[parents[member]].len();
        members[parents[member]].push(member);
    }
    let mut links = vec![Vec::new(); top + 1];
    hops.iter().flatten().for_each(|&(holder, from, to)| links[holder].push((positions[from], positions[to])));

    let mut frames: Vec<Frame> = nodes.iter().map(|node| Frame { size: node.size, ..Frame::default() }).collect();
    let mut levels: Vec<Level> = (0..=top).map(|_| Level::default()).collect();
    for holder in (0..top).rev().chain([top]).filter(|&holder| !members[holder].is_empty()) {
        let describe = |&member: &usize| {
            nodes.get(member).map_or(((0.0, 0.0), None), |node| (frames[member].size, node.last_place))
        };
        let ports = members[holder].partition_point(|&member| member > top);
        levels[holder] =
            Level::new(&members[holder].iter().map(describe).collect::<Vec<_>>(), ports, &mut links[holder]);
        if let Some(frame) = frames.get_mut(holder) {
            let (width, height) = levels[holder].size;
            frame.size = (frame.size.0.max(width + 2.0 * PADDING), height + LABEL_HEIGHT + 2.0 * PADDING);
        }
    }

    let mut origins = vec![(0.0, 0.0); top + 1];
    for (node, frame) in frames.iter_mut().enumerate() {
        let (origin, corner) = (origins[parents[node]], levels[parents[node]].corner(positions[node]));
        frame.corner = (origin.0 + corner.0, origin.1 + corner.1);
        origins[node] =
            (frame.corner.0 + (frame.size.0 - levels[node].size.0) / 2.0, frame.corner.1 + LABEL_HEIGHT + PADDING);
    }
    let points = |&(holder, from, to): &Hop| {
        let (level, origin) = (&levels[holder], origins[holder]);
        let port = (from > top).then(|| level.corner(positions[from]));
        port.into_iter()
            .chain(level.lane(positions[from], positions[to]))
            .map(move |(x, y)| (origin.0 + x, origin.1 + y))
    };
    let routes = edges.iter().zip(&hops).map(|(&(from, to), hops)| {
        let right = origins[parents[to]].0 + levels[parents[to]].size.0;
        route(frames[from], hops.iter().flat_map(points), frames[to], right)
    });
    let places = (0..top).map(|node| levels[parents[node]].place(positions[node])).collect();
    Picture { size: levels[top].size, routes: routes.collect(), places, frames }
}

/// From the bottom of one frame to the top of another; a back edge goes round all that ends at `right`.
fn route(from: Frame, lane: impl Iterator<Item = Point>, to: Frame, right: f32) -> Vec<Point> {
    let centre = |frame: Frame| frame.corner.0 + frame.size.0 / 2.0;
    let mut points = vec![(centre(from), from.corner.1 + from.size.1)];
    points.extend(lane);
    let last = points[points.len() - 1];
    if to.corner.1 < last.1 {
        let right = right + PADDING;
        points.extend([(right, last.1), (right, to.corner.1)]);
    }
    // Edges from different sides land apart.
    let reach = to.size.0 / 4.0;
    points.push((centre(to) + ((points[points.len() - 1].0 - centre(to)) / 4.0).clamp(-reach, reach), to.corner.1));
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_graph(count: usize) -> (Vec<Node>, Vec<(usize, usize)>) {
        let mut random = fastrand::Rng::with_seed(5);
        let parent = |node: usize| Some(node / 20 * 20).filter(|&first| first % 40 == 0 && first < node);
        let nodes = (0..count)
            .map(|node| Node { parent: parent(node), size: (random.u8(40..160).into(), 30.0), last_place: None })
            .collect();
        (nodes, (1..count).flat_map(|to| [to, to]).map(|to| (random.usize(to.saturating_sub(12)..to), to)).collect())
    }

    #[test]
    fn siblings_are_apart_children_inside_and_edges_go_down() {
        let (nodes, edges) = random_graph(200);
        let frames = lay_out(&nodes, &edges).frames;
        let end =
            |node: usize| (frames[node].corner.0 + frames[node].size.0, frames[node].corner.1 + frames[node].size.1);
        let precedes = |a: usize, b: usize| end(a).0 <= frames[b].corner.0 || end(a).1 <= frames[b].corner.1;
        for a in 0..nodes.len() {
            assert!((0..a).filter(|&b| nodes[a].parent == nodes[b].parent).all(|b| precedes(a, b) || precedes(b, a)));
            if let Some(parent) = nodes[a].parent {
                assert!(
                    frames[parent].corner.0 < frames[a].corner.0
                        && end(a).0 < end(parent).0
                        && end(a).1 < end(parent).1
                );
            }
        }
        assert!(
            edges
                .iter()
                .filter(|&&(from, to)| nodes[to].parent != Some(from))
                .all(|&(from, to)| end(from).1 < frames[to].corner.1)
        );
    }

    #[test]
    fn nodes_hold_still_when_one_goes() {
        let node = || Node { parent: None, size: (80.0, 30.0), last_place: None };
        let before = lay_out(&[node(), node(), node(), node()], &[(0, 1), (0, 2), (1, 3), (2, 3)]);
        let kept = [0, 2, 3];
        let after =
            lay_out(&kept.map(|index| Node { last_place: Some(before.places[index]), ..node() }), &[(0, 1), (1, 2)]);
        assert_eq!(after.frames, kept.map(|index| before.frames[index]));
    }
}
