use super::*;

fn dump(header: &str, body: &str) -> String {
    format!("// -----// IR Dump {header} //----- //\nmodule {{\n{body}\n}}\n\n\n")
}

fn function(ops: &str) -> String {
    format!("  func.func @f(%a: i32, %b: i64) {{\n    {ops}\n    return\n  }}")
}

fn log(parts: &[&str]) -> Log {
    Log::index(parts.concat().into()).unwrap()
}

/// The kind, the step, the names and the first origin's step.
fn summary(parts: &[&str]) -> Option<(Kind, usize, String, Option<usize>)> {
    let finding = diagnose(&log(parts), true)?;
    Some((finding.kind, finding.step, finding.names.join(" "), finding.origins.first().and_then(|origin| origin.pass)))
}

const MINIMA: &str = "%0 = arith.minsi %a, %a : i32\n    %1 = arith.minsi %b, %b : i64";

#[test]
fn an_illegal_op_is_told_by_its_types_and_blamed_on_the_pass_that_brought_it_back() {
    let (with, without) = (function(MINIMA), function(""));
    let error = "a.mlir:2:8: error: failed to legalize operation 'arith.minsi'\n\
                 a.mlir:2:8: note: see current operation: %7 = \"arith.minsi\"(%3, %3) : (i64, i64) -> i64\n";
    let dumps = [dump("After A (a)", &with), dump("After B (b)", &without), dump("After C (c)", &with)].concat();
    let parts = [&dumps, error, &dump("After D Failed (d)", &with)];
    assert_eq!(summary(&parts), Some((Kind::IllegalOp, 3, "arith.minsi".into(), Some(2))));
    let ir = crate::dialects::read_tolerantly(log(&parts).module_at(3)).0;
    let [(_, op)] = diagnose(&log(&parts), true).unwrap().ops[..] else { panic!("one op fits") };
    assert_eq!(ir.result_types(op).next().unwrap().to_string(), "i64");
    assert_eq!(summary(&[&dumps]), None);
}

#[test]
fn dominance_names_the_pass_that_parted_use_and_definition() {
    let (definition, user) = ("%0 = arith.addi %a, %a : i32", "%1 = arith.muli %0, %a : i32");
    let (sound, broken) =
        (function(&format!("{definition}\n    {user}")), function(&format!("{user}\n    {definition}")));
    let dumps = [dump("After A (a)", &sound), dump("After B (b)", &broken), dump("After C (c)", &broken)].concat();
    let found = summary(&[&dumps, "a.mlir:2:8: error: operand #0 does not dominate this use\n"]);
    assert_eq!(found, Some((Kind::VerifierError, 2, "arith.muli arith.addi".into(), Some(1))));
}

#[test]
fn ops_are_left_over_only_among_llvm_ops() {
    let kernel = |op| format!("  llvm.func @k(%a: f32) {{\n    %0 = {op} %a : f32\n    llvm.return\n  }}");
    let lowered = |op| summary(&[&dump("After L (convert-to-llvm)", &kernel(op))]);
    assert_eq!(lowered("math.exp"), Some((Kind::NotConverted, 0, "math.exp".into(), None)));
    assert_eq!(lowered("my.op"), Some((Kind::NotConverted, 0, "my.op".into(), None)));
    assert_eq!(lowered("llvm.fneg"), None);
    assert_eq!(summary(&[&dump("After CSE (cse)", &kernel("math.exp"))]), None);
}

#[test]
fn a_crash_points_at_the_last_whole_dump() {
    let cut =
        "// -----// IR Dump After B (b) //----- //\nmodule {\n  func.func @f() {\nStack dump:\n0.\tProgram arguments\n";
    assert_eq!(summary(&[&dump("After A (a)", &function("")), cut]), Some((Kind::Crash, 0, String::new(), None)));
}

#[test]
fn a_trace_tells_of_its_cycle() {
    let error = "error: opt did not end within 5 s in a; these patterns undo each other, and never converge: \
                 P on 'x.a', then Q on 'x.b'\n";
    let found = summary(&[error, &dump("After A Failed (a)", &function(""))]);
    assert_eq!(found, Some((Kind::NoConvergence, 0, "x.a x.b".into(), None)));
}

#[test]
fn repeated_rewrites_are_a_cycle_only_if_the_driver_does_not_end() {
    let rule = "//===-------------------------------------------===//";
    let tagged = |text: String| String::from_iter(text.lines().map(|line| format!("[greedy-rewriter:1] {line}\n")));
    let rewrite = |pattern, op| {
        tagged(format!(
            "{rule}\nProcessing operation : '{op}'(0x1) {{\n  * Pattern {pattern} : '{op} -> ()' {{\n  \
             }} -> success : pattern applied successfully\n}} -> success : at least one pattern matched\n{rule}"
        ))
    };
    let rounds = (rewrite("P", "x.a") + &rewrite("Q", "x.b")).repeat(120);
    let cycle = Some((Kind::NoConvergence, 0, "x.a x.b".into(), None));
    assert_eq!(summary(&[&rounds]), None);
    assert_eq!(summary(&[&rounds, &tagged("Processing operation : 'x.a'(0x1) {".into())]), cycle);
    assert_eq!(
        summary(&[&rounds, &tagged("The pattern rewrite did not converge after scanning 10 times".into())]),
        cycle
    );
}

#[test]
fn each_run_of_a_pass_has_its_own_time() {
    let report = "  ... Execution time report ...\n  ----User Time----  ----Wall Time----  ----Name----\n    \
                  0.9 ( 9.0%)    0.1 ( 10.0%)  CSE\n    0.9 ( 9.0%)    0.2 ( 20.0%)  CSE\n";
    let cse = dump("After CSE (cse)", &function(""));
    assert_eq!(pass_times(&log(&[&cse, &cse, report]), 1), ["0.2 ( 20.0%)"]);
    assert_eq!(pass_times(&log(&[&cse, report]), 0).len(), 2);
}
