//! Mutates the project's own IR files and reads them both ways.
//!
//! `FUZZ_FOLDER` names other `.mlir` files to start from.

use super::with_deep_stack;
use crate::dialects::{REGISTRY, read, read_tolerantly};
use crate::ir::Ir;
use crate::syntax::{PrintOptions, parse_each_op_in_full, parse_tolerantly, print_to_string};
use crate::testing::{check_mutants, files_under};
use fastrand::Rng;

#[rustfmt::skip]
const SPLINTERS: &[&str] = &[
    "{", "}", "(", ")", "[", "]", "<", ">", "\"", ",", ":", "=", "\n", " ", "->", "//", "%0", "%arg0", "%0#1", "%r:2 = ", "^bb0",
    "^bb1:", "@f", "@\"", "#a", "!t.x<", "-", "0", "-1", "0x", "9223372036854775807", "1.0", "i0", "i1", "f32", "index", "?x", "*x",
    "tensor<f32>", "dense<", "loc(", "return", "t.op", "{-#", "\\", "é", "\0", "{}", "{\n}", "() -> ()", "unit", "[]",
];

/// Words and single other characters.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_.%^".contains(byte);
    let runs = text.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b));
    runs.map(|run| std::str::from_utf8(run).unwrap()).collect()
}

pub(super) fn mutate(text: &str, rng: &mut Rng) -> String {
    let mut pieces = if rng.u8(..4) == 0 { text.split_inclusive('\n').collect() } else { tokens(text) };
    if pieces.is_empty() {
        return String::new();
    }
    let (at, other) = (rng.usize(..pieces.len()), rng.usize(..pieces.len()));
    let first_byte = pieces[at].bytes().next();
    match rng.u8(..10) {
        0 => pieces.truncate(at),
        1 => drop(pieces.remove(at)),
        2 => drop(pieces.drain(at..pieces.len().min(at + rng.usize(..8)))),
        3 => pieces.swap(at, other),
        4 => pieces.insert(at, pieces[other]),
        5 => pieces.insert(at, SPLINTERS[rng.usize(..SPLINTERS.len())]),
        6 => pieces[at] = SPLINTERS[rng.usize(..SPLINTERS.len())],
        // Like for like, which often stays well-formed and so reaches the verifier.
        _ => {
            pieces[at] = pieces[other..].iter().find(|piece| piece.bytes().next() == first_byte).unwrap_or(&pieces[at])
        }
    }
    pieces.concat()
}

pub(super) fn print_every_way(ir: &Ir) -> [String; 3] {
    let plain = PrintOptions::default();
    [plain, PrintOptions { generic: true, ..plain }, PrintOptions { keep_names: true, locations: true, ..plain }]
        .map(|options| print_to_string(ir, options))
}

fn check_line_cache_changes_nothing(text: &str) {
    let [quick, full] = [parse_tolerantly, parse_each_op_in_full].map(|parse| {
        let (ir, errors) = parse(text.to_owned().into(), &REGISTRY);
        let ops = ir.walk(ir.root()).map(|op| {
            let operands: Vec<_> = ir.operands(op).map(|value| (value, ir.ty(value))).collect();
            let parts = (operands, ir.result_types(op).collect::<Vec<_>>(), ir.successors(op).collect::<Vec<_>>());
            (
                op,
                ir.name(op),
                ir.offset(op),
                parts,
                ir.attrs(op),
                ir.properties(op),
                ir.location(op),
                ir.inferred_syntax(op).cloned(),
            )
        });
        (ops.collect::<Vec<_>>(), errors)
    });
    assert_eq!((quick.0.len(), quick.1), (full.0.len(), full.1));
    quick.0.iter().zip(&full.0).for_each(|(quick, full)| assert_eq!(quick, full));
}

/// Tells whether the text is valid.
fn check(text: &str) -> bool {
    let (ir, errors) = read_tolerantly(text.to_owned());
    assert!(errors.iter().all(|error| text.is_char_boundary(error.at as usize)));
    let printed = print_every_way(&ir);
    check_line_cache_changes_nothing(text);
    let strict = match read(text.to_owned()) {
        Ok(strict) => strict,
        // Only a tolerant reader lets a keyword of a later version pass.
        Err(error)
            if errors.iter().any(|found| found.code == crate::ir::Code::UnknownSyntax && found.at <= error.at) =>
        {
            return false;
        }
        Err(error) => {
            assert_eq!(errors.iter().find(|found| found.is_error()), Some(&*error));
            return false;
        }
    };
    assert_eq!(errors.iter().find(|found| found.is_error()), None);
    assert_eq!(print_every_way(&strict), printed);
    // Garbled unknown syntax need not read the same once it is laid out anew.
    if ir.walk(ir.root()).all(|op| ir.inferred_syntax(op).is_none()) {
        let generic = &printed[1];
        assert_eq!(&print_every_way(&read(generic.clone()).unwrap())[1], generic);
    }
    true
}

#[test]
fn mutated_files_never_panic_and_both_readers_agree() {
    with_deep_stack(|| {
        let mut originals = Vec::new();
        for path in files_under(std::env::var_os("FUZZ_FOLDER").unwrap_or("tests".into())) {
            let text = std::fs::read_to_string(path).unwrap();
            if let Ok(mut ir) = read(text.clone()) {
                // The generic form can say what no custom form can.
                originals.push(print_to_string(&ir, PrintOptions { generic: true, ..PrintOptions::default() }));
                ir.locate_in_source("file.mlir", &|at| (at, 1));
                originals.push(print_to_string(&ir, PrintOptions { locations: true, ..PrintOptions::default() }));
            }
            // In a second copy, every line has a cached line.
            originals.extend([format!("module {{\n{text}}}\n").repeat(2), text]);
        }
        let valid = check_mutants(400, &originals, |text, rng| *text = mutate(text, rng), |text| check(text));
        assert!(valid > 0.05, "only {valid} of the mutants are valid");
    });
}
