//! Compares the core passes with the real `mlir-opt-22` on random programs.

use super::{generator, run};
use crate::dialects::read;
use crate::ir::Ir;
use crate::passes::core::PASSES;
use crate::rewrite::Journal;
use crate::syntax::{PrintOptions, print_to_string};
use std::process::Command;

/// `None` if `remove-dead-values` crashes or breaks the module, as that of MLIR 22 often does.
fn by_mlir_opt(program: &str, flag: &str) -> Option<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, program).unwrap();
    let mut command = Command::new("mlir-opt-22");
    command.arg(file.path()).args(["--allow-unregistered-dialect", &format!("--{flag}")]);
    let done = command.env("LLVM_DISABLE_SYMBOLIZATION", "1").output().expect("`.ci/install mlir` installs it");
    assert!(done.status.success() || flag == "remove-dead-values", "{flag}: {}", String::from_utf8_lossy(&done.stderr));
    done.status.success().then(|| String::from_utf8(done.stdout).unwrap())
}

/// Constants have names that tell their values, so with their lines set apart, their order does not matter.
fn normal_form(ir: &Ir) -> (Vec<String>, Vec<String>) {
    let text = print_to_string(ir, PrintOptions::default());
    let (mut constants, others): (Vec<_>, _) =
        text.lines().map(str::to_owned).partition(|it| it.contains(".constant "));
    constants.sort();
    (others, constants)
}

#[test]
fn each_pass_gives_what_mlir_opt_gives() {
    let seeds = std::env::var("SEEDS").map_or(6, |seeds| seeds.parse().unwrap());
    let mut differing = Vec::new();
    for pass in PASSES.iter().filter(|pass| pass.flag != "apply-patterns") {
        for seed in 0..seeds {
            let program = generator::program(seed);
            let Some(reference) = by_mlir_opt(&program, pass.flag) else { continue };
            let mut ir = read(program).unwrap();
            run(&mut ir, &mut Journal::default(), pass.flag);
            if normal_form(&ir) != normal_form(&read(reference).unwrap()) {
                differing.push((pass.flag, seed));
            }
        }
    }
    assert_eq!(differing, []);
}
