//! One unit, such as a function, through both logs.
//!
//! Logs of one run differ in what they show: every pass or only changes, one function or all. But the *changes* of a
//! unit come in the same order in each. So those are paired first, for as long as they give the same IR; where they stop
//! doing so, the logs part. The dumps in between, and all later ones, are lined up by the names of their passes.

use super::Side;
use crate::dialects::read_tolerantly;
use crate::diff::{align, compare};
use crate::dumps::{Unit, Version, When};
use std::ops::Range;

/// How many of a unit's early states in one log are parsed, in search of the first state in the other.
const MAX_PARSED_STATES: usize = 8;

/// A dump of a pass that ran on the unit, or that shows it changed.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub step: usize,
    /// Among the units of the dump.
    pub index: usize,
    pub version: Version,
    pub failed: bool,
    /// The pass ran on this unit, and not on another in the same dump.
    pub has_run: bool,
    /// The dump is from half-way through a pass, so the other log need not have its like.
    pub is_half_way: bool,
}

impl Sighting {
    pub fn unit<'a>(&self, side: &'a Side) -> &'a Unit {
        &side.units.shown(&side.log, self.step)[self.index]
    }

    fn reads_as(&self, other: &Self) -> bool {
        (self.version, self.failed) == (other.version, other.failed)
    }
}

#[derive(Default)]
pub struct Lane {
    pub sightings: [Vec<Sighting>; 2],
    /// The sightings of both logs in one order, those that belong together side by side.
    pub columns: Vec<[Option<usize>; 2]>,
    /// For each sighting, its column and the other log's latest sighting by then.
    places: [Vec<(usize, Option<usize>)>; 2],
    /// The column at which the logs part, and the side whose change that is.
    pub parting: Option<(usize, usize)>,
}

impl Lane {
    /// The other log's state at this sighting, if it may differ.
    pub fn differing_state(&self, side: usize, sighting: usize) -> Option<&Sighting> {
        let (column, other) = self.places[side][sighting];
        let (ours, theirs) = (&self.sightings[side][sighting], &self.sightings[1 - side][other?]);
        let has_parted = self.parting.is_some_and(|(parting, _)| parting <= column);
        let is_comparable = !ours.is_half_way || !self.columns[column].contains(&None);
        (has_parted && is_comparable && !ours.reads_as(theirs)).then_some(theirs)
    }

    /// The index of the side's last sighting up to this step.
    pub fn latest(&self, side: usize, step: usize) -> Option<usize> {
        self.sightings[side].partition_point(|sighting| sighting.step <= step).checked_sub(1)
    }

    pub fn line_up(&mut self, sides: &[Side; 2]) {
        let changes = self.sightings.each_ref().map(|sightings| {
            let mut settled: Vec<_> = (0..sightings.len()).filter(|&index| !sightings[index].is_half_way).collect();
            settled.dedup_by(|next, last| sightings[*next].reads_as(&sightings[*last]));
            settled
        });
        let (anchors, unpaired) = self.pair_changes(sides, &changes);
        let mut start = [0, 0];
        for anchor in anchors {
            self.line_up_by_pass(sides, [start[0]..anchor[0], start[1]..anchor[1]]);
            self.columns.push(anchor.map(Some));
            start = anchor.map(|index| index + 1);
        }
        self.line_up_by_pass(sides, [0, 1].map(|side| start[side]..self.sightings[side].len()));
        // A failure ends its log, so it comes before the passes that only the other went on to.
        let has_failed =
            |column: &[Option<usize>; 2]| matches!(*column, [None, Some(at)] if self.sightings[1][at].failed);
        if let Some(failure) = self.columns.iter().position(has_failed) {
            let went_on = self.columns[..failure].iter().rev().take_while(|[_, second]| second.is_none()).count();
            self.columns[failure - went_on..=failure].rotate_right(1);
        }

        let mut latest = [None, None];
        for (index, column) in self.columns.iter().enumerate() {
            latest = [0, 1].map(|side| column[side].or(latest[side]));
            for side in [0, 1] {
                self.places[side].extend(column[side].map(|_| (index, latest[1 - side])));
            }
        }
        let parting = |side: usize| {
            let (column, other) = self.places[side][unpaired[side]?];
            other.map(|_| (column, side))
        };
        // Where both change at once, a failure is the news.
        let has_failed = |side: usize| unpaired[side].is_some_and(|index| self.sightings[side][index].failed);
        self.parting = [0, 1].into_iter().filter_map(parting).min_by_key(|&(column, side)| (column, !has_failed(side)));
    }

    /// The changes that give the same IR in both logs, and then each log's first that the other does not match.
    fn pair_changes(&self, sides: &[Side; 2], changes: &[Vec<usize>; 2]) -> (Vec<[usize; 2]>, [Option<usize>; 2]) {
        let pair_at = |at: [usize; 2]| Some([*changes[0].get(at[0])?, *changes[1].get(at[1])?]);
        let sightings = |pair: [usize; 2]| [0, 1].map(|side| &self.sightings[side][pair[side]]);
        // A log that first shows the unit late starts at a later state of the other.
        let starts = || (0..changes[0].len().max(changes[1].len())).flat_map(|skipped| [[0, skipped], [skipped, 0]]);
        let reads_alike =
            |&at: &[usize; 2]| pair_at(at).map(sightings).is_some_and(|[ours, theirs]| ours.reads_as(theirs));
        let is_same = |&at: &[usize; 2]| pair_at(at).is_some_and(|pair| is_same_ir(sides.each_ref(), sightings(pair)));
        let start = starts().find(reads_alike).or_else(|| starts().skip(1).take(2 * MAX_PARSED_STATES).find(is_same));
        let (mut anchors, mut at) = (Vec::new(), start.unwrap_or([0, 0]));
        // A change that the other log lacks is none if only the text differs, and may be a mark that comes off again.
        let is_passing = |side: usize, at: usize, matched: usize| {
            let (own, sighting) = (&sides[side], |at| changes[side].get(at).map(|&index| &self.sightings[side][index]));
            sighting(at).zip(sighting(matched)).is_some_and(|(now, matched)| {
                let is_marked = now.unit(own).is_outermost() && own.log.is_within_rounds(now.step) && !now.failed;
                // Threads can get namesakes mixed up, which shows when the other log has this state in another unit.
                let holders = sides[1 - side].holders.get(&now.version.hash).map_or(&[][..], |units| &units[..]);
                let is_misplaced = !now.failed && holders.iter().any(|&unit| unit != now.unit(own).id);
                is_marked || is_misplaced || is_same_ir([own; 2], [now, matched])
            })
        };
        // The other log may have passed over the very state that this one comes to next.
        let catches_up = |side: usize, mut at: [usize; 2]| {
            at[1 - side] -= 1;
            reads_alike(&at)
        };
        let mut matched = at;
        while start.is_some() {
            if let Some(pair) = pair_at(at).filter(|_| is_same(&at)) {
                // The first sight of a unit is no change, and tells nothing of passes.
                anchors.extend((!at.contains(&0)).then_some(pair));
                (matched, at) = (at, at.map(|index| index + 1));
            } else if let Some(side) = (0..2).find(|&side| is_passing(side, at[side], matched[side])) {
                at[side] += 1;
            } else if let Some(side) = (0..2).find(|&side| catches_up(side, at)) {
                at[side] += 1;
                matched = at.map(|index| index - 1);
            } else {
                break;
            }
        }
        let mut unpaired = [0, 1].map(|side| changes[side].get(at[side]).copied());
        for side in [0, 1] {
            // What the other log broke off before showing is not known to differ.
            let other = &sides[1 - side];
            let is_pending = |last: &Sighting| other.log.header(last.step).when == When::Before || other.breaks_off();
            if changes[1 - side].len() <= at[1 - side] && self.sightings[1 - side].last().is_none_or(is_pending) {
                unpaired[side].take_if(|&mut index| !self.sightings[side][index].failed || other.breaks_off());
            }
        }
        (anchors, unpaired)
    }

    fn line_up_by_pass(&mut self, sides: &[Side; 2], ranges: [Range<usize>; 2]) {
        let [ours, theirs] = [0, 1].map(|side| {
            let pass =
                |sighting: &Sighting| (sides[side].passes[sighting.step], sighting.has_run, sighting.is_half_way);
            self.sightings[side][ranges[side].clone()].iter().map(pass).collect::<Vec<_>>()
        });
        let shifted = |column: [Option<usize>; 2]| [0, 1].map(|side| Some(ranges[side].start + column[side]?));
        self.columns.extend(align(&ours, &theirs).into_iter().map(shifted));
    }
}

/// Texts that differ may be the same IR, in another form or with other names.
fn is_same_ir(sides: [&Side; 2], [ours, theirs]: [&Sighting; 2]) -> bool {
    if ours.reads_as(theirs) || (ours.failed, ours.version.members) != (theirs.failed, theirs.version.members) {
        return ours.reads_as(theirs);
    }
    let [ours, theirs] = [(sides[0], ours), (sides[1], theirs)].map(|(side, sighting)| {
        let mut text = String::new();
        side.units.write(&side.log, sighting.unit(side), &mut text, &mut |_, _| {});
        read_tolerantly(text).0
    });
    compare(&ours, &theirs).is_empty()
}
