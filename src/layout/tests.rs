use super::*;

struct Case {
    nodes: Vec<Node>,
    sizes: Vec<Size>,
    edges: Vec<(usize, usize)>,
}

const SIZE: Size = Size { head: (80.0, 26.0), aside: 0.0, caption: (50.0, 14.0) };

impl Case {
    fn flat(count: usize, edges: &[(usize, usize)]) -> Self {
        let nodes = (0..count).map(|_| Node { parent: None, last_place: None }).collect();
        Self { nodes, sizes: vec![SIZE; count], edges: edges.to_vec() }
    }

    /// Boxes in boxes, and edges between any two nodes: mostly short and forward, some far, some back.
    fn random(random: &mut fastrand::Rng) -> Self {
        let (mut case, mut open) = (Self::flat(random.usize(1..90), &[]), Vec::new());
        for (index, (node, size)) in case.nodes.iter_mut().zip(&mut case.sizes).enumerate() {
            node.parent = open.last().copied();
            let mut length = |range| f32::from(random.u8(range));
            let caption = (length(0..120), 14.0);
            *size = Size { head: (length(30..200), length(20..70)), aside: length(0..50), caption };
            match random.u8(0..12) {
                0 => open.push(index),
                1 | 2 => drop(open.pop()),
                _ => {}
            }
        }
        let count = case.nodes.len();
        for to in (1..count).chain(1..count) {
            let from = if random.u8(0..12) == 0 { 0..count } else { to.saturating_sub(5)..to };
            case.edges.push((random.usize(from), to));
        }
        case
    }

    fn picture(&self) -> Picture {
        Layering::new(&self.nodes, self.edges.clone()).lay_out(&self.sizes)
    }

    fn is_within(&self, node: usize, outer: usize) -> bool {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent).any(|node| node == outer)
    }

    fn check(&self, picture: &Picture) {
        let frames = &picture.frames;
        for (a, &frame) in frames.iter().enumerate() {
            let outer = self.nodes[a].parent.map_or(picture.bounds, |parent| frames[parent]);
            assert!(outer.corner.0 <= frame.corner.0 && end(frame).0 <= end(outer).0);
            assert!(outer.corner.1 < frame.corner.1 && end(frame).1 < end(outer).1);
            assert!((0..a).all(|b| self.is_within(a, b) || !overlap(frame, frames[b])), "{a} overlaps");
        }
        for (&(from, to), route) in self.edges.iter().zip(&picture.routes).filter(|(_, route)| !route.is_empty()) {
            let last = route[route.len() - 1];
            assert_eq!(route[0], (picture.axes[from], end(frames[from]).1));
            assert!(last.1 == frames[to].corner.1 && (frames[to].corner.0..end(frames[to]).0).contains(&last.0));
            for (a, b) in route.iter().zip(&route[1..]) {
                let swept =
                    Frame { corner: (a.0.min(b.0), a.1.min(b.1)), size: ((a.0 - b.0).abs(), (a.1 - b.1).abs()) };
                for (node, &frame) in frames.iter().enumerate() {
                    let Size { head, caption, .. } = self.sizes[node];
                    let is_entered = [from, to].iter().any(|&inner| inner != node && self.is_within(inner, node));
                    let solid = if is_entered { Frame { size: head, ..frame } } else { frame };
                    let caption = Frame { corner: (picture.axes[node] + CLEARANCE, end(frame).1), size: caption };
                    assert!(!overlap(swept, solid), "{from} → {to} runs under {node}");
                    assert!(is_entered || !overlap(swept, caption), "{from} → {to} runs through {node}'s caption");
                }
            }
        }
    }
}

fn end(frame: Frame) -> Point {
    (frame.corner.0 + frame.size.0, frame.corner.1 + frame.size.1)
}

fn overlap(a: Frame, b: Frame) -> bool {
    a.corner.0 < end(b).0 && b.corner.0 < end(a).0 && a.corner.1 < end(b).1 && b.corner.1 < end(a).1
}

#[test]
fn nothing_overlaps_and_no_edge_runs_under_a_node_even_after_a_change() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut case = Case::random(&mut random);
        let first = case.picture();
        case.check(&first);
        for (node, &place) in case.nodes.iter_mut().zip(&first.places) {
            node.last_place = (random.u8(0..5) > 0).then_some(place);
        }
        case.edges.iter_mut().step_by(7).for_each(|edge| edge.0 = random.usize(..case.nodes.len()));
        case.check(&case.picture());
    }
}

#[test]
fn a_trunk_with_skips_is_one_straight_line() {
    let trunk = (0..400).map(|node| (node, node + 1));
    let edges: Vec<_> = trunk.chain((0..400).step_by(8).map(|node| (node, node + 8))).collect();
    let picture = Case::flat(401, &edges).picture();
    assert!(picture.axes.iter().all(|&axis| axis == 0.0));
    assert!(picture.bounds.size.0 < 120.0);
}

#[test]
fn a_source_stands_beside_its_first_user() {
    let picture = Case::flat(6, &[(1, 2), (2, 3), (3, 4), (4, 5), (0, 5)]).picture();
    assert_eq!(picture.frames[0].corner.1, picture.frames[4].corner.1);
}

#[test]
fn only_the_edge_that_closes_a_cycle_goes_back_and_a_long_one_is_far() {
    let case = Case::flat(4, &[(0, 1), (1, 2), (2, 1), (3, 0), (2, 2)]);
    let courses = Layering::new(&case.nodes, case.edges).courses;
    assert_eq!(courses, [Course::Down, Course::Down, Course::Back, Course::Down, Course::Back]);
    let edges: Vec<_> = [(0, 99)].into_iter().chain((0..99).map(|node| (node, node + 1))).collect();
    assert_eq!(Layering::new(&Case::flat(100, &[]).nodes, edges).courses[..2], [Course::Far, Course::Down]);
}

#[test]
fn nodes_hold_still_when_one_goes() {
    let before = Case::flat(4, &[(0, 1), (0, 2), (1, 3), (2, 3)]).picture();
    let (kept, mut after) = ([0, 2, 3], Case::flat(3, &[(0, 1), (1, 2)]));
    after.nodes.iter_mut().zip(kept).for_each(|(node, index)| node.last_place = Some(before.places[index]));
    assert_eq!(after.picture().frames, kept.map(|index| before.frames[index]));
}

#[test]
fn edges_from_different_nodes_end_apart() {
    let picture = Case::flat(6, &[(0, 5), (1, 5), (2, 5), (3, 5), (4, 5)]).picture();
    let mut ends: Vec<(f32, f32)> = picture.routes.iter().map(|route| (route[0].0, route[route.len() - 1].0)).collect();
    ends.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert!(ends.is_sorted_by(|a, b| a.1 + 6.0 < b.1), "{ends:?}");
}
