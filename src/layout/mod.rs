//! Lays out a graph of nested boxes, top to bottom, so that no edge runs under a node.
//!
//! Each box is a graph of its own, laid out before the box around it. An edge enters a box by a port at the top and
//! leaves by one at the bottom, so it falls into one hop for each box on its way. Within a box, `layers` gives each
//! member a layer, `level` gives each long hop a lane, and `columns` stands members and lanes in straight columns. Edges
//! run straight down within a layer, and bend only in the empty gaps between layers.
//!
//! Nothing is searched for, so it takes near-linear time; and a node that is told its last place stays there unless it
//! is pushed. All coordinates are whole numbers.

mod columns;
mod layers;
mod level;
#[cfg(test)]
mod tests;

pub use layers::{Course, Layering, Node};

use columns::Slot;
use layers::Hop;
use level::{Level, Passage};

const PADDING: f32 = 10.0;
/// Between an edge and the text beside it.
pub const CLEARANCE: f32 = 6.0;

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
    axis: f32,
}

/// The room that a node's texts take.
#[derive(Clone, Copy, Default)]
pub struct Size {
    /// At the top left. A box grows below this to hold its contents, and edges come in to the right of it.
    pub head: Point,
    /// The width of what stands at the top right, beyond those edges.
    pub aside: f32,
    /// Below the node, to the right of the edges that leave it.
    pub caption: Point,
}

#[derive(Default)]
pub struct Picture {
    pub bounds: Frame,
    pub frames: Vec<Frame>,
    /// For each node, the x at which its edges leave. The longest path runs down x = 0.
    pub axes: Vec<f32>,
    pub places: Vec<Place>,
    /// For each edge, the points that it passes through; none for a far one. Two in a row at one height are a U-turn.
    pub routes: Vec<Vec<Point>>,
}

/// A node's outline, measured from its axis.
#[derive(Clone, Copy, Default)]
struct Outline {
    left: f32,
    right: f32,
    height: f32,
    /// The middle of where its own edges end, and how far from there they may.
    landing: f32,
    reach: f32,
}

impl Outline {
    fn new(Size { head: (width, height), aside, .. }: Size, contents: Option<&Level>) -> Self {
        let half = ((width + aside) / 2.0).ceil();
        let plain = Self { left: -half, right: half, height, landing: 0.0, reach: half * 0.9 };
        let Some(level) = contents else { return plain };
        let (left, right, height) = (level.left - PADDING, level.right + PADDING, height + level.height);
        let Some((first, last)) = level.entry_span() else {
            return Self { left: left.min(-half), right: right.max(half), height, ..plain };
        };
        let left = left.min(first - width.ceil());
        let right = right.max(last + CLEARANCE + aside.ceil());
        Self { left, right, height, landing: left + (width / 2.0).round(), reach: width * 0.45 }
    }
}

/// The boxes as far as they are laid out. The last level is the top one.
struct Nest<'a> {
    layering: &'a Layering,
    outlines: Vec<Outline>,
    levels: Vec<Option<Level>>,
}

impl Nest<'_> {
    fn level(&self, holder: usize) -> &Level {
        self.levels[holder].as_ref().expect("a box is laid out before the one around it")
    }

    fn passage(&self, (source, goal): (usize, usize), hop: Hop) -> Passage {
        let position = |node: usize| self.layering.positions[node];
        let leaving = |node| if node == source { 0.0 } else { self.level(node).exit(source) };
        let arriving = |node: usize| {
            if node == goal { self.outlines[node].landing } else { self.level(node).entry(source) }
        };
        Passage {
            source,
            from: hop.from.map(|node| (position(node), leaving(node))),
            to: hop.to.map(|node| (position(node), arriving(node))),
        }
    }

    fn lay_out(&mut self, holder: usize, sizes: &[Size], hops: &[((usize, usize), Hop)]) {
        let layering = self.layering;
        let mut slots = Vec::new();
        for &node in &layering.members[holder] {
            let outline = Outline::new(sizes[node], self.levels[node].as_ref());
            let (caption, layer) = (sizes[node].caption, layering.layers[node]);
            self.outlines[node] = outline;
            slots.push(Slot {
                layers: layer..layer + 1,
                left: outline.left,
                right: outline.right.max(CLEARANCE + caption.0.ceil()),
                height: outline.height + caption.1,
                is_node: true,
                held: layering.last_places[node].map(|place| place.axis),
                axis: 0.0,
            });
        }
        let passages: Vec<Passage> = hops.iter().map(|&(edge, hop)| self.passage(edge, hop)).collect();
        self.levels[holder] = Some(Level::new(slots, layering.last_layers[holder], &passages));
    }

    /// `origins` has the point of each box from which its level is measured.
    fn route(&self, edge: (usize, usize), bottom: Point, origins: &[Point]) -> Vec<Point> {
        let mut points = vec![bottom];
        for hop in self.layering.hops(edge) {
            let (origin, route) = (origins[hop.holder], self.level(hop.holder).route(self.passage(edge, hop)));
            points.extend(route.map(|(x, y)| (origin.0 + x, origin.1 + y)));
        }
        points
    }

    /// Edges that come to a node from different places end apart, in the order in which they come.
    fn spread_landings(&self, routes: &mut [Vec<Point>]) {
        let aside = |route: &[Point]| route.last_chunk().map_or(0.0, |[from, landing]: &[Point; 2]| from.0 - landing.0);
        let mut sides = vec![[Vec::new(), Vec::new()]; self.outlines.len()];
        let goals = || self.layering.edges.iter().map(|edge| edge.1);
        for (goal, aside) in goals().zip(routes.iter().map(|route| aside(route))).filter(|(_, aside)| *aside != 0.0) {
            sides[goal][usize::from(aside > 0.0)].push(aside.abs());
        }
        for distances in sides.iter_mut().flatten() {
            distances.sort_by(f32::total_cmp);
            distances.dedup();
        }
        for (goal, route) in goals().zip(routes) {
            let aside = aside(route);
            let distances = &sides[goal][usize::from(aside > 0.0)];
            let share = distances.partition_point(|&other| other <= aside.abs()) as f32 / (distances.len() + 1) as f32;
            if let Some(landing) = route.last_mut() {
                landing.0 += (self.outlines[goal].reach * share).round().min(aside.abs()).copysign(aside);
            }
            route.dedup();
        }
    }
}

impl Layering {
    pub fn lay_out(&self, sizes: &[Size]) -> Picture {
        let top = sizes.len();
        let mut hops = vec![Vec::new(); top + 1];
        for (&edge, _) in self.edges.iter().zip(&self.courses).filter(|(_, course)| **course != Course::Far) {
            self.hops(edge).into_iter().for_each(|hop| hops[hop.holder].push((edge, hop)));
        }
        let levels = (0..=top).map(|_| None).collect();
        let mut nest = Nest { layering: self, outlines: vec![Outline::default(); top], levels };
        for holder in (0..top).rev().filter(|&node| !self.members[node].is_empty()).chain([top]) {
            nest.lay_out(holder, sizes, &hops[holder]);
        }

        let Level { left, right, height, .. } = *nest.level(top);
        let bounds = Frame { corner: (left, 0.0), size: (right - left, height) };
        let (mut picture, mut origins) = (Picture { bounds, ..Picture::default() }, vec![(0.0, 0.0); top + 1]);
        for (node, outline) in nest.outlines.iter().enumerate() {
            let (origin, level) = (origins[self.parents[node]], nest.level(self.parents[node]));
            let (axis, y) = level.top_of(self.positions[node]);
            picture.places.push(Place { layer: self.layers[node], axis });
            let (axis, y) = (origin.0 + axis, origin.1 + y);
            let size = (outline.right - outline.left, outline.height);
            picture.frames.push(Frame { corner: (axis + outline.left, y), size });
            picture.axes.push(axis);
            origins[node] = (axis, y + sizes[node].head.1);
        }
        for (&edge, &course) in self.edges.iter().zip(&self.courses) {
            let Frame { corner, size } = picture.frames[edge.0];
            let bottom = (picture.axes[edge.0], corner.1 + size.1);
            picture.routes.push(if course == Course::Far { Vec::new() } else { nest.route(edge, bottom, &origins) });
        }
        nest.spread_landings(&mut picture.routes);
        picture
    }
}
