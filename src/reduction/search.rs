//! Runs the test on candidates, several at a time, and keeps the best.

use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A test may read and run the module, which recurses as deep as the nesting limit allows.
const STACK_BYTES: usize = 64 << 20;

/// What is tested.
#[derive(Clone, Hash, PartialEq)]
pub struct Case {
    pub module: String,
    /// Empty if the test is not about a pipeline.
    pub passes: Vec<String>,
}

impl Case {
    pub fn with_module(&self, module: String) -> Self {
        Self { module, passes: self.passes.clone() }
    }

    fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}

/// One view of the best case, in which cuts can be made.
pub(super) trait Cuttable: Sized {
    type Cut: Clone;

    /// `None` unless the outcome is smaller and worth a test. It must give the same when asked again.
    fn cut(&self, best: &Case, cuts: &[Self::Cut]) -> Option<(Self, Case)>;

    /// False if an earlier cut has removed what this one is about.
    fn is_open(&self, _: &Self::Cut) -> bool {
        true
    }

    /// The sets of lesser cuts to try, since this one has failed.
    fn finer(&self, _: &Self::Cut) -> Vec<Vec<Self::Cut>> {
        Vec::new()
    }
}

pub struct Search<'a> {
    test: &'a (dyn Fn(&Case) -> bool + Sync),
    /// Hears of each batch of tests, with the new best case if there is one. False ends the search.
    watch: &'a dyn Fn(Option<&Case>) -> bool,
    jobs: usize,
    best: Case,
    /// Whether a case may become the best. One that has been may not again, so the search cannot go in circles.
    verdicts: FxHashMap<u64, bool>,
    gains: usize,
    is_stopped: bool,
}

impl<'a> Search<'a> {
    /// The test passes on `start`.
    pub fn new(
        start: Case,
        test: &'a (dyn Fn(&Case) -> bool + Sync),
        jobs: usize,
        watch: &'a dyn Fn(Option<&Case>) -> bool,
    ) -> Self {
        let verdicts = FxHashMap::from_iter([(start.key(), false)]);
        Self { test, watch, jobs, best: start, verdicts, gains: 0, is_stopped: false }
    }

    pub fn best(&self) -> &Case {
        &self.best
    }

    /// How often the best case has changed.
    pub fn gains(&self) -> usize {
        self.gains
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// Makes the case the best if the test passes on it, whatever its size.
    pub fn propose(&mut self, case: Case) -> bool {
        let passes = !self.is_stopped && self.judge(&[&case]) == [true];
        if passes {
            self.accept(case);
        }
        passes
    }

    fn accept(&mut self, case: Case) {
        self.verdicts.insert(case.key(), false);
        self.best = case;
        self.gains += 1;
        self.is_stopped |= !(self.watch)(Some(&self.best));
    }

    fn judge(&mut self, cases: &[&Case]) -> Vec<bool> {
        let (test, keys) = (self.test, Vec::from_iter(cases.iter().map(|case| case.key())));
        std::thread::scope(|scope| {
            let mut runs = Vec::new();
            for (&case, &key) in cases.iter().zip(&keys) {
                self.verdicts.entry(key).or_insert_with(|| {
                    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
                    runs.push((case, key, thread.spawn_scoped(scope, move || test(case))));
                    false
                });
            }
            for (case, key, thread) in runs {
                let passes = thread.map_or_else(|_| test(case), |thread| thread.join().expect("no test panics"));
                self.verdicts.insert(key, passes);
            }
        });
        self.is_stopped |= !(self.watch)(None);
        keys.iter().map(|key| self.verdicts[key]).collect()
    }

    /// Tries each set of cuts whole, and the halves of one that fails. True if any cut was made.
    pub(super) fn sweep<S: Cuttable>(&mut self, mut state: S, sets: Vec<Vec<S::Cut>>) -> bool {
        let (mut queue, gains) = (VecDeque::from(sets), self.gains);
        while !queue.is_empty() && !self.is_stopped {
            let batch = self.next_batch(&state, &mut queue);
            let verdicts = self.judge(&Vec::from_iter(batch.iter().map(|(_, case)| case)));
            let mut passed = Vec::new();
            for ((cuts, case), passes) in batch.into_iter().zip(verdicts).rev() {
                if passes { passed.push((case.module.len(), cuts)) } else { split(&state, cuts, &mut queue) }
            }
            passed.sort_by_key(|&(size, _)| std::cmp::Reverse(size));
            // Made again, since keeping each candidate's IR would take a copy for each job.
            if let Some((next, case)) = passed.pop().and_then(|(_, cuts)| state.cut(&self.best, &cuts)) {
                state = next;
                self.accept(case);
            }
            // The others have passed only without that one.
            if !passed.is_empty() {
                queue.push_front(passed.into_iter().flat_map(|(_, cuts)| cuts).collect());
            }
        }
        self.gains > gains
    }

    fn next_batch<S: Cuttable>(&mut self, state: &S, queue: &mut VecDeque<Vec<S::Cut>>) -> Vec<(Vec<S::Cut>, Case)> {
        let mut batch = Vec::new();
        while batch.len() < self.jobs
            && !self.is_stopped
            && let Some(mut cuts) = queue.pop_front()
        {
            cuts.retain(|cut| state.is_open(cut));
            if cuts.is_empty() {
                continue;
            }
            match state.cut(&self.best, &cuts) {
                Some((_, case)) if self.verdicts.get(&case.key()) != Some(&false) => batch.push((cuts, case)),
                _ => split(state, cuts, queue),
            }
            self.is_stopped |= !(self.watch)(None);
        }
        batch
    }
}

/// Finer cuts wait their turn, so that all of one level is thinned out before the next is entered.
fn split<S: Cuttable>(state: &S, mut cuts: Vec<S::Cut>, queue: &mut VecDeque<Vec<S::Cut>>) {
    if let [only] = &cuts[..] {
        return queue.extend(state.finer(only));
    }
    queue.push_front(cuts.split_off(cuts.len() / 2));
    queue.push_front(cuts);
}
