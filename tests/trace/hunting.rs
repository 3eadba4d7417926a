//! `opscope bisect` and `opscope reduce`.

use super::support::{json_of, run};
use super::{MLIR_OPT, SHOP, SHOP_OPT, trace};
use serde_json::json;

const BILL: &str = include_str!("bill.mlir");
const HAS_DIVISION: &str = "grep -q arith.divsi \"$1\"";

fn op_count(module: &str) -> usize {
    json_of(&["inspect", "-", "--json"], module)["ops"].as_array().unwrap().len()
}

/// A log with a dump of each module.
fn log_of(modules: &[String]) -> String {
    let dump = |(step, module)| format!("// -----// IR Dump After P{step} (p{step}) //----- //\n{module}\n\n");
    modules.iter().enumerate().map(dump).collect()
}

fn computing(op: &str) -> String {
    format!(
        "module {{\n  func.func @main(%a: i32) -> i32 {{\n    %0 = {op} %a, %a : i32\n    return %0 : i32\n  }}\n}}\n"
    )
}

#[test]
fn a_wrong_pattern_is_named_and_its_input_cut_down() {
    let command = [&SHOP_OPT, "--cse", "--cheapen", "--canonicalize"];
    let found = json_of(&["bisect", "-", "--json"], &trace(&command, BILL).1);
    assert_eq!(
        [&found["step"], &found["pass"], &found["pattern"]],
        [&json!(2), &json!("cheapen"), &json!("SignedDivideByShift")]
    );

    let (status, small, said) = run(&[&["reduce", "--miscompiles", "--"], &command[..]].concat(), BILL);
    assert!(status == 0 && op_count(&small) < 10 && small.contains("arith.divsi"), "{said}{small}");
    assert!(
        small.contains("%s '--pass-pipeline=builtin.module(cheapen)'\n") && small.contains("// CHECK: "),
        "{small}"
    );
    let shown = run(&["bisect", "-"], &trace(&[&SHOP_OPT, "--cheapen"], &small).1).1;
    assert!(
        ["SignedDivideByShift", "arguments  -1 : i32", "+     %0 = arith.shrsi"].iter().all(|it| shown.contains(it)),
        "{shown}"
    );
}

#[test]
fn the_first_of_many_rewrites_is_found() {
    let link = |n: usize| format!("%{} = arith.{} %{n}, %two : i64\n", n + 1, if n == 40 { "divsi" } else { "muli" });
    let chain: String = (0..70).map(link).collect();
    let module =
        format!("func.func @main(%0: i64) -> i64 {{\n%two = arith.constant 2 : i64\n{chain}return %70 : i64\n}}");
    let log = trace(&[&SHOP_OPT, "--cheapen"], &module).1;
    let found = json_of(&["bisect", "-", "--json", "--test", HAS_DIVISION], &log);
    assert_eq!([&found["rewrite"], &found["pattern"]], [&json!(41), &json!("SignedDivideByShift")]);
}

#[test]
fn a_sound_lowering_is_not_blamed() {
    let module = "func.func @main(%a: tensor<2x3xf32>, %b: tensor<3x2xf32>, %k: i32) -> (tensor<2x2xf32>, i32) {
      %zeros = arith.constant dense<0.0> : tensor<2x2xf32>
      %0 = linalg.matmul ins(%a, %b : tensor<2x3xf32>, tensor<3x2xf32>) outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
      return %0, %k : tensor<2x2xf32>, i32 }";
    let bufferize =
        "--one-shot-bufferize=bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map";
    for middle in ["--cse", "--buffer-results-to-out-params=modify-public-functions"] {
        let passes = [bufferize, middle, "--convert-linalg-to-loops", "--convert-scf-to-cf", "--convert-to-llvm"];
        let log = trace(&[&[MLIR_OPT], &passes[..]].concat(), module).1;
        let shown = run(&["bisect", "-"], &log).1;
        assert!(shown.starts_with("No step computes something else"), "{shown}");
        assert_eq!(json_of(&["bisect", "-", "--json"], &log.replace("llvm.fadd", "llvm.fsub"))["step"], 5);
    }
}

#[test]
fn a_step_that_cannot_be_run_is_a_suspect_and_no_more() {
    let [sum, product, unknown] = ["arith.addi", "arith.muli", "shop.add"].map(computing);
    let bisect =
        |modules: &[&String]| run(&["bisect", "-"], &log_of(&Vec::from_iter(modules.iter().copied().cloned())));
    let shown = bisect(&[&sum, &unknown, &sum]).1;
    assert!(
        shown.contains("none computes something else") && shown.contains("Not run: step 1: cannot run shop.add"),
        "{shown}"
    );
    let shown = bisect(&[&sum, &unknown, &product]).1;
    assert!(shown.starts_with("Step 2 is the first") && shown.contains("may lie in anything after 0"), "{shown}");
    assert!(bisect(&[&unknown, &sum, &product]).1.contains("compared with step 1"));
    assert!(bisect(&[&sum, &product, &sum]).1.starts_with("Step 1 is the first"));
    let (status, _, said) = bisect(&[&unknown, &unknown]);
    assert!(status == 1 && said.contains("no step can be run"), "{said}");
}

#[test]
fn without_a_main_each_public_function_is_checked_once_the_log_shows_it() {
    let function = |name: &str, op: &str| {
        format!("func.func @{name}(%a: i32) -> i32 {{\n  %0 = {op} %a, %a : i32\n  return %0 : i32\n}}")
    };
    let dumps = [("f", "arith.addi"), ("g", "arith.addi"), ("h", "shop.add"), ("f", "arith.addi"), ("g", "arith.muli")];
    let dump =
        |(index, (name, op))| format!("// -----// IR Dump After P{} //----- //\n{}\n\n", index / 3, function(name, op));
    let found = json_of(&["bisect", "-", "--json"], &dumps.into_iter().enumerate().map(dump).collect::<String>());
    assert!(found["step"] == 4 && found["summary"].as_str().unwrap().starts_with("in @g, result 0"), "{found}");
    assert!(found["functions_not_run"]["h"].is_string(), "{found}");
}

#[test]
fn a_test_of_the_users_decides_a_bisection() {
    let log = log_of(&["shop.add", "shop.skip", "shop.mul", "shop.mul"].map(computing));
    let bisect = |test| run(&["bisect", "-", "--json", "--test", test], &log);
    let found =
        json_of(&["bisect", "-", "--json", "--test", "! grep -q skip \"$1\" || exit 125; grep -q add \"$1\""], &log);
    assert_eq!([&found["step"], &found["not_run"][0]["suspect"]], [&json!(2), &json!(true)]);
    assert!(bisect("true").1.starts_with("{\"step\":null,\"rewrite\":null,\"pattern\":null"));
    assert!(bisect("false").2.contains("at step 0, where it should still succeed, the test failed"));
}

#[test]
fn a_crash_keeps_its_op_and_its_pass() {
    let module = format!("{BILL}{SHOP}\"shop.item\"() {{crash, note = 3}} : () -> ()\n");
    let words =
        ["reduce", "--crashes", "--", &SHOP_OPT, "--allow-unregistered-dialect", "--cse", "--sell", "--symbol-dce"];
    let (status, small, said) = run(&words, &module);
    assert!(status == 0 && said.contains("3 passes to 1"), "{said}");
    assert!(small.ends_with("module {\n  \"shop.item\"() {crash} : () -> ()\n}\n"), "{small}");
    assert!(small.contains("--allow-unregistered-dialect '--pass-pipeline=builtin.module(sell)'"), "{small}");
    assert!(run(&words, BILL).2.contains("succeeds on the input"));
}

#[test]
fn a_reduction_that_makes_no_sense_is_refused_and_the_input_stays() {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] = ["in.mlir", "out.mlir"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    std::fs::write(&input, BILL).unwrap();
    let refusals = [
        ("false", &output, 1, "on the input, the test failed"),
        ("./mine.sh \"$1\"", &output, 1, "absolute paths"),
        ("true", &output, 1, "on an empty module too"),
        ("sleep 60", &output, 1, "did not end within 1 s"),
        (HAS_DIVISION, &input, 2, "never overwritten"),
    ];
    for (test, target, wanted, words) in refusals {
        let (status, _, said) = run(&["reduce", &input, "--timeout=1", "--test", test, "-o", target], "");
        assert!(status == wanted && said.contains(words) && !std::path::Path::new(&output).exists(), "{said}");
    }
    let spoiling = format!("{HAS_DIVISION} && echo > \"$1\"");
    assert_eq!(run(&["reduce", &input, "--test", &spoiling, "-o", &output], "").0, 0);
    assert_eq!(std::fs::read_to_string(&input).unwrap(), BILL);
    let small = std::fs::read_to_string(&output).unwrap();
    assert!(small.starts_with("// RUN: not sh -c ") && op_count(&small) == 4, "{small}");
}

#[test]
fn an_interrupted_reduction_leaves_the_best_so_far() {
    let test =
        format!("grep -q @main \"$1\" || ! {HAS_DIVISION} || grep -q scf.if \"$1\" || kill -INT $PPID; {HAS_DIVISION}");
    let (status, best, said) = run(&["reduce", "-", "-j1", "--test", &test], BILL);
    assert!(status == 1 && said.contains("interrupted"), "{said}");
    assert!(best.contains("arith.divsi") && op_count(&best) < op_count(BILL), "{best}");
}
