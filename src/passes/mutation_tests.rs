//! Runs the passes on mutated copies of their tests. Whatever still verifies may be refused, but a pass must neither panic
//! nor succeed and leave IR that does not verify.

use super::PASSES;
use crate::analysis::verify;
use crate::dialects::read;
use crate::ir::Ir;
use crate::rewrite::{Journal, Stage, parse_pipeline, run_unverified};
use crate::testing::{check_mutants, files_under, pipeline_of};
use fastrand::Rng;
use std::ops::Range;

/// A random run of bytes that starts with one that `starts` picks, and goes on while `continues` does.
fn token(text: &str, random: &mut Rng, starts: fn(&u8) -> bool, continues: fn(&u8) -> bool) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let start = random.choice((0..bytes.len()).filter(|&at| starts(&bytes[at])).collect::<Vec<_>>())?;
    Some(start..start + 1 + bytes[start + 1..].iter().take_while(|byte| continues(byte)).count())
}

/// Makes an edit after which IR often still verifies.
pub fn mutate(text: &mut String, random: &mut Rng) {
    try_to_mutate(text, random);
}

/// `None` if the text has nothing of the kind that was drawn.
fn try_to_mutate(text: &mut String, random: &mut Rng) -> Option<()> {
    let is_name: fn(&u8) -> bool = |byte| byte.is_ascii_alphanumeric() || b"_#".contains(byte);
    let value = |random: &mut Rng| token(text, random, |&byte| byte == b'%', is_name);
    let line = |random: &mut Rng| token(text, random, |&byte| byte == b'\n', |&byte| byte != b'\n');
    let (range, replacement) = match random.u8(0..7) {
        0 | 1 => (value(random)?, text[value(random)?].to_owned()),
        2 => (line(random)?, String::new()),
        3 => {
            let number = token(text, random, u8::is_ascii_digit, u8::is_ascii_digit)?;
            (number, random.choice(["0", "1", "3", "-1", "?", "9223372036854775807"])?.to_owned())
        }
        // An attribute gets another name, and so goes missing.
        4 => (
            token(text, random, |&byte| byte == b'=', |_| false)
                .map(|sign| sign.start.saturating_sub(1)..sign.start)?,
            "x ".to_owned(),
        ),
        5 => {
            let shape =
                token(text, random, |&byte| byte == b'<', |byte| byte.is_ascii_digit() || b"x?".contains(byte))?;
            let (old, new) = (
                format!("tensor{}", &text[shape]),
                random.choice(["tensor<", "tensor<*x", "tensor<?x", "tensor<0x", "tensor<2x0x"])?,
            );
            *text = text.replace(&old, new);
            return Some(());
        }
        // A word after its name makes an op one in unknown syntax.
        _ => (token(text, random, |&byte| byte == b'.', is_name).map(|name| name.end..name.end)?, " odd".to_owned()),
    };
    text.replace_range(range, &replacement);
    Some(())
}

/// What a pass may break on odd input. tf-opt and litert-opt end in an error on each such mutant too.
const AS_THE_ORIGINAL: [(&str, &str); 5] = [
    ("tfl-quantize", "doesn't match function result type"),
    ("tfl-quantize", "violate the same scale constraint"),
    ("tf-tensor-array-ops-decomposition", "don't have broadcast-compatible shapes"),
    ("tf-tensor-list-ops-decomposition", "doesn't match function result type"),
    ("tf-tpu-cluster-formation", "does not dominate this use"),
];

/// What is wrong after the first pass that succeeds and breaks the module.
fn breakage(ir: &mut Ir, stages: &[Stage]) -> Option<String> {
    // The verifier lets an unknown op end a function, and the originals then take its operands for the results.
    let lacks_return = |function| ir.children(function).last().is_some_and(|last| ir.def(last).is_none());
    let is_sound = !ir.collect_named(ir.root(), "func.func").into_iter().any(lacks_return);
    for stage in stages {
        run_unverified(ir, &mut Journal::recording(), stage).ok()?;
        if let Err(fault) = verify(ir) {
            let is_known =
                AS_THE_ORIGINAL.iter().any(|&(flag, cause)| flag == stage.pass.flag && fault.message.contains(cause));
            return (is_sound && !is_known).then(|| format!("after {}: {}", stage.pass.flag, fault.message));
        }
    }
    None
}

#[test]
fn no_pass_panics_on_mutated_input_that_verifies_or_breaks_it() {
    let original = |path| {
        let text = std::fs::read_to_string(path).unwrap();
        let code = text.lines().map(|line| format!("\n{}", line.split("//").next().unwrap()));
        (format!("{}, canonicalize, cse", pipeline_of(&text)), code.filter(|line| line.is_ascii()).collect())
    };
    let originals: Vec<(String, String)> = files_under("tests/passes").into_iter().map(original).collect();
    let check = |(pipeline, text): &(String, String)| {
        let Ok(mut ir) = read(text.clone()) else { return false };
        assert_eq!(breakage(&mut ir, &parse_pipeline(pipeline, &PASSES).unwrap()), None);
        true
    };
    let valid = check_mutants(2000, &originals, |(_, text), random| mutate(text, random), check);
    assert!(valid > 0.05, "only {valid} of the mutants verify");
}

#[test]
fn no_pipeline_text_panics() {
    let mut random = Rng::with_seed(2);
    let pieces = [
        "cse",
        "canonicalize",
        "func.func",
        "(",
        ")",
        "{",
        "}",
        ",",
        " ",
        "=",
        "\"",
        "'",
        "é",
        "-",
        "top-down",
        "max-iterations",
    ];
    for _ in 0..20_000 {
        let text: String = (0..random.usize(0..10)).map(|_| random.choice(pieces).unwrap()).collect();
        if let Err(error) = parse_pipeline(&text, &PASSES) {
            assert!(text.is_char_boundary(error.at), "{text}");
        }
    }
}
