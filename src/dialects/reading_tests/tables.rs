//! A user's table comes in links, from anyone. Whatever it holds, reading and passes must end without a panic.

use super::fuzz::{mutate, print_every_way};
use super::with_deep_stack;
use crate::dialects::{REGISTRY, read, read_tolerantly};
use crate::ir::Context;
use crate::passes::PASSES;
use crate::rewrite::{Journal, parse_pipeline, run_stage};
use crate::testing::check_mutants;
use fastrand::Rng;

const TABLE: &str = include_str!("../../../tests/fixtures/v2-brew.table");
const INPUTS: [&str; 2] =
    [include_str!("../../../tests/dialects/brew.mlir"), include_str!("../../../tests/dialects/brew-generic.expected")];

/// Gives whether the input was valid under the table.
fn exercise(table: &str, input: &str) -> bool {
    // SAFETY: nothing leaves the closure but a bool.
    unsafe { Context::new() }.enter(|| {
        if REGISTRY.add_table(table).is_err() {
            return false;
        }
        print_every_way(&read_tolerantly(input.to_owned()).0);
        let Ok(mut ir) = read(input.to_owned()) else { return false };
        let stages =
            parse_pipeline("cse,canonicalize,loop-invariant-code-motion,inline,sccp,symbol-dce", &PASSES).unwrap();
        if stages.iter().all(|stage| run_stage(&mut ir, &mut Journal::default(), stage).is_ok()) {
            print_every_way(&ir);
        }
        true
    })
}

/// Swaps words between entries, which keeps the JSON whole and so reaches the loader.
fn with_swapped_word(table: &str, rng: &mut Rng) -> String {
    const TRAITS: &str = "ConstantLike IsTerminator SymbolTable FunctionOpInterface LoopLikeOpInterface CallOpInterface \
                          AttrSizedOperandSegments AttrSizedResultSegments Elementwise SameOperandsAndResultType ReturnLike";
    let mut pieces: Vec<&str> = table.split('"').collect();
    if pieces.len() < 2 {
        return table.to_owned();
    }
    let word = |rng: &mut Rng| rng.usize(..pieces.len() / 2) * 2 + 1;
    let (at, other) = (word(rng), word(rng));
    pieces[at] =
        if rng.bool() { pieces[other] } else { rng.choice(TRAITS.split_whitespace().collect::<Vec<_>>()).unwrap() };
    pieces.join("\"")
}

#[test]
fn mutated_tables_never_panic() {
    with_deep_stack(|| {
        assert!(INPUTS.iter().all(|input| exercise(TABLE, input)));
        let edit = |(table, _): &mut (String, &str), rng: &mut Rng| {
            *table = if rng.u8(..3) == 0 { mutate(table, rng) } else { with_swapped_word(table, rng) };
        };
        let originals = INPUTS.map(|input| (TABLE.to_owned(), input));
        let valid = check_mutants(200, &originals, edit, |(table, input)| exercise(table, input));
        assert!(valid > 0.05, "the input is valid under only {valid} of the mutants");
    });
}
