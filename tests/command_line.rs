//! Runs the `opscope` command as scripts do. Flags, JSON and exit statuses are promised to stay.

mod support;

use std::io::Write;

use serde_json::json;
use support::{json_of, run};

const TWINS: &str = "\
func.func @f(%a: i32) -> i32 {
  %x = arith.muli %a, %a : i32
  %y = arith.muli %a, %a : i32
  %z = arith.subi %x, %y : i32
  return %z : i32
}
";

#[test]
fn opt_takes_passes_as_flags_or_as_a_pipeline() {
    let (status, output, _) = run(&["opt", "-", "--cse", "--mlir-disable-threading"], TWINS);
    assert_eq!((status, output.lines().nth(3)), (0, Some("    %1 = arith.subi %0, %0 : i32")));
    assert_eq!(run(&["opt", "-pass-pipeline=builtin.module(func.func(cse))"], TWINS).1, output);
    assert!(run(&["opt", "--cse", "--keep-names"], TWINS).1.contains("%z = arith.subi %x, %x"));
    assert!(run(&["opt", "--cse", "--canonicalize=top-down=false"], TWINS).1.contains("return %c0_i32"));
}

#[test]
fn bad_input_and_wrong_usage_have_their_own_statuses() {
    let (status, _, errors) = run(&["opt"], &TWINS.replace("%x, %y", "%x, %w"));
    assert_eq!(
        (status, errors.lines().next()),
        (1, Some("<stdin>:4:23: error: use of undeclared SSA value name '%w'"))
    );
    let (status, _, errors) = run(&["opt", "--canonicalize=top-dwn=false"], TWINS);
    assert!(status == 2 && errors.contains("did you mean 'top-down'?"), "{errors}");
}

#[test]
fn a_failed_opt_leaves_the_old_output() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.mlir");
    std::fs::write(&path, "old").unwrap();
    let (status, ..) =
        run(&["opt", "--split-input-file", "-o", path.to_str().unwrap()], &format!("{TWINS}// -----\n%"));
    assert_eq!((status, std::fs::read_to_string(&path).unwrap().as_str()), (1, "old"));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn diagnostics_are_verified_against_comments() {
    let expecting =
        |words| TWINS.replace("  return %z : i32", &format!("  // expected-error @+1 {{{{{words}}}}}\n  return"));
    assert_eq!(run(&["opt", "--verify-diagnostics"], &expecting("has 0 operands")).0, 0);
    let (status, _, errors) = run(&["opt", "--verify-diagnostics"], &expecting("something else"));
    assert!(status == 1 && errors.contains("unexpected error") && errors.contains("was not produced"), "{errors}");
}

#[test]
fn the_dumps_of_opt_read_back_as_a_log() {
    let log = run(&["opt", "--cse", "--canonicalize", "--mlir-print-ir-after-all"], TWINS).2;
    let steps = json_of(&["steps", "-", "--json"], &log);
    assert_eq!((&steps["steps"][0]["pass"], &steps["steps"][1]["flag"]), (&json!("CSE"), &json!("canonicalize")));
}

#[test]
fn explain_names_the_reason_the_op_and_its_place() {
    let account = json_of(&["explain", "-", "--pass-pipeline=cse", "--json"], TWINS);
    let rewrite = account["events"].as_array().unwrap().iter().find(|event| event["kind"] == "rewrite").unwrap();
    assert_eq!(
        (&rewrite["pass"], &rewrite["op"], &rewrite["at"]),
        (&json!("cse"), &json!("arith.muli"), &json!([3, 8]))
    );
    assert_eq!(rewrite["message"], "%y computes the same as %x, which dominates it");
}

#[test]
fn query_and_passes_print_json() {
    let results = json_of(&["query", "-", "value(\"%y\").getUses()", "--json"], TWINS);
    assert_eq!(results, json!({ "results": [{ "kind": "use", "name": "arith.subi", "at": [4, 8], "index": 1 }] }));
    let first = &json_of(&["passes", "--json"], "")["passes"][0];
    assert_eq!((&first["flag"], &first["options"][0]["name"]), (&json!("canonicalize"), &json!("top-down")));
}

#[test]
fn a_split_file_is_read_chunk_by_chunk_with_the_aliases_above() {
    let text = "!t = i32\nfunc.func private @f(!t)\n// -----\nfunc.func private @f(!t, !t)\n";
    let report = json_of(&["inspect", "-", "--json"], text);
    assert_eq!((&report["diagnostics"], &report["ops"][3]["at"]), (&json!([]), &json!([4, 1])));
    let answers = run(&["query", "-", "op(\"func.func\")"], text);
    assert_eq!(answers, (0, "<stdin>:2:1: func.func\n<stdin>:4:1: func.func\n".into(), String::new()));
    let related = "func.func private @f()\n// -----\nfunc.func @g() {\n  call @f() : () -> ()\n  return\n}\n";
    assert_eq!(json_of(&["inspect", "-", "--json"], related)["diagnostics"], json!([]));
}

#[test]
fn line_numbers_are_named_as_the_cause_and_a_name_may_start_with_digits() {
    let numbered: String = TWINS.lines().enumerate().map(|(n, line)| format!("{:4}  {line}\n", n + 8)).collect();
    assert!(run(&["opt"], &numbered).2.starts_with("<stdin>:1:4: error: the text has line numbers"));
    assert_eq!(run(&["opt"], &TWINS.replace("%x", "%23x.y")), run(&["opt"], TWINS));
}

#[test]
fn commands_know_a_log_from_a_module() {
    let log = |passes: &[&str]| run(&[&["opt", "--mlir-print-ir-after-all", "--symbol-dce"], passes].concat(), TWINS).2;
    let (short, long) = (log(&["--sccp"]), log(&["--sccp", "--cse"]));
    let count = |step: &[&str]| run(&[&["query", "-", "op(\"arith.muli\")"], step].concat(), &long).1.lines().count();
    assert_eq!((count(&[]), count(&["--step=0"])), (1, 2));
    assert_eq!(json_of(&["inspect", "-", "--json"], &long)["ops"].as_array().unwrap().len(), 5);

    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(long.as_bytes()).unwrap();
    let path = file.path().to_str().unwrap();
    let (status, output, _) = run(&["diff", "-", path], &short);
    assert!(
        status == 0 && output.starts_with("The logs part at cse, step 2 of") && output.contains("1 erased"),
        "{output}"
    );
    assert_eq!(json_of(&["diff", "-", path, "--json"], &short)["step"]["after"], 2);
    assert_eq!(run(&["diff", "-", path], &long).1, "No step differs.\n");
}

#[test]
fn ops_within_a_generic_one_keep_their_dialect_and_so_read_back() {
    let module =
        "\"async.func\"() <{function_type = () -> !async.token, sym_name = \"f\"}> ({\n  async.return\n}) : () -> ()";
    let printed = run(&["opt", "-"], module).1;
    assert!(printed.contains("async.return"), "{printed}");
    assert_eq!(run(&["opt", "-"], &printed).1, printed);
}

#[test]
fn lesson_lists_an_authors_mistakes() {
    let lesson =
        |pipeline| format!("```mlir\n{TWINS}```\n```opscope\npipeline: {pipeline}\nask: ?\nanswer: erased\n```\n");
    assert_eq!(run(&["lesson", "-"], &lesson("cse")), (0, String::new(), String::new()));
    let (status, _, errors) = run(&["lesson", "-"], &lesson("cse, csee"));
    assert!(status == 1 && errors.starts_with("<stdin>:10:16: error: ") && errors.contains("'cse'?"), "{errors}");
    assert!(run(&["lesson", "-"], TWINS).2.contains("this is no lesson"));
}
