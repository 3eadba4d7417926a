//! The files in `tests/bytecode` were written by real tools from the `.mlir` files beside them: see docs/contributing.md.

use super::reader::Fault;
use super::{MAGIC, to_text};
use crate::dialects;
use crate::syntax::{PrintOptions, print_to_string};
use std::fs;
use std::path::PathBuf;

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/bytecode")
}

fn text_of(bytes: &[u8]) -> String {
    to_text(bytes).expect("bytecode").unwrap_or_else(|error| panic!("{error}"))
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(folder().join(name)).unwrap()
}

/// The names of the binary files.
fn fixtures() -> Vec<String> {
    let names = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = names.filter(|name| !name.ends_with(".mlir")).collect();
    names.sort();
    names
}

fn generic(text: String) -> String {
    let ir = dialects::read(text).unwrap_or_else(|error| panic!("{}", error.message));
    print_to_string(&ir, PrintOptions { generic: true, ..PrintOptions::default() })
}

#[test]
fn each_version_reads_as_its_source() {
    let names = fixtures().into_iter().filter(|name| name.matches('.').count() > 1).collect::<Vec<_>>();
    assert_eq!(names.len(), 13);
    for name in names {
        let source = fixture(&format!("{}.mlir", name.split('.').next().unwrap()));
        assert_eq!(generic(text_of(&fixture(&name))), generic(String::from_utf8(source).unwrap()), "{name}");
    }
}

#[test]
fn the_text_has_custom_syntax_and_locations() {
    let text = text_of(&fixture("ops.v6.mlirbc"));
    for wanted in ["arith.addi %arg4, %arg2 overflow<nsw> : i32 loc(#loc", "loc(\"model.py\":3:7)", "i1 loc(\"c\")"] {
        assert!(text.contains(wanted), "{wanted} in {text}");
    }
}

#[test]
fn debug_information_is_spelled_out() {
    let text = text_of(&fixture("debug-info.mlirbc"));
    for wanted in [
        "<tag = DW_TAG_base_type, name = \"int\", sizeInBits = 32, encoding = DW_ATE_signed>",
        "sizeInBits = 64, dwarfAddressSpace = 3>",
        "flags = \"Public|Vector\"",
        "line = 2, subprogramFlags = \"Definition|Optimized\"",
        "<[DW_OP_deref, DW_OP_LLVM_fragment(0, 8), DW_OP_LLVM_convert(8, DW_ATE_signed)]>",
        "mustProgress = true",
    ] {
        assert!(text.contains(wanted), "{wanted} in {text}");
    }
}

#[test]
fn a_jax_export_shows_its_module() {
    let text = text_of(&fixture("exported.jax"));
    assert!(text.contains("stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0]"), "{text}");
    assert!(to_text(b"module {}").is_none());
}

#[test]
fn every_cut_is_an_error_with_a_place() {
    let whole = fixture("ops.v6.mlirbc");
    for len in MAGIC.len()..whole.len() {
        let error = to_text(&whole[..len]).unwrap().unwrap_err();
        assert!(error.fault == Fault::Damaged && error.offset <= len, "cut at {len}: {error}");
    }
}

#[test]
fn mutated_files_give_text_or_an_error() {
    let files: Vec<Vec<u8>> = fixtures().iter().map(|name| fixture(name)).collect();
    let edit = |bytes: &mut Vec<u8>, random: &mut fastrand::Rng| {
        let at = random.usize(MAGIC.len()..bytes.len() - 9);
        match random.u8(..8) {
            0 => bytes[at..at + 9].copy_from_slice(&[0, 255, 255, 255, 255, 255, 255, 255, random.u8(..)]),
            1 => bytes[at] = random.u8(..),
            2..4 => bytes[at] = random.u8(..32) | 1,
            _ => bytes[at] ^= 1 << random.u8(..8),
        }
    };
    let read = crate::testing::check_mutants(1500, &files, edit, |bytes| {
        to_text(bytes).is_some_and(|text| text.inspect_err(|error| assert!(error.offset <= bytes.len())).is_ok())
    });
    assert!((0.05..0.95).contains(&read), "{read} of the mutants were read");
}

fn numbers(values: &[u64]) -> Vec<u8> {
    let encode = |&value: &u64| match value {
        ..128 => vec![(value as u8) << 1 | 1],
        _ => [&[0][..], &value.to_le_bytes()].concat(),
    };
    values.iter().flat_map(encode).collect()
}

/// Makes a file of version 6. Attribute 0 is the unknown location, and 1 the string `x`.
#[derive(Default)]
struct Handmade {
    op: (&'static str, &'static str),
    /// From index 2 on: whether it is of the op's dialect and not builtin, and its numbers.
    attrs: Vec<(bool, Vec<u64>)>,
    properties: Vec<u64>,
    ops: Vec<u8>,
}

impl Handmade {
    /// One op, whose attribute `x` is the last of these.
    fn with_attr(mut attrs: Vec<(bool, Vec<u64>)>) -> Self {
        let last = attrs.len() as u64 + 1;
        attrs.push((false, vec![1, 1, 1, last]));
        let ops = [numbers(&[2, 0]), vec![1], numbers(&[0, last + 1])].concat();
        Self { op: ("a", "op"), attrs, ops, ..Self::default() }
    }

    fn with_properties(op: (&'static str, &'static str), attrs: Vec<Vec<u64>>, properties: Vec<u64>) -> Self {
        let ops = [numbers(&[2, 0]), vec![64 | 16], numbers(&[0, 0, 2, 0])].concat();
        Self { op, attrs: attrs.into_iter().map(|attr| (false, attr)).collect(), properties, ops }
    }

    fn bytes(&self) -> Vec<u8> {
        let strings = ["builtin", self.op.0, self.op.1, "x", "private"].map(|string| format!("{string}\0"));
        let lengths: Vec<u64> = strings.iter().rev().map(|string| string.len() as u64).collect();
        // The one type is `() -> ()`.
        let entries = [&[(false, vec![15]), (false, vec![2, 3])], &self.attrs[..], &[(false, vec![2, 0, 0])]].concat();
        let size = |entry: &(bool, Vec<u64>)| numbers(&[entry.0.into(), 1, (numbers(&entry.1).len() as u64) << 1 | 1]);
        let sections = [
            (0, [numbers(&[5]), numbers(&lengths), strings.concat().into()].concat()),
            (1, numbers(&[2, 0, 2, 1, 1, 1, 5])),
            (2, entries.iter().flat_map(|entry| numbers(&entry.1)).collect()),
            (3, numbers(&[entries.len() as u64 - 1, 1]).into_iter().chain(entries.iter().flat_map(size)).collect()),
            (4, self.ops.clone()),
            (8, [numbers(&[1, numbers(&self.properties).len() as u64]), numbers(&self.properties)].concat()),
        ];
        let section = |(id, data): (u8, Vec<u8>)| [vec![id], numbers(&[data.len() as u64]), data].concat();
        [MAGIC, b"\x0dtest\0", &sections.map(section).concat()].concat()
    }

    fn error(&self) -> String {
        to_text(&self.bytes()).unwrap().unwrap_err().to_string()
    }
}

#[test]
fn what_cannot_be_decoded_is_shown_as_such() {
    let text = text_of(&Handmade::with_attr(vec![(true, vec![7, 1])]).bytes());
    assert!(text.contains(r#""a.op"() {x = #undecoded.attribute<"a", "0x0F03">}"#), "{text}");
    let text = text_of(&Handmade::with_properties(("a", "op"), vec![vec![4, 1]], vec![2]).bytes());
    assert!(text.contains(r#"{undecoded = {may_name = [@x], properties = "0x05"}}"#), "{text}");
    let text = text_of(&Handmade::with_properties(("func", "func"), Vec::new(), vec![1]).bytes());
    assert!(text.contains("\"undecoded.func.func\"()"), "{text}");
}

#[test]
fn properties_of_other_releases_are_matched_by_their_constraints() {
    let (function_type, name, private) = (2, 1, 3 << 1 | 1);
    let older = vec![0, function_type, 0, name, private];
    let newer = vec![0, function_type, 0, 0, 0, name, private, 0];
    for properties in [older, newer] {
        let file = Handmade::with_properties(("func", "func"), vec![vec![6, 0], vec![2, 4]], properties);
        assert!(text_of(&file.bytes()).contains("func.func private @x()"));
    }
}

#[test]
fn limits_hold() {
    let arrays = |count: u64, width| {
        Handmade::with_attr(
            (1..=count).map(|part| (false, [vec![0, width], vec![part; width as usize]].concat())).collect(),
        )
    };
    assert!(arrays(100, 2).error().contains("MiB of text"));
    assert!(arrays(10_000, 1).error().contains("nest more than 200"));
    assert!(Handmade::with_attr(vec![(false, vec![0, 1, 2])]).error().contains("attribute 2 contains itself"));
    assert!(Handmade::with_attr(vec![(false, vec![0, u64::MAX])]).error().contains("cannot fit"));
    let level = [numbers(&[2, 0]), vec![16], numbers(&[0, 2, 1, 0])].concat();
    let nested = Handmade { op: ("a", "op"), ops: level.repeat(10_000), ..Handmade::default() };
    assert!(nested.error().contains("regions nest more than 200"));
}
