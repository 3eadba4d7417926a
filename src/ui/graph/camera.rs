//! Which part of the graph is in sight.

use crate::workspace::protocol::Rect;

const SCALES: (f32, f32) = (0.001, 3.0);
/// Below this, labels cannot be read.
const READABLE_SCALE: f32 = 0.62;

#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    /// The point of the graph at the middle of the pane.
    pub centre: (f32, f32),
    pub scale: f32,
    /// The pane, in pixels.
    pub size: (f32, f32),
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: (0.0, 0.0), scale: 1.0, size: (400.0, 400.0) }
    }
}

fn centre_of(rect: Rect) -> (f32, f32) {
    (rect.x + rect.width / 2.0, rect.y + rect.height / 2.0)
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
        Self { centre: (self.centre.0 + pixels.0 / self.scale, self.centre.1 + pixels.1 / self.scale), ..self }
    }

    /// The point that is `offset` pixels from the middle stays where it is.
    pub fn zoomed(self, factor: f32, offset: (f32, f32)) -> Self {
        Self { scale: (self.scale * factor).clamp(SCALES.0, SCALES.1), ..self.panned(offset) }
            .panned((-offset.0, -offset.1))
    }

    pub fn fitted(self, bounds: Rect) -> Self {
        let scale = (self.size.0 / bounds.width).min(self.size.1 / bounds.height).clamp(SCALES.0, 1.1);
        Self { centre: centre_of(bounds), scale, ..self }
    }

    /// All of the graph if it can then be read; else the focus, or the start.
    pub fn framed(self, bounds: Rect, focus: Option<Rect>) -> Self {
        let whole = self.fitted(bounds);
        if whole.scale >= READABLE_SCALE {
            return whole;
        }
        let near = Self { scale: 0.8, ..whole };
        let top = Self { centre: (near.centre.0, bounds.y + near.sight().height.min(bounds.height) / 2.0), ..near };
        focus.map_or(top, |focus| top.showing(focus))
    }

    /// Moves only if the rectangle's head is out of sight.
    pub fn showing(self, rect: Rect) -> Self {
        let (sight, head) =
            (self.sight(), centre_of(Rect { height: rect.height.min(40.0), width: rect.width.min(200.0), ..rect }));
        let is_in_sight =
            (sight.x..sight.x + sight.width).contains(&head.0) && (sight.y..sight.y + sight.height).contains(&head.1);
        if is_in_sight { self } else { Self { centre: head, ..self } }
    }
}

pub fn view_box(Rect { x, y, width, height }: Rect) -> String {
    format!("{x} {y} {width} {height}")
}
