//! Shrinks a module for as long as a test still passes on it.
//!
//! A *cut* is one way to make the module smaller: erase this op, keep only this successor, drop this attribute. Cuts just
//! remove things, and `mend` then gives each use of a lost value something else, so nearly any set of cuts leaves valid
//! IR. That lets `search` try many at once and halve the set when the test objects, which finds k needed ops among n in
//! about 2k log n runs. What does not verify is never tested. Nothing here names an op that it cuts: where opscope knows
//! too little to verify, the test decides.

mod blocks;
mod cutter;
mod guess;
mod mend;
mod module;
mod search;
mod signatures;
mod sites;
#[cfg(test)]
mod tests;
mod text;

pub use module::op_count;
pub use search::{Case, Search};

use crate::syntax::PrintOptions;
use mend::{Filler, Mending};
use module::Module;
use search::Cuttable;

type Stage = (sites::Finder, Mending);

/// A bug often needs its op to stay alive, so these stages return the values that they leave unused.
const ALIVE: Mending = Mending { filler: Filler::Argument, keeps_alive: true, guess: 0 };
const PLAIN: Mending = Mending { keeps_alive: false, ..ALIVE };

/// These remove the bulk, and repeat until they find nothing.
const COARSE: &[Stage] = &[(sites::ops, ALIVE), (sites::blocks, ALIVE), (sites::regions, ALIVE)];

const FINE: &[Stage] = &[
    (sites::returned, PLAIN),
    (sites::ops, PLAIN),
    (sites::bypasses, PLAIN),
    (sites::ops, Mending { filler: Filler::Constant, ..PLAIN }),
    (sites::ops, Mending { guess: 1, ..PLAIN }),
    (sites::ops, Mending { guess: 2, ..PLAIN }),
    (sites::operands_and_results, PLAIN),
    (sites::arguments, PLAIN),
    (sites::attributes, PLAIN),
    (sites::constants, PLAIN),
];

/// Leaves the smallest module that it finds as the search's best.
pub fn shrink_module(search: &mut Search) {
    text::shrink(search, text::chunks);
    // A test may depend on something that printing loses, such as a comment.
    let options = loop {
        match reprint(search) {
            Some(options) => break options,
            None if text::shrink(search, text::lines) => {}
            None => return,
        }
    };
    let run = |search: &mut Search, stages: &[Stage]| {
        let gains = search.gains();
        stages.iter().for_each(|&(find, mending)| Module::shrink(search, options, find, mending));
        search.gains() > gains
    };
    loop {
        while run(search, COARSE) {}
        if !(run(search, FINE) | text::shrink(search, text::details)) {
            return;
        }
    }
}

/// Finds the plainest way to print the module under which the test still passes.
fn reprint(search: &mut Search) -> Option<PrintOptions> {
    let ir = crate::dialects::read_tolerantly(search.best().module.clone()).0;
    let forms = [(false, false), (true, false), (true, true)]
        .map(|(keep_names, locations)| [false, true].map(|generic| PrintOptions { generic, locations, keep_names }));
    forms.into_iter().flatten().find(|&options| {
        let case = search.best().with_module(crate::syntax::print_to_string(&ir, options));
        case == *search.best() || search.propose(case)
    })
}

/// Drops the passes that the test does not need.
pub fn shrink_pipeline(search: &mut Search) {
    struct Pipeline(Vec<Option<String>>);

    impl Cuttable for Pipeline {
        type Cut = usize;

        fn cut(&self, best: &Case, cuts: &[usize]) -> Option<(Self, Case)> {
            let mut passes = self.0.clone();
            cuts.iter().for_each(|&index| passes[index] = None);
            let case = Case { module: best.module.clone(), passes: passes.iter().flatten().cloned().collect() };
            Some((Self(passes), case))
        }
    }

    loop {
        let passes = Vec::from_iter(search.best().passes.iter().cloned().map(Some));
        // The last go first, as a pass seldom works without those before it.
        let cuts = (0..passes.len()).rev().collect();
        if !search.sweep(Pipeline(passes), vec![cuts]) {
            return;
        }
    }
}
