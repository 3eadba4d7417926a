//! Which part of the graph is in sight.

use crate::workspace::protocol::{LABEL_HEIGHT, Rect};

const SCALES: (f32, f32) = (0.0001, 3.0);
/// Below this, labels cannot be read.
const READABLE_SCALE: f32 = 0.72;
/// For a graph that does not fit.
const READING_SCALE: f32 = 0.9;
/// Above the first node, there is room for the labels of the boxes around it.
const HEADROOM: f32 = 110.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    /// The point of the graph at the middle of the pane.
    pub centre: (f32, f32),
    pub scale: f32,
    /// The pane, in pixels.
    pub size: (f32, f32),
    /// Until the user moves it, it frames the graph anew for each size of the pane.
    pub is_moved: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: (0.0, 0.0), scale: 1.0, size: (400.0, 400.0), is_moved: false }
    }
}

impl Camera {
    pub fn sight(self) -> Rect {
        let (width, height) = (self.size.0 / self.scale, self.size.1 / self.scale);
        Rect { x: self.centre.0 - width / 2.0, y: self.centre.1 - height / 2.0, width, height }
    }

    /// The sight with a margin, on a coarse grid, so that a small move asks the engine nothing.
    pub fn wanted(self) -> Rect {
        let (sight, grid) = (self.sight(), (128.0 / self.scale).log2().ceil().exp2());
        let snap =
            |from: f32, length: f32| ((from / grid).floor() * grid - grid / 2.0, ((length / grid).ceil() + 2.0) * grid);
        let ((x, width), (y, height)) = (snap(sight.x, sight.width), snap(sight.y, sight.height));
        Rect { x, y, width, height }
    }

    pub fn panned(self, pixels: (f32, f32)) -> Self {
        self.at((self.centre.0 + pixels.0 / self.scale, self.centre.1 + pixels.1 / self.scale))
    }

    pub fn at(self, centre: (f32, f32)) -> Self {
        Self { centre, is_moved: true, ..self }
    }

    /// The point that is `offset` pixels from the middle stays where it is.
    pub fn zoomed(self, factor: f32, offset: (f32, f32)) -> Self {
        Self { scale: (self.scale * factor).clamp(SCALES.0, SCALES.1), ..self.panned(offset) }
            .panned((-offset.0, -offset.1))
    }

    pub fn fitted(self, bounds: Rect) -> Self {
        let scale = (self.size.0 / bounds.width).min(self.size.1 / bounds.height).clamp(SCALES.0, 1.1);
        Self { scale, ..self.at(bounds.centre()) }
    }

    /// All of the graph if it can then be read; else the focus, or the start.
    pub fn framed(self, bounds: Rect, start: Rect, focus: Option<Rect>) -> Self {
        let whole = self.fitted(bounds);
        if whole.scale >= READABLE_SCALE {
            return Self { is_moved: false, ..whole };
        }
        let near = Self { scale: READING_SCALE, is_moved: false, ..self };
        let y = bounds.y.max(start.y - HEADROOM) + near.sight().height / 2.0;
        let near = Self { centre: near.within((start.centre().0, y), bounds), ..near };
        focus.map_or(near, |focus| near.showing(focus, bounds))
    }

    /// The centre nearest to this one that wastes no room beyond the graph's border.
    fn within(self, centre: (f32, f32), bounds: Rect) -> (f32, f32) {
        let (sight, middle) = (self.sight(), bounds.centre());
        let along = |at: f32, middle: f32, spare: f32| at.min(middle + spare.max(0.0)).max(middle - spare.max(0.0));
        let x = along(centre.0, middle.0, (bounds.width - sight.width) / 2.0);
        (x, along(centre.1, middle.1, (bounds.height - sight.height) / 2.0))
    }

    /// Moves only along an axis on which the node's label is not all in sight.
    pub fn showing(self, node: Rect, bounds: Rect) -> Self {
        let sight = self.sight();
        let label = Rect { height: LABEL_HEIGHT, width: node.width.min(sight.width * 0.8), ..node };
        let holds = |from: f32, length: f32, at: f32, size: f32| from <= at && at + size <= from + length;
        let goal = self.within(label.centre(), bounds);
        let x = if holds(sight.x, sight.width, label.x, label.width) { self.centre.0 } else { goal.0 };
        let y = if holds(sight.y, sight.height, label.y, label.height) { self.centre.1 } else { goal.1 };
        Self { centre: (x, y), ..self }
    }

    /// Also comes near enough to read it.
    pub fn reading(self, node: Rect, bounds: Rect) -> Self {
        let near = Self { scale: READING_SCALE, ..self };
        let camera = if self.scale < READABLE_SCALE { near.at(near.within(node.centre(), bounds)) } else { self };
        camera.showing(node, bounds)
    }
}

pub fn view_box(Rect { x, y, width, height }: Rect) -> String {
    format!("{x} {y} {width} {height}")
}
