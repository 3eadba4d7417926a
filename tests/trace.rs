//! `opscope trace` on the real mlir-opt-22, and on a small compiler of our own that has faults. The commands that build
//! on it are tested here too, so that this compiler is built once.
#![cfg(unix)]

#[path = "trace/hunting.rs"]
mod hunting;
mod support;

use serde_json::Value;
use std::process::Command;
use std::sync::LazyLock;
use support::{json_of, run};

const MLIR_OPT: &str = "mlir-opt-22";
const CHOICES: &str = include_str!("trace/choices.mlir");
const SHOP: &str = "\"shop.item\"() : () -> ()\n\"shop.item\"() {keep} : () -> ()\n";

static SHOP_OPT: LazyLock<String> = LazyLock::new(|| {
    let program = format!("{}/shop-opt", env!("CARGO_TARGET_TMPDIR"));
    let script = "c++ -std=c++17 -w -I$(llvm-config-22 --includedir) tests/trace/shop-opt.cpp -o \"$0\" \
                  -L$(llvm-config-22 --libdir) -Wl,-rpath,$(llvm-config-22 --libdir) -lMLIR -lLLVM";
    assert!(Command::new("sh").args(["-c", script, &program]).status().unwrap().success());
    program
});

/// The exit status, the log and the messages.
fn trace(command: &[&str], input: &str) -> (i32, String, String) {
    run(&[&["trace", "-o", "-", "--"], command].concat(), input)
}

/// A script around mlir-opt, with a `case` on its arguments. A shell writes it, since a file that one of our threads has
/// open for writing could not be run.
fn wrapper(folder: &tempfile::TempDir, case: &str) -> String {
    let path = folder.path().join("wrapped-opt").to_str().unwrap().to_owned();
    let text = format!("#!/bin/sh\ncase \"$*\" in {case} ;; esac\nexec {MLIR_OPT} \"$@\"\n");
    let write = "printf %s \"$1\" > \"$0\" && chmod +x \"$0\"";
    assert!(Command::new("sh").args(["-c", write, &path, &text]).status().unwrap().success());
    path
}

fn rewrites(log: &str) -> Vec<String> {
    let events = json_of(&["explain", "-", "--json"], log)["events"].as_array().unwrap().clone();
    let line = |event: &Value| format!("{}.{} {}", event["step"], event["rewrite"], event["message"].as_str().unwrap());
    events.iter().filter(|event| event["kind"] == "rewrite").map(line).collect()
}

#[test]
fn each_way_to_type_a_command_gives_the_same_rewrites() {
    let folder = tempfile::tempdir().unwrap();
    let [input, output, reproducer] =
        ["in.mlir", "out.mlir", "again.mlir"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    std::fs::write(&input, CHOICES).unwrap();
    let pipeline = "builtin.module(cse,func.func(canonicalize))";
    let resource = format!("{{-#\n  external_resources: {{ mlir_reproducer: {{ pipeline: \"{pipeline}\" }} }}\n#-}}\n");
    std::fs::write(&reproducer, format!("{CHOICES}{resource}")).unwrap();
    let commands: [(&[&str], &str); 4] = [
        (&[&input, "--cse", "-canonicalize=top-down=true", "-o", &output, "--mlir-timing"], ""),
        (&["--cse", "--canonicalize", "--mlir-print-ir-after-all"], CHOICES),
        (&["-p", pipeline, "-"], CHOICES),
        (&["--run-reproducer", &reproducer], ""),
    ];
    for (words, stdin) in commands {
        let (status, log, said) = trace(&[&[MLIR_OPT], words].concat(), stdin);
        assert!(status == 0 && !said.contains("warning"), "{words:?}: {said}");
        let wanted = ["2.1 RemoveStaticCondition rewrote scf.if", "2.2 SimplifyTrivialLoops rewrote scf.for"];
        assert_eq!(rewrites(&log)[..], wanted, "{words:?}");
        let shown = |at| run(&["steps", "-", "--show", at], &log).1;
        assert!(!shown("2.1").contains("scf.if") && shown("2.1").contains("scf.for"));
        assert_eq!(shown("2.2").trim(), shown("2").trim());
    }
    assert!(!std::path::Path::new(&output).exists());
}

#[test]
fn what_the_method_cannot_see_is_shown_whole_with_the_reason() {
    let log = trace(&[MLIR_OPT, "--cse", "--convert-scf-to-cf"], CHOICES).1;
    let listing = run(&["explain", "-"], &log).1;
    assert!(listing.contains("It tries no pattern") && listing.contains("as a dialect conversion does"), "{listing}");
    assert!(run(&["steps", "-", "--show=2"], &log).1.contains("cf.cond_br"));
    assert!(run(&["steps", "-", "--show=2.1"], &log).2.contains("no rewrite 2.1; that step has 0"));
}

#[test]
fn a_command_that_cannot_be_traced_says_why() {
    let said = |command: &[&str], input| trace(command, input).2;
    assert!(said(&["no-such-opt", "--cse"], CHOICES).contains("cannot find the program \"no-such-opt\""));
    assert!(said(&[MLIR_OPT, "--csee"], CHOICES).contains("Did you mean '--cse'"));
    assert!(said(&[MLIR_OPT, "missing.mlir", "--cse"], "").contains("cannot open input file 'missing.mlir'"));
    assert!(said(&[MLIR_OPT], CHOICES).contains("runs no pass"));
    assert!(said(&[MLIR_OPT, "--cse"], "func.fun").contains("<stdin>:1:1: error"));
    assert!(
        said(&[MLIR_OPT, "--cse", "--split-input-file"], "module {}\n// -----\nmodule {}\n").contains("one module")
    );
}

#[test]
fn a_replay_that_ends_elsewhere_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let script = wrapper(&folder, "*dump-pass*) echo '// more'");
    let (_, log, said) = trace(&[&script, "--cse"], CHOICES);
    assert!([log, said].iter().all(|text| text.contains("does not end in the command's real output")));
}

#[test]
fn a_fault_names_its_pattern_and_keeps_the_rewrites_before_it() {
    let faults = [
        ("\"shop.item\"() {crash} : () -> ()", "crashed", "the pattern that was running is SellItem"),
        ("\"shop.item\"() {hang} : () -> ()", "did not end within 2 s", "the pattern that was running is SellItem"),
        (
            "\"shop.owned\"() : () -> ()",
            "did not end",
            "never converge: Lend on 'shop.owned', then Reclaim on 'shop.lent'",
        ),
    ];
    for (op, fault, cause) in faults {
        let words = ["trace", "--timeout=2", "-o", "-", "--", &SHOP_OPT, "--allow-unregistered-dialect", "--sell"];
        let (status, log, said) = run(&words, &format!("{SHOP}{op}\n"));
        assert!(status == 1 && said.contains(fault) && said.contains(cause) && log.contains(cause), "{said}");
        assert!(rewrites(&log)[0].starts_with("1.1 SellItem rewrote"));
        assert_eq!(json_of(&["steps", "-", "--json"], &log)["steps"][1]["failed"], true);
    }
}

#[test]
fn an_interruption_keeps_what_is_done() {
    let folder = tempfile::tempdir().unwrap();
    let script = wrapper(&folder, "*top-down=false*log-actions*) kill -INT $PPID; sleep 60");
    let (status, log, said) = trace(&[&script, "--canonicalize", "--canonicalize=top-down=false", "--cse"], CHOICES);
    assert!(status == 1 && said.contains("was interrupted"), "{said}");
    assert_eq!(rewrites(&log).len(), 2);
    assert_eq!(json_of(&["steps", "-", "--json"], &log)["steps"].as_array().unwrap().len(), 4);
}
