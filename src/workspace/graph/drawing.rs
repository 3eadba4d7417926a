//! A sketch, laid out and turned into path data.

use super::sketch::{Node, Row, Sketch, clipped};
use crate::layout::{self, CLEARANCE, Course, Layering, Place, Point, Size};
use crate::workspace::protocol::{EdgeStyle, GraphNode, GraphRow, LABEL_HEIGHT, ROW_HEIGHT, Rect, Shape, Target};
use rustc_hash::FxHashMap;
use std::fmt::Write;
use std::rc::Rc;

/// The advance of the monospaced label and of all smaller text, at the sizes that the page and the export set.
const LABEL_ADVANCE: f32 = 7.3;
const DETAIL_ADVANCE: f32 = 6.4;
const CAPTION_HEIGHT: f32 = 12.0;
const MARGIN: f32 = 14.0;
const MAX_ROWS: usize = 5;
const MAX_CAPTION_SHAPES: usize = 2;
/// If more nodes than this have come or gone, and they are the greater part, the old picture is only in the way.
const FEW_NODES: usize = 20;

/// What a node is known by from one drawing to the next.
type Name = (Option<Target>, Rc<str>);

#[derive(Default)]
pub struct Drawing {
    pub sketch: Sketch,
    pub bounds: Rect,
    pub start: Rect,
    /// For each edge, its path data and the room that this takes.
    pub routes: Vec<(String, Rect)>,
    pub overview: String,
    /// Each node's place, and the parent that it is in.
    places: FxHashMap<Name, (Option<Name>, Place)>,
    /// How far it is moved from where the layout put it.
    shift: Point,
}

fn name_of(node: &Node) -> Name {
    (node.drawn.target, node.key.clone())
}

fn size_of(Node { drawn, rows, .. }: &Node) -> Size {
    let width = |text: &str, advance: f32| (text.chars().count() as f32 * advance).ceil();
    let label = drawn.label_inset() + width(&drawn.label, LABEL_ADVANCE) + 10.0;
    let aside = if drawn.detail.is_empty() { 0.0 } else { width(&drawn.detail, DETAIL_ADVANCE) + 10.0 };
    let row = |row: &Row| width(&row.drawn.label, DETAIL_ADVANCE) + width(&row.drawn.detail, DETAIL_ADVANCE) + 30.0;
    let rows_width = rows.iter().map(row).fold(0.0, f32::max);
    let head_width = label.max(if drawn.shape == Shape::Box { rows_width } else { rows_width - aside });
    let height = LABEL_HEIGHT + if rows.is_empty() { 0.0 } else { rows.len() as f32 * ROW_HEIGHT + 2.0 };
    let caption_height = if drawn.caption.is_empty() { 0.0 } else { CAPTION_HEIGHT };
    Size { head: (head_width, height), aside, caption: (width(&drawn.caption, DETAIL_ADVANCE), caption_height) }
}

/// Writes each edge's shape at its start. The goal of one that goes back or far names its source in a row.
fn word_edges(sketch: &mut Sketch, courses: &[Course]) {
    let mut outputs = vec![(Vec::new(), 0); sketch.nodes.len()];
    for (edge, &course) in sketch.edges.iter_mut().zip(courses).filter(|(edge, _)| edge.style != EdgeStyle::Dominance) {
        let (shapes, far_count) = &mut outputs[edge.from];
        if !edge.shape.is_empty() && shapes.len() <= MAX_CAPTION_SHAPES && !shapes.contains(&edge.shape) {
            shapes.push(edge.shape.clone());
        }
        let label = match course {
            Course::Down => continue,
            Course::Back => format!("↺ from {}", edge.name),
            Course::Far => format!("from {}", edge.name),
        };
        *far_count += usize::from(course == Course::Far);
        if edge.style == EdgeStyle::Flow {
            edge.style = if course == Course::Far { EdgeStyle::Far } else { EdgeStyle::Back };
        }
        let (target, label, detail) = (Some(edge.source), clipped(&label), clipped(&edge.shape));
        let drawn = GraphRow { target, label, detail, is_edge: true, ..GraphRow::default() };
        sketch.nodes[edge.to].rows.push(Row { drawn, members: Vec::new() });
    }
    for (node, (mut shapes, far_count)) in sketch.nodes.iter_mut().zip(outputs) {
        if let Some(extra) = shapes.get_mut(MAX_CAPTION_SHAPES) {
            "…".clone_into(extra);
        }
        let far = if far_count > 0 { format!(" +{far_count} far") } else { String::new() };
        node.drawn.caption = (clipped(&shapes.join(", ")) + &far).trim_start().to_owned();
        node.rows.sort_by_key(|row| !row.drawn.is_edge);
        if node.rows.len() > MAX_ROWS {
            let rest = node.rows.split_off(MAX_ROWS - 1);
            let drawn = GraphRow { label: format!("{} more", rest.len()), ..GraphRow::default() };
            node.rows.push(Row { drawn, members: rest.into_iter().flat_map(|row| row.members).collect() });
        }
    }
}

impl Drawing {
    /// Nodes that `earlier` drew in the same box keep their places. If one has been folded or unfolded, that one does.
    pub fn new(mut sketch: Sketch, earlier: Option<&Self>) -> Self {
        let toggled = earlier.and_then(|earlier| earlier.toggled(&sketch));
        let held = earlier.filter(|_| toggled.is_none()).and_then(|earlier| earlier.held_places(&sketch));
        let node = |(index, node): (usize, &Node)| layout::Node {
            parent: node.parent,
            last_place: held.as_ref().and_then(|held| held[index]),
        };
        let nodes: Vec<_> = sketch.nodes.iter().enumerate().map(node).collect();
        let layering = Layering::new(&nodes, sketch.edges.iter().map(|edge| (edge.from, edge.to)).collect());
        word_edges(&mut sketch, &layering.courses);
        let sizes: Vec<Size> = sketch.nodes.iter().map(size_of).collect();
        let picture = layering.lay_out(&sizes);

        let shift = match toggled {
            Some((index, (axis, top))) => (axis - picture.axes[index], top - picture.frames[index].corner.1),
            None => earlier.map_or((0.0, 0.0), |earlier| earlier.shift),
        };
        let rect = |layout::Frame { corner, size: (width, height) }| Rect {
            x: corner.0 + shift.0,
            y: corner.1 + shift.1,
            width,
            height,
        };
        let mut overview = String::new();
        for (index, (Node { drawn, .. }, &frame)) in sketch.nodes.iter_mut().zip(&picture.frames).enumerate() {
            (drawn.frame, drawn.caption_x) = (rect(frame), picture.axes[index] - frame.corner.0 + CLEARANCE);
            let Rect { x, y, width, height } = drawn.frame;
            drawn.row_width = if drawn.shape == Shape::Box { sizes[index].head.0 } else { width };
            if drawn.shape != Shape::Box {
                let _ = write!(overview, "M{x} {y}h{width}v{height}h-{width}z");
            }
        }
        let routes = sketch.edges.iter().zip(&picture.routes).map(|(edge, route)| {
            let source = &sketch.nodes[edge.from].drawn;
            let (x, y) = (axis_of(source), source.frame.y + source.frame.height);
            let points: Vec<Point> = match (&route[..], edge.style) {
                ([], EdgeStyle::Dominance) => return (String::new(), source.frame),
                ([], _) => vec![(x, y), (x, y + CAPTION_HEIGHT)],
                _ => route.iter().map(|point| (point.0 + shift.0, point.1 + shift.1)).collect(),
            };
            (curve(&points), extent(&points))
        });
        let leaves = (0..nodes.len()).filter(|&index| sketch.nodes[index].drawn.shape != Shape::Box);
        let start = leaves.min_by_key(|&index| (picture.axes[index] != 0.0, picture.frames[index].corner.1 as i32));
        let parent_of = |node: &Node| node.parent.map(|parent| name_of(&sketch.nodes[parent]));
        let places = sketch.nodes.iter().zip(&picture.places).map(|(node, &at)| (name_of(node), (parent_of(node), at)));
        let Rect { x, y, width, height } = rect(picture.bounds);
        Self {
            bounds: Rect { x: x - MARGIN, y, width: width + 2.0 * MARGIN, height: height + MARGIN },
            start: start.map(|index| sketch.nodes[index].drawn.frame).unwrap_or_default(),
            routes: routes.collect(),
            places: places.collect(),
            overview,
            shift,
            sketch,
        }
    }

    /// The first node of the sketch that has been folded or unfolded since, and where its axis met its top.
    fn toggled(&self, sketch: &Sketch) -> Option<(usize, Point)> {
        let foldable = self.sketch.nodes.iter().filter(|node| node.drawn.toggle.is_some());
        let foldable: FxHashMap<Name, _> = foldable.map(|node| (name_of(node), &node.drawn)).collect();
        sketch.nodes.iter().enumerate().filter(|(_, node)| node.drawn.toggle.is_some()).find_map(|(index, node)| {
            let old = foldable.get(&name_of(node)).filter(|old| old.shape != node.drawn.shape)?;
            Some((index, (axis_of(old), old.frame.y)))
        })
    }

    fn held_places(&self, sketch: &Sketch) -> Option<Vec<Option<Place>>> {
        let held = |node: &Node| {
            let (parent, place) = self.places.get(&name_of(node))?;
            (*parent == node.parent.map(|parent| name_of(&sketch.nodes[parent]))).then_some(*place)
        };
        let places: Vec<Option<Place>> = sketch.nodes.iter().map(held).collect();
        let kept = places.iter().flatten().count();
        (self.sketch.nodes.len().max(places.len()) - kept <= kept.max(FEW_NODES)).then_some(places)
    }

    /// Lets places survive a step between two texts, where the same op has another id.
    pub fn rename(&mut self, new_target: impl Fn(Target) -> Option<Target>) {
        let renamed = |(target, key): Name| match target {
            Some(target) => Some((Some(new_target(target)?), key)),
            None => Some((None, key)),
        };
        let places = self.places.drain();
        let places = places.filter_map(|(name, (parent, at))| Some((renamed(name)?, (parent.and_then(renamed), at))));
        self.places = places.collect();
        self.sketch.nodes.iter_mut().for_each(|node| node.drawn.target = node.drawn.target.and_then(&new_target));
        self.sketch.callees = self.sketch.callees.iter().copied().filter_map(&new_target).collect();
    }
}

fn axis_of(node: &GraphNode) -> f32 {
    node.frame.x + node.caption_x - CLEARANCE
}

/// A smooth path that leaves and meets each point vertically.
fn curve(points: &[Point]) -> String {
    const TURN: f32 = 17.0;
    /// A bend ends this far above its point, so that an arrowhead sits on a straight piece.
    const STRAIGHT: f32 = 4.0;
    let mut path = format!("M{} {}", points[0].0, points[0].1);
    let mut has_risen = false;
    for (&(x, y), &(next_x, next_y)) in points.iter().zip(&points[1..]) {
        let _ = if next_x == x {
            has_risen |= next_y < y;
            write!(path, "V{next_y}")
        } else if next_y == y {
            // A back edge turns round below its source and above its goal.
            let turn = if has_risen { y - TURN } else { y + TURN };
            write!(path, "C{x} {turn} {next_x} {turn} {next_x} {y}")
        } else {
            let end = next_y - STRAIGHT;
            let (first, second) = ((y * 0.3 + end * 0.7).round(), (y * 0.7 + end * 0.3).round());
            write!(path, "C{x} {first} {next_x} {second} {next_x} {end}V{next_y}")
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
