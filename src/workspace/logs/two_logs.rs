//! Lines up the steps of two logs, whose pipelines may differ and whose threads may have run in another order.

use super::inputs::File;
use crate::dialects::read_tolerantly;
use crate::diff::compare;
use crate::dumps::Log;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// What a log is compared with.
pub struct Other {
    pub file: File,
    log: Option<Box<Log>>,
    /// For each step of the first log, the step here that it is compared with, and whether that is of the same pass.
    partners: Vec<(usize, bool)>,
}

impl Other {
    pub fn new(first: &Log, file: File, log: Option<Box<Log>>) -> Self {
        let partners = log.as_deref().map_or_else(Vec::new, |second| pair_steps(first, second));
        Self { file, log, partners }
    }

    /// `None` if this is a plain file.
    pub fn partner(&self, step: usize) -> Option<(usize, bool)> {
        self.partners.get(step).copied()
    }

    pub fn text_for(&self, step: usize) -> Arc<String> {
        match self.log.as_deref().zip(self.partner(step)) {
            Some((log, (partner, _))) => log.module_at(partner).into(),
            None => self.file.text.clone(),
        }
    }

    pub fn has_same_dump(&self, first: &Log, step: usize) -> bool {
        self.log
            .as_deref()
            .zip(self.partner(step))
            .is_some_and(|(log, (partner, _))| log.dump(partner) == first.dump(step))
    }

    pub fn first_difference(&self, first: &Log) -> Option<usize> {
        (0..first.steps()).find(|&step| {
            let partner = self.log.as_deref().zip(self.partner(step));
            if partner.is_some_and(|(log, (partner, _))| log.header(partner).failed != first.header(step).failed) {
                return true;
            }
            // The dumps alone decide, if they are of one op: the rest of the module may be at another stage in another thread.
            let (ours, theirs) = match partner {
                _ if self.has_same_dump(first, step) => return false,
                Some((log, (partner, true))) => (first.dump(step).to_owned(), Arc::new(log.dump(partner).to_owned())),
                _ => (first.module_at(step), self.text_for(step)),
            };
            !compare(&read_tolerantly(theirs).0, &read_tolerantly(ours).0).is_empty()
        })
    }
}

/// How many dumps of one op may be missing from the first log in a row.
const MAX_SKIPPED: usize = 8;

/// Each op's dumps are paired in order. A dump with no partner is compared with the latest that has one.
fn pair_steps(first: &Log, second: &Log) -> Vec<(usize, bool)> {
    let by_subject = |log: &Log| {
        let mut steps = FxHashMap::<String, Vec<usize>>::default();
        (0..log.steps()).for_each(|step| steps.entry(log.subject(step)).or_default().push(step));
        steps
    };
    let is_same_pass = |(&ours, &theirs): (&usize, &usize)| {
        let (ours, theirs) = (first.header(ours), second.header(theirs));
        (ours.when, ours.title()) == (theirs.when, theirs.title())
    };
    let mut found = vec![None; first.steps()];
    let their_steps = by_subject(second);
    for (subject, ours) in by_subject(first) {
        let (mut ours, mut theirs) = (&ours[..], their_steps.get(&subject).map_or(&[][..], Vec::as_slice));
        while !ours.is_empty() && !theirs.is_empty() {
            // The fewest dumps to pass over, on either side, until the passes agree again.
            let mut skips = (0..=MAX_SKIPPED).flat_map(|total| (0..=total).map(move |own| (own, total - own)));
            match skips.find(|&(own, other)| ours.get(own).zip(theirs.get(other)).is_some_and(is_same_pass)) {
                Some((own, other)) => {
                    // Where each log has passes that the other lacks, those stand against each other.
                    ours[..own]
                        .iter()
                        .zip(&theirs[..other])
                        .for_each(|(&ours, &theirs)| found[ours] = Some((theirs, false)));
                    found[ours[own]] = Some((theirs[other], true));
                    (ours, theirs) = (&ours[own + 1..], &theirs[other + 1..]);
                }
                None => ours = &ours[1..],
            }
        }
    }
    let mut latest = 0;
    let partner = |found: Option<(usize, bool)>| {
        latest = latest.max(found.map_or(0, |(step, _)| step));
        found.unwrap_or((latest, false))
    };
    found.into_iter().map(partner).collect()
}
