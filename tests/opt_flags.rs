//! `opscope opt` with the flags of lit tests. The expected output is that of mlir-opt 22.

mod support;

use support::{json_of, run};

const CALLS: &str = "\
func.func private @g(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32 loc(\"sum\"(\"x.py\":1:2))
  %1 = arith.addi %a, %a : i32
  return %0 : i32
}
func.func @f(%a: i32) -> i32 {
  %0 = call @g(%a) : (i32) -> i32
  return %0 : i32
}
";
const CONSTANTS: &str = "\
\"a.b\"() {list = dense<[1, 2, 3]> : tensor<3xi8>, map = affine_map<(d0) -> (d0)>, splat = dense<1> : tensor<9xi8>,
  stored = dense_resource<blob> : tensor<1xi32>} : () -> ()
{-# dialect_resources: { builtin: { blob: \"0x0400000001000000\" } } #-}
";

fn opt(flags: &[&str], input: &str) -> (i32, String, String) {
    run(&[&["opt"], flags].concat(), input)
}

/// Each dump's header, with the start of the line below it.
fn dumps(flags: &[&str]) -> Vec<String> {
    let log = opt(flags, CALLS).2;
    let summary = |dump: &str| {
        let (header, ir) = dump.split_once(" //----- //\n").unwrap();
        format!("{header}: {}", ir.split(['(', '{']).next().unwrap().trim().rsplit(' ').next().unwrap())
    };
    log.split("// -----// IR Dump ").skip(1).map(summary).collect()
}

#[test]
fn flags_are_spelled_as_in_llvm() {
    let (generic, custom) = (opt(&["--mlir-print-op-generic"], CALLS), opt(&[], CALLS));
    assert_ne!(generic, custom);
    assert_eq!(opt(&["-mlir-print-op-generic=true", "-mlir-print-op-generic"], CALLS), generic);
    assert_eq!(opt(&["-mlir-print-op-generic", "-mlir-print-op-generic=0", "-verify-each=false"], CALLS), custom);
    let merged = opt(&["--cse"], CALLS);
    assert_ne!(merged, custom);
    assert_eq!(opt(&["-p", "any(cse)", "-p=any()", "-o", "-"], CALLS), merged);
    assert!(!opt(&["-inline=op-pipelines=func.func(canonicalize,cse)"], CALLS).1.contains("call"));
}

#[test]
fn a_flag_that_opscope_lacks_is_named() {
    for (flag, words) in [
        ("--mlir-timing", "the flag --mlir-timing is not supported"),
        ("--verify-diagnostic", "did you mean 'verify-diagnostics'?"),
        ("--lower-affine", "'lower-affine' does not refer to a registered pass"),
        ("--mlir-print-ir-after=ces", "did you mean 'cse'?"),
        ("--keep-names=2", "takes true or false"),
    ] {
        let (status, _, errors) = opt(&[flag], CALLS);
        assert!(status == 2 && errors.contains(words), "{flag}: {errors}");
    }
}

#[test]
fn printing_flags_change_what_they_say() {
    for (flags, input, present, absent) in [
        (&["-mlir-print-local-scope"][..], CONSTANTS, "map = affine_map<(d0) -> (d0)>", "#"),
        (&["-mlir-elide-elementsattrs-if-larger", "2"], CONSTANTS, "list = dense_resource<__elided__> :", "[1, 2"),
        (&["-mlir-elide-elementsattrs-if-larger=3"], CONSTANTS, "splat = dense<1>", "elided"),
        (&["-mlir-elide-resource-strings-if-larger=8"], CONSTANTS, "dense_resource<blob>", "0x04"),
        (&["-mlir-print-elementsattrs-with-hex-if-larger=2"], CONSTANTS, "dense<\"0x010203\">", "[1, 2"),
        (&["-mlir-print-skip-regions"], CALLS, "module {...}", "func"),
        (&["-mlir-print-unique-ssa-ids"], CALLS, "@g(%arg1: i32)", "@g(%arg0:"),
        (&["-mlir-use-nameloc-as-prefix"], CALLS, "return %sum", "%1"),
        (&["-mlir-print-debuginfo", "-mlir-pretty-debuginfo", "-mlir-print-local-scope"], CALLS, "(x.py:1:2)", "loc("),
        (&["-no-implicit-module"], "func.func private @f()", "func.func private @f()", "module"),
        (
            &["-split-input-file=// cut", "-output-split-marker=%%"],
            "module {}\n// cut\nmodule {}",
            "\n%%\n",
            "  module",
        ),
        (&["-split-input-file", "-mlir-print-debuginfo"], "\n// -----\nmodule {}", "\"<stdin>\":3:1", "\":2:1"),
    ] {
        let (status, output, errors) = opt(flags, input);
        assert!(status == 0 && output.contains(present) && !output.contains(absent), "{flags:?}: {output}{errors}");
    }
}

#[test]
fn nested_pipelines_dump_function_by_function() {
    assert_eq!(
        dumps(&["-p", "builtin.module(func.func(cse),func.func(sccp),symbol-dce)", "-mlir-print-ir-after-all"]),
        [
            "After CSE (cse): @g",
            "After SCCP (sccp): @g",
            "After CSE (cse): @f",
            "After SCCP (sccp): @f",
            "After SymbolDCE (symbol-dce): module"
        ]
    );
    let nested = "-p=builtin.module(func.func(cse))";
    assert_eq!(dumps(&[nested, "-mlir-print-ir-after=cse", "-mlir-print-ir-after-change"]), ["After CSE (cse): @g"]);
    assert_eq!(
        dumps(&[nested, "-mlir-print-ir-before-all", "-mlir-print-ir-module-scope"])[1],
        "Before CSE (cse) ('func.func' operation: @f): module"
    );
    assert_eq!(
        dumps(&["-inline", "-mlir-print-ir-before=canonicalize"]),
        ["@g", "@f", "@f"].map(|name| format!("Before Canonicalizer (canonicalize): {name}"))
    );
    assert!(dumps(&[nested, "-mlir-print-ir-after-all", "-mlir-print-ir-after-failure"]).is_empty());
    assert_eq!(opt(&[nested, "-mlir-print-ir-after-all"], CALLS).1, opt(&[nested], CALLS).1);
}

#[test]
fn a_tree_of_dumps_reads_back_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    opt(
        &["-p=builtin.module(func.func(cse),sccp)", "-mlir-print-ir-after-all", "-mlir-print-ir-tree-dir", path],
        CALLS,
    );
    assert!(folder.path().join("builtin_module_no-symbol-name/func_func_g/0_0_cse.mlir").exists());
    let steps = json_of(&["steps", path, "--json"], "");
    let flags: Vec<_> = steps["steps"].as_array().unwrap().iter().map(|step| step["flag"].clone()).collect();
    assert_eq!(flags, ["cse", "cse", "sccp"]);
}

#[test]
fn a_reproducer_runs_as_its_command_did() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("again.mlir");
    let path = path.to_str().unwrap();
    let pipeline = "-p=builtin.module(func.func(canonicalize{top-down=false}),inline)";
    let first = opt(&[pipeline, "-mlir-generate-reproducer", path], CALLS);
    assert_eq!(opt(&[path, "-run-reproducer"], ""), first);

    // An unknown op with a region may be a symbol table, which fails symbol-dce.
    let failing = CALLS.replace("  return %0", "  \"a.b\"() ({ \"a.c\"() : () -> () }) : () -> ()\n  return %0");
    let flags = ["-cse", "-symbol-dce", "-mlir-pass-pipeline-local-reproducer"];
    assert_eq!(opt(&[&flags[..], &["-mlir-pass-pipeline-crash-reproducer", path]].concat(), &failing).0, 1);
    let written = std::fs::read_to_string(path).unwrap();
    assert!(written.contains("\"builtin.module(symbol-dce)\"") && written.matches("addi").count() == 1, "{written}");
    assert_eq!(opt(&[path, "-run-reproducer"], "").0, 1);
}

#[test]
fn notes_regular_expressions_and_designators_are_checked() {
    let verified = |note: &str, error: &str, flag: &str| {
        let define = "%a = \"a.b\"() : () -> i1";
        let (status, _, errors) = opt(&[flag], &format!("// {note}\n{define}\n// {error}\n{define}\n"));
        (status, errors.lines().next().map(|line| line.split_once("error: ").unwrap().1.to_owned()).unwrap_or_default())
    };
    let (note, error) = ("expected-note @below {{previously defined}}", "expected-error @+1 {{redefinition}}");
    for (note, error, wanted) in [
        (note, error, ""),
        (note, "expected-error-re@+1 {{of {{[A-Z]+}} value '{{.*}}'}}", ""),
        (note, "expected-error-re@+1 {{of {{[a-z]+}} value}}", "unexpected error: redefinition of SSA value '%a'"),
        (note, "expected-error-re@+1 {{of {{(}} value}}", "invalid regex"),
        (note, "expected-error @bellow {{redefinition}}", "'@bellow' is no designator"),
        ("", error, "unexpected note: previously defined here"),
    ] {
        let (status, message) = verified(note, error, "-verify-diagnostics");
        assert!(status == i32::from(!wanted.is_empty()) && message.starts_with(wanted), "{error}: {message}");
    }
    assert_eq!(verified("", error, "-verify-diagnostics=only-expected").0, 0);
    assert_eq!(
        verified("expected-note {{never}}", error, "-verify-diagnostics=only-expected"),
        (1, "expected note \"never\" was not produced".into())
    );
}
