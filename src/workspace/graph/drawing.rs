//! A sketch, laid out and turned into path data.

use super::sketch::Sketch;
use crate::layout::{LABEL_HEIGHT, Node, Place, Point, lay_out};
use crate::workspace::protocol::{GraphNode, Rect, Shape, Target};
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// The advance of the monospaced label and detail, at the sizes that the page and the export set.
const LABEL_ADVANCE: f32 = 7.3;
const DETAIL_ADVANCE: f32 = 6.1;
const MARGIN: f32 = 32.0;

#[derive(Default)]
pub struct Drawing {
    pub sketch: Sketch,
    pub bounds: Rect,
    /// For each edge.
    pub routes: Vec<(String, Rect)>,
    pub overview: String,
    /// Each node's place, and the parent that it is in.
    places: FxHashMap<Target, (Option<Target>, Place)>,
}

fn size_of(node: &GraphNode) -> Point {
    let (label, detail) =
        (node.label.chars().count() as f32 * LABEL_ADVANCE, node.detail.chars().count() as f32 * DETAIL_ADVANCE);
    let toggle = if node.fold.is_some() { 22.0 } else { 0.0 };
    let (text, height) = match node.shape {
        Shape::Box => (label + detail + 10.0, LABEL_HEIGHT + 8.0),
        Shape::Argument => (label, 24.0),
        Shape::Plain => (label.max(detail), if node.detail.is_empty() { 26.0 } else { 40.0 }),
    };
    (((text + toggle) / 2.0).ceil() * 2.0 + 22.0, height)
}

impl Drawing {
    /// Nodes that `earlier` drew in the same box keep their places.
    pub fn new(mut sketch: Sketch, earlier: Option<&Self>) -> Self {
        let parents: Vec<Option<Target>> =
            sketch.nodes.iter().map(|(_, parent)| parent.map(|index| sketch.nodes[index].0.target)).collect();
        let nodes = sketch.nodes.iter().zip(&parents).map(|((node, parent), holder)| {
            let last = earlier
                .and_then(|earlier| earlier.places.get(&node.target))
                .filter(|(old_holder, _)| old_holder == holder);
            Node { parent: *parent, size: size_of(node), last_place: last.map(|&(_, place)| place) }
        });
        let edges: Vec<_> = sketch.edges.iter().map(|edge| (edge.from, edge.to)).collect();
        let picture = lay_out(&nodes.collect::<Vec<_>>(), &edges);
        let mut overview = String::new();
        for ((node, _), frame) in sketch.nodes.iter_mut().zip(&picture.frames) {
            let ((x, y), (width, height)) = (frame.corner, frame.size);
            node.frame = Rect { x, y, width, height };
            let shown = if node.shape == Shape::Box { LABEL_HEIGHT } else { height };
            let _ = write!(overview, "M{x:.0} {y:.0}h{width:.0}v{shown:.0}h-{width:.0}z");
        }
        Self {
            places: sketch
                .nodes
                .iter()
                .map(|(node, _)| node.target)
                .zip(parents.into_iter().zip(picture.places))
                .collect(),
            bounds: Rect {
                x: -MARGIN,
                y: -MARGIN,
                width: picture.size.0 + 2.0 * MARGIN,
                height: picture.size.1 + 2.0 * MARGIN,
            },
            routes: picture.routes.iter().map(|points| (curve(points), extent(points))).collect(),
            overview,
            sketch,
        }
    }

    /// Lets places survive a step between two texts, where the same op has another id.
    pub fn rename(&mut self, new_target: impl Fn(Target) -> Option<Target>) {
        let renamed = self
            .places
            .drain()
            .filter_map(|(target, (parent, place))| Some((new_target(target)?, (parent.and_then(&new_target), place))));
        self.places = renamed.collect();
    }
}

/// A smooth path that leaves and meets each point vertically.
fn curve(points: &[Point]) -> String {
    let mut path = format!("M{:.0} {:.0}", points[0].0, points[0].1);
    let mut has_risen = false;
    for (&(x, y), &(next_x, next_y)) in points.iter().zip(&points[1..]) {
        let _ = if next_x == x {
            has_risen |= next_y < y;
            write!(path, "V{next_y:.0}")
        } else {
            // A back edge turns round below its source and above its goal.
            let turn = if has_risen { y - 22.0 } else { y + 22.0 };
            let bend = if next_y == y { turn } else { (y + next_y) / 2.0 };
            write!(path, "C{x:.0} {bend:.0} {next_x:.0} {bend:.0} {next_x:.0} {next_y:.0}")
        };
    }
    path
}

fn extent(points: &[Point]) -> Rect {
    let corner = |pick: fn(f32, f32) -> f32| {
        points.iter().fold(points[0], |corner, point| (pick(corner.0, point.0), pick(corner.1, point.1)))
    };
    let ((x, y), (right, bottom)) = (corner(f32::min), corner(f32::max));
    Rect { x, y, width: right - x, height: bottom - y }
}
