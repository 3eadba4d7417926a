//! Moving along the timeline and through the rows, while the selection and the scroll position hold.

use super::Session;
use super::frame::Frame;
use super::protocol::{Direction, Fold, Landmark, Position, Target};
use super::scene::{Element, Entity};

/// How many rows at the top of the window are tried as the one to hold still.
const ANCHOR_ROWS: u32 = 24;

impl Frame<'_> {
    /// Things in sight, each with its distance from the top: the selection first, if it is one of them.
    fn anchors(&self) -> Vec<(Target, u32)> {
        let window = self.viewport.window();
        // At the very top, what is added there should come into sight.
        if window.start == 0 && self.layout.len() <= window.count {
            return Vec::new();
        }
        let selected = self.selection.current.zip(self.marks.selection.and_then(|shown| self.index_of(shown)));
        let selected =
            selected.filter(|(_, index)| window.contains(*index)).map(|(target, index)| (target, index - window.start));
        let on_top =
            (0..ANCHOR_ROWS).filter_map(|distance| match self.element_at(window.start.saturating_add(distance))? {
                (lens, Element::Op(op)) if !lens.is_old => Some((lens.target(Entity::Op(op)), distance)),
                _ => None,
            });
        selected.into_iter().chain(on_top).collect()
    }

    /// The row of the op that the rewrite is about, or else of its first change.
    fn rewrite_row(&self) -> Option<u32> {
        let why = self.timeline.source.reason(self.timeline.position());
        let subject = why.and_then(|why| crate::rewrite::subject(&self.scene.old_lens(), why));
        let reach = self.viewport.height / 2;
        let is_near_change = |&index: &u32| self.layout.changes(1).any(|(start, _)| start.abs_diff(index) < reach);
        let index = subject.and_then(|op| self.index_of(Entity::Op(op).target())).filter(is_near_change);
        index.or_else(|| Some(self.layout.changes(1).next()?.0))
    }
}

impl Session {
    pub(super) fn go(&mut self, position: Position) {
        self.go_against(position, self.timeline.base());
    }

    /// Of a log that failed, with the op at fault selected.
    pub(super) fn go_to_failure(&mut self) {
        let Some((step, op)) = self.timeline.source.failure() else { return };
        self.timeline.go(Position { step, rewrite: None }, None, &mut []);
        (self.selection.current, self.viewport.kept_in_sight) = (op, op);
        self.reveal_selection();
    }

    /// Shows the position as a diff against `base`, with the same things selected and in sight.
    pub(super) fn go_against(&mut self, position: Position, base: Option<u32>) {
        let (anchors, keeps_ids) = (self.frame().anchors(), self.timeline.keeps_ids());
        let has_moved = position != self.timeline.position();
        if let Some(last_seen) = self.selection_as_seen() {
            self.selection.last_seen = Some(last_seen);
        }
        let drawn = if keeps_ids { Vec::new() } else { self.graph.get_mut().targets() };
        let mut carried = self.selection.targets();
        // Each dump numbers its aliases anew, so one is followed by what it stands for.
        let alias = carried[0].and_then(|target| self.timeline.scene.alias(target)).filter(|_| !keeps_ids);
        let aliased = alias.map(|alias| alias.part).inspect(|_| carried[0] = None);
        let selected_count = carried.len();
        carried.extend(anchors.iter().map(|(target, _)| target).chain(&drawn).copied().map(Some));
        self.timeline.go(position, base, &mut carried);

        let (selected, rest) = carried.split_at(selected_count);
        let (anchored, redrawn) = rest.split_at(anchors.len());
        self.selection.set_targets(selected);
        if let Some(part) = aliased {
            self.selection.current = self.timeline.scene.alias_of(part);
        }
        self.viewport.kept_in_sight = self.selection.current;
        if !drawn.is_empty() {
            let new_targets = drawn.into_iter().zip(redrawn).filter_map(|(old, &new)| Some((old, new?))).collect();
            self.graph.get_mut().rename(&new_targets, &self.timeline.scene.after.ir);
        }
        if has_moved {
            self.viewport.folds.retain(|fold| keeps_ids && !matches!(fold, Fold::Unchanged(_)));
            if !keeps_ids {
                self.selection.forget_history();
            }
        }

        let frame = self.frame();
        let top = anchored.iter().zip(&anchors).find_map(|(&target, &(_, distance))| {
            Some(frame.index_of(frame.timeline.follow(target?))?.saturating_sub(distance))
        });
        let rewrite_row = (has_moved && frame.timeline.position().rewrite.is_some()).then(|| frame.rewrite_row());
        self.viewport.top = top.unwrap_or(self.viewport.top.min(frame.layout.len().saturating_sub(1)));
        if let Some(row) = rewrite_row.flatten() {
            self.viewport.scroll_to(row);
        }
    }

    /// Makes a change that lays the rows out anew, with the top row held still.
    pub(super) fn holding_top(&mut self, change: impl FnOnce(&mut Self)) {
        if self.viewport.top == 0 {
            return change(self);
        }
        let on_top = self.frame().element_at(self.viewport.top).map(|(lens, element)| (element, lens.is_old));
        change(self);
        let frame = self.frame();
        let top = on_top.and_then(|(element, is_old)| {
            let lens = if is_old { frame.scene.old_lens() } else { frame.scene.lens() };
            frame.view_index(lens.side.rows.rows(element)?.start, is_old)
        });
        self.viewport.top = top.unwrap_or(self.viewport.top);
    }

    /// Opens whatever hides this row of a side, and scrolls to it. Gives its row in view.
    pub(super) fn reveal_row(&mut self, row: u32, is_old: bool) -> Option<u32> {
        if !is_old {
            let side = &self.timeline.scene.after;
            let element = side.rows.at(row).map(|(element, _)| element);
            // An op's own fold hides its blocks and the text between its regions.
            let holders = element.into_iter().flat_map(|element| element.with_holders(&side.ir).skip(1));
            let fold_of = |holder| if let Element::Op(op) = holder { Some(Fold::Regions(op.number())) } else { None };
            let around: Vec<Fold> = holders.filter_map(fold_of).collect();
            let mut folds = self.viewport.folds.clone();
            folds.retain(|fold| !around.contains(fold));
            folds.extend(self.frame().layout.gap_around(row).map(Fold::Unchanged));
            if folds != self.viewport.folds {
                self.holding_top(|session| session.viewport.folds = folds);
            }
        }
        let index = self.frame().view_index(row, is_old)?;
        self.viewport.scroll_to(index);
        Some(index)
    }

    pub(super) fn reveal_selection(&mut self) {
        let located =
            self.selection.current.and_then(|target| self.timeline.scene.locate(self.timeline.follow(target)));
        if let Some((row, is_old)) = located.and_then(|(lens, entity)| Some((lens.row_of(entity)?, lens.is_old))) {
            self.reveal_row(row, is_old);
        }
        let alias = self.selection.current.and_then(|target| self.timeline.scene.alias(target));
        if let Some((row, is_old)) = alias.and_then(|alias| Some((alias.row()?, alias.lens.is_old))) {
            self.reveal_row(row, is_old);
        }
    }

    pub(super) fn jump(&mut self, landmark: Landmark, direction: Direction) {
        let (frame, window) = (self.frame(), self.viewport.window());
        // A jump puts its goal a third of the way down, so that is where the next one starts from.
        let from = self.viewport.last_jump.filter(|&index| window.contains(index));
        let next = |indices: &[u32]| next_of(indices, from, window.start, direction);
        self.viewport.last_jump = match landmark {
            Landmark::Change => {
                let indices: Vec<u32> = frame.layout.changes(1).map(|(index, _)| index).collect();
                let index = next(&indices).map(|position| indices[position]);
                index.inspect(|&index| self.viewport.top = index.saturating_sub(window.count / 3))
            }
            Landmark::Mark => {
                let marked = frame.marks.highlights.rows.iter();
                let mut places: Vec<_> = marked
                    .filter_map(|&(row, is_old, _)| Some((frame.view_index(row, is_old)?, row, is_old)))
                    .collect();
                places.sort_unstable();
                let position = next(&places.iter().map(|place| place.0).collect::<Vec<_>>());
                position.and_then(|position| self.reveal_row(places[position].1, places[position].2))
            }
            Landmark::Match => self.go_to_match(direction),
        };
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
