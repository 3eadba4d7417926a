//! The steps of a document, and the scene at the position that the user has gone to.

use super::protocol::{Direction, Position, Step, Target, TimelineKind, ViewOptions, Window, Windowed};
use super::scene::Scene;
use super::step_counts::StepCounts;
use super::step_source::StepSource;
use super::step_tree::StepTree;
use crate::syntax::PrintOptions;
use std::ops::Range;

pub struct Timeline {
    pub source: Box<dyn StepSource>,
    pub scene: Scene,
    /// A query's count at each step, once the user has asked.
    pub counts: Option<StepCounts>,
    /// Likewise, the cost at each step.
    pub costs: super::costs::StepCosts,
    position: Position,
    base: Option<u32>,
    revision: u32,
    /// `None` if the steps are listed flat.
    tree: Option<StepTree>,
}

impl Timeline {
    /// Nothing is shown until the first `go`.
    pub fn new(source: Box<dyn StepSource>, scene: Scene) -> Self {
        let mut timeline = Self {
            source,
            scene,
            counts: None,
            costs: Vec::new(),
            position: Position::default(),
            base: None,
            revision: 0,
            tree: None,
        };
        if !timeline.source.is_slow_to_group() {
            timeline.tree = timeline.new_tree();
        }
        timeline
    }

    fn new_tree(&self) -> Option<StepTree> {
        Some(StepTree::new(self.source.groups()?, self.source.step_count()))
    }

    pub fn can_group(&self) -> bool {
        self.tree.is_none() && self.source.is_slow_to_group()
    }

    pub fn group_steps(&mut self) {
        self.tree = self.new_tree();
        self.tree.iter_mut().for_each(|tree| tree.reveal(self.position.step));
    }

    pub fn toggle_group(&mut self, id: u32) {
        self.tree.iter_mut().for_each(|tree| tree.toggle(id));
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
            Some(number) if step > 0 || self.source.rewrite_count(step) > 0 => {
                Some(number.min(self.source.rewrite_count(step)))
            }
            _ => None,
        };
        self.position = Position { step, rewrite };
        self.base = base.filter(|&base| base <= last);
        self.revision += 1;
        self.tree.iter_mut().for_each(|tree| tree.reveal(step));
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

    /// The step at this place in the order of the timeline.
    fn step_at(&self, rank: u32) -> u32 {
        self.source.order().map_or(rank, |order| order[rank as usize])
    }

    /// The current step's place in that order.
    pub fn rank(&self) -> u32 {
        let rank = self.source.order().and_then(|order| order.iter().position(|&step| step == self.position.step));
        rank.map_or(self.position.step, |rank| rank as u32)
    }

    /// Of the steps at these places, those that pass the filter.
    fn filtered(&self, ranks: Range<u32>, options: &ViewOptions) -> impl DoubleEndedIterator<Item = u32> {
        let (filter, skips) = (options.step_filter.to_lowercase(), options.skip_unchanged);
        ranks.map(|rank| self.step_at(rank)).filter(move |&step| {
            (filter.is_empty() || self.source.title(step).to_lowercase().contains(&filter))
                && !(skips && self.source.is_unchanged(step))
        })
    }

    /// What a filter lets through is listed flat.
    fn tree(&self, options: &ViewOptions) -> Option<&StepTree> {
        if options.skip_unchanged || !options.step_filter.is_empty() { None } else { self.tree.as_ref() }
    }

    /// The row of the current step, or of the closed group that holds it.
    pub fn listed_at(&self, options: &ViewOptions) -> Option<u32> {
        let current = self.position.step;
        let index = match self.tree(options) {
            Some(tree) => tree.listed().position(|row| tree.stands_for(row, current)),
            None => self.filtered(0..self.rank() + 1, options).position(|step| step == current),
        };
        index.map(|index| index as u32)
    }

    pub fn rows(&self, window: Window, options: &ViewOptions, selection: Option<Target>) -> Windowed<Step> {
        let (step, start) = (|step| self.source.step(&self.scene, step, selection), window.start);
        let Some(tree) = self.tree(options) else {
            let listed: Vec<u32> = self.filtered(0..self.source.step_count(), options).collect();
            let total = listed.len() as u32;
            return Windowed {
                total,
                start,
                items: window.indices(total).map(|at| step(listed[at as usize])).collect(),
            };
        };
        let listed: Vec<usize> = tree.listed().collect();
        let fates = selection.map_or_else(Vec::new, |target| self.source.fates(&self.scene, target));
        let (total, row) =
            (listed.len() as u32, |at: u32| tree.row(listed[at as usize], self.position.step, &fates, step));
        Windowed { total, start, items: window.indices(total).map(row).collect() }
    }

    /// The next or previous whole pass that the filter lets through.
    pub fn neighbouring_pass(&self, direction: Direction, options: &ViewOptions) -> Option<Position> {
        let Position { step, rewrite } = self.position;
        let step = match direction {
            Direction::Forward if rewrite.is_some() => step,
            Direction::Forward => self.filtered(self.rank() + 1..self.source.step_count(), options).next()?,
            Direction::Back => self.filtered(0..self.rank(), options).next_back()?,
        };
        Some(Position { step, rewrite: None })
    }

    /// A whole pass lies behind its last rewrite, so going back from it shows that one.
    pub fn neighbouring_rewrite(&self, direction: Direction) -> Option<Position> {
        let (Position { step, rewrite }, count) = (self.position, |step| self.source.rewrite_count(step));
        let at = |step, number| Position { step, rewrite: Some(number) };
        let last_before =
            |step| (0..step).rfind(|&earlier| count(earlier) > 0).map(|earlier| at(earlier, count(earlier)));
        match (direction, rewrite) {
            (Direction::Forward, Some(shown)) if shown < count(step) => Some(at(step, shown + 1)),
            // Step 0 has rewrites only in debug output, and nothing lies before it.
            (Direction::Forward, _) => (step + u32::from(step > 0 || rewrite.is_some())..self.source.step_count())
                .find(|&later| count(later) > 0 || self.source.has_untraced_rewrites(later))
                .map(|later| at(later, 1)),
            (Direction::Back, None) => last_before(step + 1),
            (Direction::Back, Some(0)) => last_before(step),
            (Direction::Back, Some(1)) => Some(last_before(step).unwrap_or_default()),
            (Direction::Back, Some(shown)) => Some(at(step, shown - 1)),
        }
    }
}
