//! Tries a property on inputs that differ from known ones by a few random edits.
//!
//! proptest draws the edits and, after a failure, drops those that it does not need. `PROPTEST_CASES` and
//! `PROPTEST_RNG_SEED` make a longer or another search.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner, contextualize_config};
use std::cell::Cell;
use std::fmt::Debug;

/// `check` panics on a fault. It tells whether the mutant got as far as the code under test, and the share that did is returned.
pub fn check_mutants<T: Clone + Debug>(
    cases: u32,
    originals: &[T],
    edit: impl Fn(&mut T, &mut Rng),
    check: impl Fn(&T) -> bool,
) -> f64 {
    let edits = prop::collection::vec(any::<u64>().no_shrink(), 1..4);
    let mutants = ((0..originals.len()).no_shrink(), edits).prop_map(|(original, edits)| {
        let mut mutant = originals[original].clone();
        edits.into_iter().for_each(|seed| edit(&mut mutant, &mut Rng::with_seed(seed)));
        mutant
    });
    let usual = Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let (mut runner, reached) = (TestRunner::new(contextualize_config(usual)), Cell::new(0));
    let outcome = runner.run(&mutants, |mutant| {
        reached.update(|count| count + u32::from(check(&mutant)));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    f64::from(reached.get()) / f64::from(runner.config().cases)
}
