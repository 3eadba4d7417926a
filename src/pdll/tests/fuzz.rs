//! Mutates PDLL texts by tokens and by characters. Each must be refused with a place, or else be safe to apply.

use super::errors::REFUSED;
use super::rewriting::{APPLIED, MODULE};
use super::run;
use crate::ir::Context;
use crate::pdll::Patterns;
use crate::pdll::lexer::tokens;
use crate::syntax::{PrintOptions, print_to_string};
use crate::testing::check_mutants;
use fastrand::Rng;

const STRAY: &[&str] = &["é", "\"", "\\", "[{", "}]", "\0", "\n", "//", "99999999999999999999", "\u{1F600}", "#", "-"];

fn mutate(text: &mut String, random: &mut Rng, corpus: &[String]) {
    let words_of = |text| -> Vec<&str> { tokens(text).iter().map(|token| token.text).collect() };
    let (mut words, donor) = (words_of(text), words_of(&corpus[random.usize(..corpus.len())]));
    let (at, from) = (random.usize(..words.len()), random.usize(..donor.len()));
    let piece = &donor[from..donor.len().min(from + random.usize(1..12))];
    match random.u8(..8) {
        0 => drop(words.remove(at)),
        1 => words[at] = donor[from],
        2 => drop(words.splice(at..at, piece.iter().copied())),
        3 => words.insert(at, STRAY[random.usize(..STRAY.len())]),
        4 => words.extend(&donor),
        _ => {
            let is_name = |&index: &usize| words[index].starts_with(char::is_alphabetic);
            let names: Vec<usize> = (0..words.len()).filter(is_name).collect();
            if let Some((&to, &from)) = random.choice(&names).zip(random.choice(&names)) {
                words[to] = words[from];
            }
        }
    }
    *text = words.join(" ");
    if random.u8(..32) == 0 {
        text.truncate(text.floor_char_boundary(random.usize(..=text.len())));
    }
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
fn no_mutated_text_panics_or_hangs() {
    // The texts that apply come thrice, as their mutants reach furthest.
    let cases = [APPLIED; 3].into_iter().flatten().chain(REFUSED);
    let corpus: Vec<String> = cases.map(|case| case.0.replace('‸', "")).collect();
    // SAFETY: only a bool leaves the context.
    let check = |text: &String| unsafe { Context::new() }.enter(|| try_text(text));
    let accepted = check_mutants(2000, &corpus, |text, random| mutate(text, random, &corpus), check);
    assert!(accepted > 0.01, "only {accepted} of the mutants reach the matcher");
}
