//! Moving along the timeline and through the rows, while the selection and the scroll position hold.

use super::Session;
use super::protocol::{Direction, Fold, Landmark, Position, SliceView, Target, TimelineKind, Window};
use super::scene::{Element, Entity};

/// How many rows at the top of the window are tried as the one to hold still.
const ANCHOR_ROWS: u32 = 24;

impl Session {
    /// Things in sight, each with its distance from the top: the selection first, if it is one of them.
    fn anchors(&self, window: Window) -> Vec<(Target, u32)> {
        let selected = self.view.selection.zip(self.shown_selection.and_then(|shown| self.index_of(shown)));
        let selected =
            selected.filter(|(_, index)| window.contains(*index)).map(|(target, index)| (target, index - window.start));
        let on_top =
            (0..ANCHOR_ROWS).filter_map(|distance| match self.element_at(window.start.saturating_add(distance))? {
                (lens, Element::Op(op)) if !lens.is_old => Some((lens.target(Entity::Op(op)), distance)),
                _ => None,
            });
        // At the very top, what is added there should come into sight.
        if window.start == 0 && self.layout.len() <= window.count {
            Vec::new()
        } else {
            selected.into_iter().chain(on_top).collect()
        }
    }

    /// Shows another position, or the same one afresh.
    pub(super) fn go(&mut self, position: Position, window: Window) {
        let anchors = self.anchors(window);
        let drawn = if self.source.kind() == TimelineKind::Pipeline { Vec::new() } else { self.graph.targets() };
        let held =
            self.view.pins.iter().chain(anchors.iter().map(|(target, _)| target)).chain(&drawn).copied().map(Some);
        let mut carried: Vec<_> =
            [self.view.selection, self.view.slice.map(|slice| slice.root)].into_iter().chain(held).collect();
        let has_moved = position != self.view.position;
        self.show(position, &mut carried);
        let (pins, rest) = carried[2..].split_at(self.view.pins.len());
        let (anchored, redrawn) = rest.split_at(anchors.len());
        if !drawn.is_empty() {
            self.graph.rename(
                &drawn.into_iter().zip(redrawn).filter_map(|(old, &new)| Some((old, new?))).collect(),
                &self.scene.after.ir,
            );
        }
        self.view.selection = carried[0];
        self.view.slice = self.view.slice.zip(carried[1]).map(|(slice, root)| SliceView { root, ..slice });
        self.view.pins = pins.iter().flatten().copied().collect();
        if has_moved {
            // Between two texts, ids mean other things.
            let has_same_ids = self.source.kind() == TimelineKind::Pipeline;
            self.view.folds.retain(|fold| has_same_ids && !matches!(fold, Fold::Unchanged(_)));
            self.past.retain(|_| has_same_ids);
            self.future.retain(|_| has_same_ids);
        }
        self.refresh();
        let mut places = anchored.iter().zip(&anchors).filter_map(|(&target, &(_, distance))| {
            Some(self.index_of(self.source.follow(&self.scene, position, target?))?.saturating_sub(distance))
        });
        self.view.top = places.next().unwrap_or(self.view.top);
        if has_moved && self.view.position.rewrite.is_some() {
            self.show_rewrite(window.count);
        }
    }

    /// Scrolls to the op that the rewrite is about, or else to its first change.
    fn show_rewrite(&mut self, height: u32) {
        let subject =
            self.source.reason(self.view.position).and_then(|why| crate::rewrite::subject(&self.scene.old_lens(), why));
        let is_near_change = |&index: &u32| self.layout.changes(1).any(|(start, _)| start.abs_diff(index) < height / 2);
        let index = subject.and_then(|op| self.index_of(Entity::Op(op).target())).filter(is_near_change);
        if let Some(index) = index.or_else(|| Some(self.layout.changes(1).next()?.0)) {
            self.scroll_to(index, height);
        }
    }

    /// Changes the layout with the top row held still.
    pub(super) fn relayout(&mut self, window: Window) {
        let top = self
            .element_at(window.start)
            .and_then(|(lens, element)| Some((lens.side.rows.rows(element)?.start, lens.is_old)));
        self.lay_out();
        if let Some(index) = top.filter(|_| window.start > 0).and_then(|(row, is_old)| self.view_index(row, is_old)) {
            self.view.top = index;
        }
    }

    fn scroll_to(&mut self, index: u32, height: u32) {
        let in_sight = self.view.top + u32::from(self.view.top > 0)..(self.view.top + height).saturating_sub(2);
        if !in_sight.contains(&index) {
            self.view.top = index.saturating_sub(height / 3);
        }
    }

    /// Opens whatever hides this row of the new side, and scrolls to it.
    fn reveal_row(&mut self, row: u32, height: u32) {
        let side = &self.scene.after;
        let op = side.rows.at(row).and_then(|(element, _)| element.op(&side.ir));
        let around: Vec<Fold> =
            op.into_iter().flat_map(|op| side.ir.ancestors(op)).map(|op| Fold::Regions(op.number())).collect();
        let folds_before = self.view.folds.clone();
        self.view.folds.retain(|fold| !around.contains(fold));
        self.view.folds.extend(self.layout.gap_around(row).map(Fold::Unchanged));
        if self.view.folds != folds_before {
            self.relayout(Window { start: self.view.top, count: height });
        }
        self.scroll_to(self.layout.index_of(row, false), height);
    }

    fn reveal_place(&mut self, (row, is_old): (u32, bool), height: u32) {
        match self.view_index(row, is_old) {
            Some(index) if is_old => self.scroll_to(index, height),
            Some(_) => self.reveal_row(row, height),
            None => {}
        }
    }

    pub(super) fn reveal_selection(&mut self, height: u32) {
        let located = self.shown_selection.and_then(|target| self.scene.locate(target));
        if let Some(place) = located.and_then(|(lens, entity)| Some((lens.row_of(entity)?, lens.is_old))) {
            self.reveal_place(place, height);
        }
    }

    pub(super) fn jump(&mut self, landmark: Landmark, direction: Direction, window: Window) {
        // A jump puts its goal a third of the way down, so that is where the next one starts from.
        let from = self.last_jump.filter(|&index| window.contains(index));
        let next = |indices: Vec<u32>| next_of(&indices, from, window.start, direction);
        let index = match landmark {
            Landmark::Change => {
                let indices: Vec<u32> = self.layout.changes(1).map(|(index, _)| index).collect();
                let index = next(indices.clone()).map(|position| indices[position]);
                index.inspect(|&index| self.view.top = index.saturating_sub(window.count / 3))
            }
            Landmark::Mark => {
                let places = self
                    .highlights
                    .rows
                    .iter()
                    .filter_map(|&(row, is_old, _)| Some((self.view_index(row, is_old)?, row, is_old)));
                let mut places: Vec<_> = places.collect();
                places.sort_unstable();
                let place = next(places.iter().map(|place| place.0).collect())
                    .map(|position| (places[position].1, places[position].2));
                place
                    .inspect(|&place| self.reveal_place(place, window.count))
                    .and_then(|(row, is_old)| self.view_index(row, is_old))
            }
            Landmark::Match => {
                let count = self.search.rows.len();
                let top =
                    self.element_at(window.start).and_then(|(lens, element)| lens.side.row_of(element)).unwrap_or(0);
                self.search.current = match (self.search.current, direction) {
                    (Some(current), Direction::Forward) => Some((current + 1) % count),
                    (Some(current), Direction::Back) => Some((current + count - 1) % count),
                    (None, _) => next_of(&self.search.rows, None, top, direction),
                };
                let row = self.search.current.map(|current| self.search.rows[current]);
                row.inspect(|&row| self.reveal_row(row, window.count)).map(|row| self.layout.index_of(row, false))
            }
        };
        self.last_jump = index;
    }

    /// The next or previous whole pass that the filter lets through.
    pub(super) fn neighbouring_pass(&self, direction: Direction) -> Option<Position> {
        let Position { step, rewrite } = self.view.position;
        let step = match direction {
            Direction::Forward if rewrite.is_some() => step,
            Direction::Forward => self.listed_steps().find(|&listed| listed > step)?,
            Direction::Back => self.listed_steps().rfind(|&listed| listed < step)?,
        };
        Some(Position { step, rewrite: None })
    }

    /// The position with one rewrite more or fewer applied.
    pub(super) fn neighbouring_rewrite(&self, direction: Direction) -> Option<Position> {
        let (Position { step, rewrite }, count) = (self.view.position, |step| self.source.rewrite_count(step));
        let at = |step, number| Position { step, rewrite: Some(number) };
        let last_before =
            |step| (1..step).rfind(|&earlier| count(earlier) > 0).map(|earlier| (earlier, count(earlier)));
        let applied = rewrite.unwrap_or(count(step));
        match direction {
            Direction::Forward if applied < count(step) => Some(at(step, applied + 1)),
            Direction::Forward => {
                (step + 1..self.source.step_count()).find(|&later| count(later) > 0).map(|later| at(later, 1))
            }
            Direction::Back => {
                let (step, applied) = if applied > 0 { (step, applied) } else { last_before(step)? };
                let earlier = if applied > 1 { Some((step, applied - 1)) } else { last_before(step) };
                Some(earlier.map_or(Position::default(), |(step, number)| at(step, number)))
            }
        }
    }
}

/// The position in `sorted` of the neighbour of `from`, or else of the first at or beyond `top`; wrapping round.
fn next_of(sorted: &[u32], from: Option<u32>, top: u32, direction: Direction) -> Option<usize> {
    let position = match direction {
        Direction::Forward => sorted.partition_point(|&index| from.map_or(index < top, |from| index <= from)),
        Direction::Back => {
            (sorted.partition_point(|&index| index < from.unwrap_or(top)) + sorted.len()).checked_sub(1)?
        }
    };
    position.checked_rem(sorted.len())
}
