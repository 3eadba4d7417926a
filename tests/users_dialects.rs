//! `--dialect`, with the real llvm-tblgen. The expected texts are those of `Brew.td` compiled against MLIR 22.

mod support;

use expect_test::expect_file;
use std::process::Command;
use support::{json_of, run};

const BREW: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/dialects/Brew.td");
const ORDER: &str = include_str!("dialects/brew.mlir");

fn opt(flags: &[&str], input: &str) -> (i32, String, String) {
    run(&[&["opt", "-", "--dialect", BREW], flags].concat(), input)
}

fn in_function(body: &str) -> String {
    format!("func.func @f(%x: f32, %n: index, %t: tensor<4xf32>, %w: !brew.water) {{\n{body}\nreturn\n}}")
}

#[test]
fn a_dialect_is_read_printed_and_optimised_as_its_own_compiler_does_it() {
    let (custom, generic) = (opt(&[], ORDER).1, opt(&["--mlir-print-op-generic"], ORDER).1);
    expect_file!["dialects/brew.expected"].assert_eq(&custom);
    expect_file!["dialects/brew-generic.expected"].assert_eq(&generic);
    expect_file!["dialects/brew-cse.expected"].assert_eq(&opt(&["--cse"], ORDER).1);
    assert_eq!(opt(&[], &generic).1, custom);
}

#[test]
fn what_breaks_a_definition_is_refused_on_its_line() {
    for (body, cause) in [
        (
            "brew.grind %x : f32 -> tensor<4xf32>",
            "operand #0 must be ranked tensor of 32-bit float or 16-bit float values",
        ),
        ("brew.grind %t : tensor<4xf32> -> tensor<5xf32>", "all of {beans, grounds} have same shape"),
        ("brew.grind %t as powder : tensor<4xf32> -> tensor<4xf32>", "one of: coarse, fine, extra-fine"),
        ("brew.steep %w for %n for %n into <f32>", "the clause 'for' can appear only once"),
        ("brew.steep %w bars = 0 into <f32>", "whose value is positive"),
        ("brew.steep %w by #brew.recipe<name = \"tea\"> into <f32>", "the parameter 'iced' is missing"),
        ("\"brew.split\"(%x) : (f32) -> (f32, f32)", "requires attribute 'share'"),
        ("\"brew.split\"(%x) {share = 0.5 : f32} : (f32) -> (f32, f64)", "all of {whole, left, right} have same type"),
        ("builtin.module { \"brew.menu\"() ({}) {sym_name = \"m\"} : () -> () }", "region with 1 blocks"),
    ] {
        let (status, _, said) = opt(&[], &in_function(body));
        assert!(status == 1 && said.starts_with("<stdin>:2:") && said.contains(cause), "{body}\n{said}");
    }
}

#[test]
fn an_op_whose_syntax_is_code_is_kept_as_written_and_is_still_pure() {
    let body = "%a = brew.froth %x slowly\n%b = brew.froth %x slowly\n%c = brew.froth %x fast\n\"t.use\"(%a, %b, %c) : (f32, f32, f32) -> ()";
    let (status, output, _) = opt(&["--cse", "--keep-names"], &in_function(body));
    assert!(status == 0 && output.contains("%a = brew.froth %x slowly") && output.contains("(%a, %a, %c)"), "{output}");
}

#[test]
fn a_misspelt_op_of_the_dialect_gets_its_likely_name() {
    let found = json_of(&["inspect", "-", "--json", "--dialect", BREW], &in_function("%v = brew.tpa"));
    assert_eq!(found["diagnostics"][0]["message"], "'brew.tpa' is not a known op; did you mean 'brew.tap'?");
}

#[test]
fn a_file_that_defines_nothing_is_named() {
    let mlir = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/dialects/brew.mlir");
    let (status, _, said) = run(&["opt", "-", "--dialect", mlir], "");
    assert!(status == 1 && said.contains("brew.mlir: expected the output of `llvm-tblgen --dump-json`"), "{said}");
}

#[test]
fn a_built_in_table_is_what_the_importer_makes_today() {
    let include = Command::new("llvm-config-22").arg("--includedir").output().unwrap().stdout;
    let include = String::from_utf8(include).unwrap().trim().to_owned();
    let source = format!("{include}/mlir/Dialect/Vector/IR/VectorOps.td");
    let records = Command::new("llvm-tblgen-22").args(["--dump-json", "-I", &include, &source]).output().unwrap();
    let table = run(&["internal-import", "vector"], std::str::from_utf8(&records.stdout).unwrap()).1;
    assert!(table == include_str!("../src/dialects/tables/vector.txt"), "run src/dialects/tables/import");
}
