//! Mutates PDLL texts by tokens and by characters. Each must be refused with a place, or else be safe to apply.
//! `FUZZ_ROUNDS` and `FUZZ_SEED` make a longer run.

use super::errors::REFUSED;
use super::rewriting::{APPLIED, MODULE};
use super::run;
use crate::ir::Context;
use crate::pdll::Patterns;
use crate::pdll::lexer::tokens;
use crate::syntax::{PrintOptions, print_to_string};
use fastrand::Rng;

const STRAY: &[&str] = &["é", "\"", "\\", "[{", "}]", "\0", "\n", "//", "99999999999999999999", "\u{1F600}", "#", "-"];

fn mutated(random: &mut Rng, corpus: &[Vec<&str>]) -> String {
    // The texts that apply come first, and their mutants reach furthest.
    let choices = if random.u8(..4) > 0 { APPLIED.len() } else { corpus.len() };
    let mut words = corpus[random.usize(..choices)].clone();
    for _ in 0..random.usize(1..4) {
        let (at, donor) = (random.usize(..words.len()), &corpus[random.usize(..corpus.len())]);
        let from = random.usize(..donor.len());
        let piece = &donor[from..donor.len().min(from + random.usize(1..12))];
        let is_name = |word: &&str| word.starts_with(char::is_alphabetic);
        match random.u8(..8) {
            0 if words.len() > 1 => drop(words.remove(at)),
            1 => words[at] = donor[from],
            2 => drop(words.splice(at..at, piece.iter().copied())),
            3 => words.insert(at, STRAY[random.usize(..STRAY.len())]),
            4 => words.extend(donor),
            _ => {
                let names: Vec<usize> = (0..words.len()).filter(|&index| is_name(&words[index])).collect();
                if let Some((&to, &from)) = random.choice(&names).zip(random.choice(&names)) {
                    words[to] = words[from];
                }
            }
        }
    }
    let mut text = words.join(" ");
    if random.u8(..16) == 0 {
        text.truncate(text.floor_char_boundary(random.usize(..=text.len())));
    }
    text
}

/// Tells whether the text was accepted.
fn try_text(text: &str) -> bool {
    let patterns = Patterns::compile(text);
    assert!(patterns.diagnostics.iter().all(|it| text.is_char_boundary(it.at as usize) && !it.message.is_empty()));
    if patterns.error().is_some() {
        return false;
    }
    let (mut ir, journal, _) = run(&patterns, MODULE);
    print_to_string(&ir, PrintOptions { generic: true, ..PrintOptions::default() });
    journal.seek(&mut ir, journal.changes.len(), 0);
    assert!(crate::analysis::verify(&ir).is_ok());
    true
}

#[test]
fn no_text_panics_or_hangs() {
    let setting = |name, default: u64| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let texts: Vec<String> = APPLIED.iter().chain(REFUSED).map(|case| case.0.replace('‸', "")).collect();
    let corpus: Vec<Vec<&str>> =
        texts.iter().map(|text| tokens(text).iter().map(|token| token.text).collect()).collect();
    let (mut random, rounds, mut accepted) =
        (Rng::with_seed(setting("FUZZ_SEED", 17)), setting("FUZZ_ROUNDS", 4000), 0);
    for _ in 0..rounds.div_ceil(1000) {
        // SAFETY: only a count leaves the context.
        unsafe { Context::new() }.enter(|| {
            for _ in 0..1000 {
                let text = mutated(&mut random, &corpus);
                let outcome = std::panic::catch_unwind(|| try_text(&text));
                accepted += u64::from(outcome.unwrap_or_else(|_| panic!("on {text:?}")));
            }
        });
    }
    println!("{accepted} of {rounds} texts were accepted and applied");
    assert!(accepted * 100 > rounds, "too few mutants reach the matcher");
}
