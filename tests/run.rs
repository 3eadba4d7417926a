//! `opscope run`. The programs in `tests/programs` print what they compute, and mlir-runner-22 says what is right.

mod support;

use serde_json::json;
use std::path::Path;
use std::process::Command;
use support::{json_of, run};

/// A way down to the LLVM dialect, in stages between which the levels are mixed.
const STAGES: [&str; 7] = [
    "--convert-elementwise-to-linalg --convert-complex-to-standard --lower-vector-mask --lower-vector-multi-reduction",
    "--one-shot-bufferize=bufferize-function-boundaries",
    "--convert-linalg-to-loops --scf-forall-to-for --convert-vector-to-scf --expand-realloc",
    "--expand-strided-metadata --affine-expand-index-ops --lower-affine --arith-expand --convert-scf-to-cf",
    "--convert-vector-to-llvm --convert-math-to-llvm --finalize-memref-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
];

fn output_of(command: &mut Command) -> String {
    let done = command.output().unwrap();
    assert!(done.status.success(), "{command:?}: {}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

fn printed(path: &Path) -> String {
    let (_, output, errors) = run(&["run", path.to_str().unwrap()], "");
    output + &errors
}

#[test]
fn programs_print_what_the_runner_prints_at_each_stage_of_their_lowering() {
    let libraries = output_of(Command::new("llvm-config-22").arg("--libdir"));
    let utilities = format!("--shared-libs={}/libmlir_c_runner_utils.so", libraries.trim());
    for program in std::fs::read_dir("tests/programs").unwrap().map(|entry| entry.unwrap().path()) {
        let (folder, mut stages) = (tempfile::tempdir().unwrap(), vec![program.clone()]);
        for (index, flags) in STAGES.iter().enumerate() {
            stages.push(folder.path().join(format!("{index}.mlir")));
            // MLIR cannot read back the custom form of a `vector.print` that has no operand.
            let mut opt = Command::new("mlir-opt-22");
            opt.args(flags.split(' ')).arg("--mlir-print-op-generic");
            output_of(opt.arg(&stages[index]).arg("-o").arg(&stages[index + 1]));
        }
        let mut runner = Command::new("mlir-runner-22");
        let expected = output_of(runner.args(["--entry-point-result=void", &utilities]).arg(&stages[STAGES.len()]));
        assert!(expected.lines().count() > 3);
        for (index, stage) in stages.iter().enumerate() {
            assert_eq!(printed(stage), expected, "{} after {index} stages", program.display());
        }
    }
}

const SCALE: &str = "\
func.func private @share(%a: i32, %b: i32) -> i32 {
  %q = arith.divsi %a, %b : i32
  return %q : i32
}
func.func @scale(%t: tensor<?x2xf32>, %n: i32) -> (tensor<?x2xf32>, i32) {
  %square = arith.mulf %t, %t : tensor<?x2xf32>
  %seven = arith.constant 7 : i32
  %q = call @share(%seven, %n) : (i32, i32) -> i32
  return %square, %q : tensor<?x2xf32>, i32
}
";

#[test]
fn results_come_as_text_or_as_json() {
    let (status, output, _) = run(&["run", "-", "--arg=[[1, 2], [0.5, inf]]", "--arg", "-2"], SCALE);
    assert_eq!((status, &*output), (0, "[[1.0, 4.0], [0.25, inf]] : tensor<?x2xf32>\n-3 : i32\n"));
    let answer =
        json_of(&["run", "-", "--arg=dense<[[3.0, 0x7FC00000]]> : tensor<1x2xf32>", "--arg=2 : i32", "--json"], SCALE);
    let results =
        json!([{"type": "tensor<?x2xf32>", "shape": [1, 2], "values": [9.0, "nan"]}, {"type": "i32", "values": [3]}]);
    assert_eq!(answer, json!({"results": results, "trap": null}));
}

#[test]
fn a_trap_names_the_op_its_values_and_the_calls() {
    let (status, output, errors) = run(&["run", "-", "--arg=1", "--arg=0"], SCALE);
    assert_eq!((status, &*output), (1, ""));
    assert!(errors.starts_with("<stdin>:2:8: error: trap: arith.divsi divides 7 by zero"), "{errors}");
    assert!(errors.ends_with("<stdin>:8:8: note: called from @scale\n"), "{errors}");
    let trap = json!({"at": [2, 8], "message": "arith.divsi divides 7 by zero", "calls": [[8, 8]]});
    assert_eq!(json_of(&["run", "-", "--arg=1", "--arg=0", "--json"], SCALE), json!({"results": [], "trap": trap}));
}

#[test]
fn what_cannot_be_run_is_no_trap() {
    let unknown = SCALE.replace("arith.divsi %a, %b : i32", "\"my.div\"(%a, %b) : (i32, i32) -> i32");
    for (text, flag, words) in [(&*unknown, "--fuel=99", "cannot run my.div"), (SCALE, "--fuel=3", "fuel")] {
        let answer = json_of(&["run", "-", "--seed=1", flag, "--json"], text);
        assert!(answer["trap"].is_null() && answer["error"]["message"].as_str().unwrap().contains(words), "{answer}");
    }
}

#[test]
fn arguments_come_from_npy_files_and_seeds_or_are_refused_with_the_cause() {
    let (folder, header) =
        (tempfile::tempdir().unwrap(), "{'descr': '>f4', 'fortran_order': True, 'shape': (2, 2), }\n");
    let (path, numbers) = (folder.path().join("t.npy"), [1f32, 2., 3., 4.].map(f32::to_be_bytes));
    std::fs::write(
        &path,
        [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), &numbers.concat()].concat(),
    )
    .unwrap();
    let (_, output, _) = run(&["run", "-", "--arg", path.to_str().unwrap(), "--seed=1"], SCALE);
    assert!(output.starts_with("[[1.0, 9.0], [4.0, 16.0]]"), "{output}");
    let seeded = |seed| run(&["run", "-", "--seed", seed], SCALE).1;
    assert!(seeded("1") == seeded("1") && seeded("1") != seeded("2"));
    for (arguments, words) in [
        (&["--arg=1"][..], "takes 2 arguments"),
        (&["--arg=[1, 2]", "--arg=1"], "takes tensor<?x2xf32>, not 2xf32"),
        (&["--arg=[[1, 2], [3]]", "--arg=1"], "equal lengths"),
        (&["--arg=1", "--arg=1.5"], "not a number of type i32"),
        (&["--arg=1", "--arg=1 : i64"], "takes i32, not one i64"),
    ] {
        let (status, _, errors) = run(&[&["run", "-"], arguments].concat(), SCALE);
        assert!(status == 2 && errors.contains(words), "{errors}");
    }
}
