//! Lays out a graph of nested boxes, top to bottom.
//!
//! Layers follow the longest path in program order, and boxes are laid out from the inside. Nothing is searched for,
//! so it takes near-linear time; and a node that is told its last place stays there unless it is pushed.

mod level;

use level::Level;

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

/// Nodes come in program order. An edge to an earlier node is a back edge, and plays no part in the layers.
pub fn lay_out(nodes: &[Node], edges: &[(usize, usize)]) -> Picture {
    let top = nodes.len();
    let parent = |node: usize| nodes[node].parent.unwrap_or(top);
    let (mut children, mut depths) = (vec![Vec::new(); top + 1], vec![0; top + 1]);
    let mut positions = Vec::with_capacity(top);
    for node in 0..top {
        positions.push(children[parent(node)].len());
        children[parent(node)].push(node);
        depths[node] = depths[parent(node)] + 1;
    }
    // An edge is laid out in the innermost box that holds both of its ends.
    let lift = |&(mut from, mut to): &(usize, usize)| {
        while parent(from) != parent(to) {
            if depths[from] > depths[to] { from = parent(from) } else { to = parent(to) }
        }
        (from, to)
    };
    let lifted: Vec<(usize, usize)> = edges.iter().map(lift).collect();
    let mut links = vec![Vec::new(); top + 1];
    for &(from, to) in lifted.iter().filter(|(from, to)| from < to) {
        links[parent(from)].push((positions[from], positions[to]));
    }

    let mut frames: Vec<Frame> = nodes.iter().map(|node| Frame { size: node.size, ..Frame::default() }).collect();
    let mut levels: Vec<Level> = (0..=top).map(|_| Level::default()).collect();
    for container in (0..top).rev().chain([top]).filter(|&container| !children[container].is_empty()) {
        let members: Vec<_> = children[container].iter().map(|&node| (frames[node].size, nodes[node].last_place)).collect();
        levels[container] = Level::new(&members, &mut links[container]);
        if let Some(frame) = frames.get_mut(container) {
            let (width, height) = levels[container].size;
            frame.size = (frame.size.0.max(width + 2.0 * PADDING), height + LABEL_HEIGHT + 2.0 * PADDING);
        }
    }

    let mut origins = vec![(0.0, 0.0); top + 1];
    for node in 0..top {
        let (origin, corner) = (origins[parent(node)], levels[parent(node)].corner(positions[node]));
        let frame = &mut frames[node];
        frame.corner = (origin.0 + corner.0, origin.1 + corner.1);
        origins[node] = (frame.corner.0 + (frame.size.0 - levels[node].size.0) / 2.0, frame.corner.1 + LABEL_HEIGHT + PADDING);
    }
    let routes = edges.iter().zip(&lifted).map(|(&(from, to), &(outer_from, outer_to))| {
        let (level, origin) = (&levels[parent(outer_from)], origins[parent(outer_from)]);
        let lane = level.lane(positions[outer_from], positions[outer_to]).map(|(x, y)| (origin.0 + x, origin.1 + y));
        route(frames[from], lane, frames[to])
    });
    let places = (0..top).map(|node| levels[parent(node)].place(positions[node])).collect();
    Picture { size: levels[top].size, routes: routes.collect(), places, frames }
}

/// From the bottom of one frame to the top of another; a back edge goes round on the right.
fn route(from: Frame, lane: impl Iterator<Item = Point>, to: Frame) -> Vec<Point> {
    let centre = |frame: Frame| frame.corner.0 + frame.size.0 / 2.0;
    let mut points = vec![(centre(from), from.corner.1 + from.size.1)];
    points.extend(lane);
    let last = points[points.len() - 1];
    if to.corner.1 < last.1 {
        let right = (from.corner.0 + from.size.0).max(to.corner.0 + to.size.0) + 2.0 * PADDING;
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
        let nodes = (0..count).map(|node| Node { parent: parent(node), size: (random.u8(40..160).into(), 30.0), last_place: None }).collect();
        (nodes, (1..count).flat_map(|to| [to, to]).map(|to| (random.usize(to.saturating_sub(12)..to), to)).collect())
    }

    #[test]
    fn siblings_are_apart_children_inside_and_edges_go_down() {
        let (nodes, edges) = random_graph(200);
        let frames = lay_out(&nodes, &edges).frames;
        let end = |node: usize| (frames[node].corner.0 + frames[node].size.0, frames[node].corner.1 + frames[node].size.1);
        let precedes = |a: usize, b: usize| end(a).0 <= frames[b].corner.0 || end(a).1 <= frames[b].corner.1;
        for a in 0..nodes.len() {
            assert!((0..a).filter(|&b| nodes[a].parent == nodes[b].parent).all(|b| precedes(a, b) || precedes(b, a)));
            if let Some(parent) = nodes[a].parent {
                assert!(frames[parent].corner.0 < frames[a].corner.0 && end(a).0 < end(parent).0 && end(a).1 < end(parent).1);
            }
        }
        assert!(edges.iter().filter(|&&(from, to)| nodes[to].parent != Some(from)).all(|&(from, to)| end(from).1 < frames[to].corner.1));
    }

    #[test]
    fn nodes_hold_still_when_one_goes() {
        let node = || Node { parent: None, size: (80.0, 30.0), last_place: None };
        let before = lay_out(&[node(), node(), node(), node()], &[(0, 1), (0, 2), (1, 3), (2, 3)]);
        let kept = [0, 2, 3];
        let after = lay_out(&kept.map(|index| Node { last_place: Some(before.places[index]), ..node() }), &[(0, 1), (1, 2)]);
        assert_eq!(after.frames, kept.map(|index| before.frames[index]));
    }
}
