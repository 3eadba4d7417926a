//! Lines up two logs, and finds where they part. Their pipelines, their nesting, the order of their threads and the
//! flags that made them may all differ, so each unit is followed on its own (see `lane`), and steps pair through those.

mod counterpart;
mod lane;

use crate::dumps::{Log, UnitId, Units, When};
use crate::input::shortened;
use indexmap::{IndexMap, IndexSet};
use lane::{Lane, Sighting};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

const MAX_NAMED_PASSES: usize = 6;

/// A step of the first log, side 0, or of the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LogStep {
    pub side: usize,
    pub step: usize,
}

pub struct Side {
    pub name: String,
    pub log: Log,
    units: Units,
    /// For each step, a number that stands for its pass in both logs.
    passes: Vec<usize>,
    /// For the hash of each version, up to two of the units that had it.
    holders: FxHashMap<u64, SmallVec<[UnitId; 2]>>,
    partners: Vec<Option<usize>>,
    differs: Vec<bool>,
}

impl Side {
    /// Whether the compiler or its log stopped short of the pipeline's end.
    fn breaks_off(&self) -> bool {
        let last = self.log.steps() - 1;
        self.log.is_cut_off(last) || self.log.header(last).failed
    }
}

pub struct TwoLogs {
    pub sides: [Side; 2],
    lanes: IndexMap<UnitId, Lane, FxBuildHasher>,
    has_shared_unit: bool,
    /// Every step of the first log, and among them those of the second that have no partner.
    pub order: Vec<LogStep>,
    /// Where the logs part, as it is in `order`, and the step whose dump shows the change that the other log lacks.
    parting: Option<[LogStep; 2]>,
}

impl TwoLogs {
    /// Each log comes with its name.
    pub fn new(first: (String, Log), second: (String, Log)) -> Self {
        let [first_units, second_units] = Units::comparable([&first.1, &second.1]);
        let mut numbers = FxHashMap::<(When, String), usize>::default();
        let mut sides = [(first, first_units), (second, second_units)].map(|((name, log), units)| {
            let number = |step| {
                let (header, next) = (log.header(step), numbers.len());
                *numbers.entry((header.when, header.title().into())).or_insert(next)
            };
            let (passes, steps) = ((0..log.steps()).map(number).collect(), log.steps());
            Side {
                name,
                log,
                units,
                passes,
                holders: FxHashMap::default(),
                partners: vec![None; steps],
                differs: vec![false; steps],
            }
        });
        let mut lanes = find_sightings(&sides);
        for (&unit, lane) in &lanes {
            for (side, sightings) in sides.iter_mut().zip(&lane.sightings) {
                for sighting in sightings {
                    let holders = side.holders.entry(sighting.version.hash).or_default();
                    holders.extend((holders.len() < 2 && !holders.contains(&unit)).then_some(unit));
                }
            }
        }
        lanes.values_mut().for_each(|lane| lane.line_up(&sides));
        let has_shared_unit = lanes.values().any(|lane| lane.sightings.iter().all(|side| !side.is_empty()));
        let mut logs = Self { sides, lanes, has_shared_unit, order: Vec::new(), parting: None };
        logs.pair_steps();
        logs
    }

    pub fn partner(&self, LogStep { side, step }: LogStep) -> Option<usize> {
        self.sides[side].partners[step]
    }

    /// Whether what the step shows may differ from the other log.
    pub fn differs(&self, LogStep { side, step }: LogStep) -> bool {
        self.sides[side].differs[step]
    }

    pub fn parting(&self) -> Option<LogStep> {
        self.parting.map(|[log_step, _]| log_step)
    }

    fn pair_steps(&mut self) {
        // For each step of the second log, the last step of the first that comes before it.
        let mut follows = vec![None; self.sides[1].log.steps()];
        let mut partings = Vec::new();
        for lane in self.lanes.values() {
            let steps = |column: [Option<usize>; 2]| [0, 1].map(|side| Some(lane.sightings[side][column[side]?].step));
            let mut latest = None;
            for &column in &lane.columns {
                let steps = steps(column);
                latest = steps[0].or(latest);
                steps[1].into_iter().for_each(|step| follows[step] = follows[step].max(latest));
                for (side, own) in self.sides.iter_mut().enumerate() {
                    let Some((step, sighting)) = steps[side].zip(column[side]) else { continue };
                    own.partners[step] = own.partners[step].max(steps[1 - side]);
                    own.differs[step] |= lane.differing_state(side, sighting).is_some();
                }
            }
            partings.extend(lane.parting.and_then(|(column, side)| {
                let steps = steps(lane.columns[column]);
                let changed = LogStep { side, step: steps[side]? };
                Some([steps[0].map_or(changed, |step| LogStep { side: 0, step }), changed])
            }));
        }
        partings.extend(self.first_unmatched_compilation().map(|log_step| [log_step; 2]));

        let mut keyed =
            Vec::from_iter((0..self.sides[0].log.steps()).map(|step| (Some(step), LogStep { side: 0, step })));
        let mut previous = None;
        let parts_at: rustc_hash::FxHashSet<_> =
            partings.iter().map(|[log_step, _]| (log_step.side, log_step.step)).collect();
        for (step, follows) in follows.into_iter().enumerate() {
            previous = follows.or(previous);
            if self.sides[1].partners[step].is_none() || parts_at.contains(&(1, step)) {
                keyed.push((previous, LogStep { side: 1, step }));
            }
        }
        keyed.sort_by_key(|&(follows, log_step)| (follows, log_step.side));
        self.order = keyed.into_iter().map(|(_, log_step)| log_step).collect();
        let first = self.order.iter().find(|log_step| parts_at.contains(&(log_step.side, log_step.step)));
        self.parting = first.and_then(|first| partings.into_iter().find(|[log_step, _]| log_step == first));
    }

    fn first_unmatched_compilation(&self) -> Option<LogStep> {
        if !self.has_shared_unit {
            return Some(LogStep { side: 0, step: 0 });
        }
        (0..2).find_map(|side| {
            let extra = self.sides[side].log.compilations().nth(self.sides[1 - side].log.compilations().count())?;
            Some(LogStep { side, step: extra.steps.start })
        })
    }

    /// A sentence or two on where the logs part, or that they do not.
    pub fn verdict(&self) -> String {
        let Some([_, log_step @ LogStep { side, step }]) = self.parting else { return self.agreement() };
        let (Side { name, log, .. }, other) = (&self.sides[side], &self.sides[1 - side].name);
        if !self.has_shared_unit {
            return "The logs have no function or module in common.".into();
        } else if self.first_unmatched_compilation() == Some(log_step) {
            return format!("The logs part at step {step} of {name}, which starts a compilation that {other} lacks.");
        }
        let Some(pass) = log.credits(step).last().map(|credit| credit.pass) else {
            let title = log.header(step).title();
            return format!("The logs differ before {title}, at step {step} of {name}; neither shows since when.");
        };
        let subject = Some(log.subject(pass)).filter(|subject| !subject.is_empty());
        let title = shortened(log.header(pass).title(), 200) + &subject.map_or(String::new(), |it| format!(" on {it}"));
        let failure = if log.header(step).failed { format!(" It failed in {name}.") } else { String::new() };
        match self.partner(LogStep { side, step: pass }).and(self.partner(log_step)) {
            Some(partner) if log.effect(step) == crate::dumps::Effect::Unknown && failure.is_empty() => format!(
                "The logs differ at {title}, step {step} of {name} and step {partner} of {other}. \
                 That is the first dump of this IR, so the inputs may differ."
            ),
            Some(partner) => {
                format!("The logs part at {title}: step {step} of {name}, step {partner} of {other}.{failure}")
            }
            None => {
                format!("The logs part at {title}, step {step} of {name}. {other} has no such dump there.{failure}")
            }
        }
    }

    fn agreement(&self) -> String {
        let mut words = String::from("No step differs.");
        for (side @ Side { name, log, partners, .. }, other) in self.sides.iter().zip(self.sides.iter().rev()) {
            // That one log has "before" dumps and the other none is no news.
            let has = [When::Before, When::After]
                .map(|when| (0..other.log.steps()).any(|it| other.log.header(it).when == when));
            let alone =
                (0..log.steps()).filter(|&step| partners[step].is_none() && has[log.header(step).when as usize]);
            let titles: IndexSet<_, FxBuildHasher> =
                alone.map(|step| shortened(log.header(step).title(), 80)).collect();
            if !titles.is_empty() {
                let named = Vec::from_iter(titles.iter().take(MAX_NAMED_PASSES).map(String::as_str)).join(", ");
                let more = if titles.len() > MAX_NAMED_PASSES { " and more" } else { "" };
                words += &format!(" Only {name} has some dumps, which add no change: {named}{more}.");
            }
            let last = log.header(log.steps() - 1);
            if last.when == When::Before {
                words += &format!(" {name} does not show what its last pass, {}, did.", shortened(last.title(), 80));
            } else if side.breaks_off() {
                words += &format!(" {name} breaks off at {}.", shortened(last.title(), 80));
            }
        }
        words
    }
}

fn find_sightings(sides: &[Side; 2]) -> IndexMap<UnitId, Lane, FxBuildHasher> {
    let mut lanes = IndexMap::<UnitId, Lane, FxBuildHasher>::default();
    for (side, Side { log, units, .. }) in sides.iter().enumerate() {
        for step in (0..log.steps()).filter(|&step| !log.is_cut_off(step)) {
            let Some(subject) = units.subject(log, step) else { continue };
            let (has_failed, is_half_way) = (log.header(step).failed, log.is_half_way(step));
            for unit in units.shown(log, step) {
                let sightings = &mut lanes.entry(unit.id).or_default().sightings[side];
                let (version, has_run) = (units.version(log, unit), unit.is_within(subject));
                if has_run || sightings.last().is_none_or(|last| last.version != version) {
                    let failed = has_failed && has_run;
                    sightings.push(Sighting {
                        step,
                        index: unit.index,
                        version,
                        failed,
                        has_run,
                        is_half_way: is_half_way && !failed,
                    });
                }
            }
        }
    }
    lanes
}
