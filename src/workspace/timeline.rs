//! The steps of a document, and the scene at the position that the user has gone to.

use super::protocol::{Direction, Position, Target, TimelineKind, ViewOptions};
use super::scene::Scene;
use super::step_source::StepSource;
use crate::syntax::PrintOptions;

pub struct Timeline {
    pub source: Box<dyn StepSource>,
    pub scene: Scene,
    position: Position,
    base: Option<u32>,
    revision: u32,
}

impl Timeline {
    /// Nothing is shown until the first `go`.
    pub fn new(source: Box<dyn StepSource>, scene: Scene) -> Self {
        Self { source, scene, position: Position::default(), base: None, revision: 0 }
    }

    pub fn position(&self) -> Position {
        self.position
    }

    /// The step that the diff is taken against, if not the one before.
    pub fn base(&self) -> Option<u32> {
        self.base
    }

    /// Changes whenever the scene does.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Changes whenever the scene's modules are read from other texts.
    pub fn text_revision(&self) -> u32 {
        if self.keeps_ids() { 0 } else { self.revision }
    }

    /// In a run, an id means one thing at every position. In a log, each step is a text with ids of its own.
    pub fn keeps_ids(&self) -> bool {
        self.source.kind() == TimelineKind::Pipeline
    }

    /// Shows the position, clamped to the timeline. `carried` gets the ids that its targets have there.
    pub fn go(&mut self, position: Position, base: Option<u32>, carried: &mut [Option<Target>]) {
        let last = self.source.step_count() - 1;
        let step = position.step.min(last);
        let rewrite = match position.rewrite {
            Some(number) if step > 0 => Some(number.min(self.source.rewrite_count(step))),
            _ => None,
        };
        self.position = Position { step, rewrite };
        self.base = base.filter(|&base| base <= last);
        self.revision += 1;
        self.source.show(&mut self.scene, self.position, self.base, carried);
    }

    pub fn set_print_options(&mut self, options: PrintOptions) {
        if options != self.scene.options {
            self.scene.set_options(options);
            self.go(self.position, self.base, &mut []);
        }
    }

    /// What stands for the target in the scene, if it has been replaced or is yet to replace another.
    pub fn follow(&self, target: Target) -> Target {
        self.source.follow(&self.scene, self.position, target)
    }

    /// The steps that pass the filter.
    pub fn listed_steps(&self, options: &ViewOptions) -> impl DoubleEndedIterator<Item = u32> {
        let (filter, skips) = (options.step_filter.to_lowercase(), options.skip_unchanged);
        (0..self.source.step_count()).filter(move |&step| {
            (filter.is_empty() || self.source.title(step).to_lowercase().contains(&filter))
                && !(skips && self.source.is_unchanged(step))
        })
    }

    /// The next or previous whole pass that the filter lets through.
    pub fn neighbouring_pass(&self, direction: Direction, options: &ViewOptions) -> Option<Position> {
        let Position { step, rewrite } = self.position;
        let step = match direction {
            Direction::Forward if rewrite.is_some() => step,
            Direction::Forward => self.listed_steps(options).find(|&listed| listed > step)?,
            Direction::Back => self.listed_steps(options).rfind(|&listed| listed < step)?,
        };
        Some(Position { step, rewrite: None })
    }

    /// A whole pass lies behind its last rewrite, so going back from it shows that one.
    pub fn neighbouring_rewrite(&self, direction: Direction) -> Option<Position> {
        let (Position { step, rewrite }, count) = (self.position, |step| self.source.rewrite_count(step));
        let at = |step, number| Position { step, rewrite: Some(number) };
        let last_before =
            |step| (1..step).rfind(|&earlier| count(earlier) > 0).map(|earlier| at(earlier, count(earlier)));
        match (direction, rewrite) {
            (Direction::Forward, Some(shown)) if shown < count(step) => Some(at(step, shown + 1)),
            (Direction::Forward, _) => {
                (step + 1..self.source.step_count()).find(|&later| count(later) > 0).map(|later| at(later, 1))
            }
            (Direction::Back, None) => last_before(step + 1),
            (Direction::Back, Some(0)) => last_before(step),
            (Direction::Back, Some(1)) => Some(last_before(step).unwrap_or_default()),
            (Direction::Back, Some(shown)) => Some(at(step, shown - 1)),
        }
    }
}
