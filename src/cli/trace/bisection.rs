//! Finds where a sequence of texts changes, by asking for few of them.
//!
//! A span whose ends are equal is taken to hold no change; any other is halved. Workers take the leftmost span, so what
//! is known is always a prefix, and only a few texts are held at a time.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex};

pub struct Search<'a, T, E> {
    pub text_at: &'a (dyn Fn(usize) -> Result<String, E> + Sync),
    /// What to keep of a change, given the texts before and after it.
    pub describe: &'a (dyn Fn(&str, &str) -> T + Sync),
    /// Asks for every text, for changes that undo each other.
    pub is_exhaustive: bool,
    pub workers: usize,
}

pub struct Found<T, E> {
    /// By the index of the first text that has each.
    pub changes: BTreeMap<usize, T>,
    /// The index up to which all changes are known, and what stopped the search there.
    pub stopped: Option<(usize, E)>,
}

type End = (usize, Arc<String>);

struct State<T, E> {
    found: Found<T, E>,
    spans: BTreeMap<usize, [End; 2]>,
    running: usize,
}

impl<T: Send, E: Send> Search<'_, T, E> {
    pub fn run(&self, first: String, last: (usize, String)) -> Found<T, E> {
        let found = Found { changes: BTreeMap::new(), stopped: None };
        let spans = BTreeMap::from([(0, [(0, first.into()), (last.0, last.1.into())])]);
        let (state, wake) = (Mutex::new(State { found, spans, running: 0 }), Condvar::new());
        std::thread::scope(|scope| (0..self.workers).for_each(|_| drop(scope.spawn(|| self.work(&state, &wake)))));
        let mut found = state.into_inner().expect("no worker panics").found;
        if let Some((known, _)) = found.stopped {
            found.changes.split_off(&(known + 1));
        }
        found
    }

    fn work(&self, state: &Mutex<State<T, E>>, wake: &Condvar) {
        let lock = || state.lock().expect("no worker panics");
        loop {
            // Until the first change is known, a second worker would only spend runs on later ones.
            let must_wait =
                |it: &mut State<T, E>| it.running > 0 && (it.spans.is_empty() || it.found.changes.is_empty());
            let mut state = wake.wait_while(lock(), must_wait).expect("no worker panics");
            let Some((_, [low, high])) = state.spans.pop_first() else { return };
            let is_past_stop = state.found.stopped.as_ref().is_some_and(|(known, _)| low.0 >= *known);
            let (width, is_equal) = (high.0 - low.0, low.1 == high.1);
            if is_past_stop || width == 0 || (is_equal && (width == 1 || !self.is_exhaustive)) {
                continue;
            }
            state.running += 1;
            drop(state);
            let middle = low.0 + width / 2;
            let change = (width == 1).then(|| (self.describe)(&low.1, &high.1));
            let text = (width > 1).then(|| (self.text_at)(middle));
            let mut state = lock();
            state.found.changes.extend(change.map(|change| (high.0, change)));
            match text {
                Some(Ok(text)) => {
                    let middle = (middle, Arc::new(text));
                    state.spans.extend([(low.0, [low, middle.clone()]), (middle.0, [middle, high])]);
                }
                Some(Err(cause)) if state.found.stopped.as_ref().is_none_or(|(known, _)| low.0 < *known) => {
                    state.found.stopped = Some((low.0, cause));
                }
                _ => {}
            }
            state.running -= 1;
            wake.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Search;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    #[test]
    fn it_finds_each_change_or_a_prefix_of_them() {
        let mut random = fastrand::Rng::with_seed(3);
        for round in 0..200 {
            let last = random.usize(..60);
            let changes = Vec::from_iter((1..=last).filter(|_| random.u8(..5) == 0));
            let (broken, is_exhaustive) = (random.usize(..150), round % 2 == 0);
            let text =
                |at| (changes.partition_point(|&change| change <= at) % if is_exhaustive { 2 } else { 99 }).to_string();
            let text_at = |at| if at == broken { Err(()) } else { Ok(text(at)) };
            let found = Search { text_at: &text_at, describe: &|_, _| (), is_exhaustive, workers: 3 }
                .run(text(0), (last, text(last)));
            let known = found.stopped.map_or(last, |(known, ())| known);
            assert!(found.changes.keys().eq(changes.iter().filter(|&&change| change <= known)), "round {round}");
        }
    }

    #[test]
    fn the_first_change_of_many_takes_one_run_for_each_halving() {
        let (runs, at_first) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let text_at = |at: usize| Ok::<_, ()>((runs.fetch_add(1, Relaxed), (at / 700).to_string()).1);
        let describe = |_: &str, _: &str| at_first.fetch_min(runs.load(Relaxed), Relaxed);
        Search { text_at: &text_at, describe: &describe, is_exhaustive: false, workers: 4 }
            .run("0".into(), (10_000, "14".into()));
        assert!(at_first.into_inner() <= 14);
    }
}
