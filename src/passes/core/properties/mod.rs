//! What must hold of every program, tried on seeded random ones. `SEEDS=5000` tries more.

mod expressions;
mod generator;
mod reference;

use crate::analysis::verify;
use crate::dialects::read;
use crate::equivalence::{Baseline, Trial, Verdict};
use crate::ir::Ir;
use crate::passes::PASSES;
use crate::passes::file_tests::fingerprint;
use crate::rewrite::{Journal, can_run_by_function, parse_pipeline, run_by_function, run_on_two_threads, run_stage};
use crate::syntax::{PrintOptions, print_to_string};

/// Fails with the seed and its program.
fn for_each_program(seeds: u64, check: impl Fn(u64, Ir) + std::panic::RefUnwindSafe) {
    for_each(printing_program, seeds, check);
}

/// What `@observe` is given must be kept too, so here it prints that.
fn printing_program(seed: u64) -> String {
    generator::program(seed).replace("@observe(i32)", "@observe(%seen: i32) {\nvector.print %seen : i32\nreturn\n}")
}

fn for_each(program: fn(u64) -> String, seeds: u64, check: impl Fn(u64, Ir) + std::panic::RefUnwindSafe) {
    for seed in 0..std::env::var("SEEDS").map_or(seeds, |seeds| seeds.parse().unwrap()) {
        let text = program(seed);
        let outcome = std::panic::catch_unwind(|| check(seed, read(text.clone()).unwrap()));
        assert!(outcome.is_ok(), "seed {seed}:\n{text}");
    }
}

fn run(ir: &mut Ir, journal: &mut Journal, pipeline: &str) {
    for stage in parse_pipeline(pipeline, &PASSES).unwrap() {
        run_stage(ir, journal, &stage)
            .unwrap_or_else(|error| panic!("{} in {pipeline}: {}", stage.text, error.message));
    }
}

fn random_pipeline(seed: u64) -> String {
    let mut flags: Vec<&str> = super::PASSES.iter().map(|pass| pass.flag).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut flags);
    flags[..4].join(",")
}

fn baseline(ir: &Ir, sets: usize) -> Result<Baseline, String> {
    Baseline::run(ir, &Trial { sets, ..Trial::default() })
}

fn assert_same(baseline: &Baseline, ir: &Ir, after: &str) {
    let verdict = baseline.compare(ir);
    let text = || print_to_string(ir, PrintOptions::default());
    assert!(matches!(verdict, Verdict::Same { .. }), "after {after}: {verdict:?}\n{}", text());
}

/// After a rewrite with a caution, what the program then computes must be kept.
fn check_each_rewrite(mut ir: Ir, pipeline: &str, sets: usize) {
    let (mut wanted, mut journal) = (baseline(&ir, sets), Journal::recording());
    run(&mut ir, &mut journal, pipeline);
    journal.seek(&mut ir, journal.changes.len(), 0);
    for event in journal.events.iter().filter(|event| !event.changes.is_empty()) {
        journal.seek(&mut ir, event.changes.start, event.changes.end);
        match &wanted {
            _ if event.why.reason.caution.is_some() => wanted = baseline(&ir, sets),
            Ok(wanted) => assert_same(wanted, &ir, &format!("'{}' in {pipeline}", event.why.reason.id)),
            Err(why) => assert!(why.contains("is undefined"), "{why}"),
        }
    }
}

#[test]
fn printing_and_parsing_round_trip() {
    for_each_program(40, |_, ir| {
        let plain = PrintOptions::default();
        for options in [plain, PrintOptions { generic: true, ..plain }, PrintOptions { keep_names: true, ..plain }] {
            assert_eq!(fingerprint(&read(print_to_string(&ir, options)).unwrap()).0, fingerprint(&ir).0);
        }
    });
}

#[test]
fn undo_and_redo_restore_the_text_and_the_order_of_uses() {
    for_each_program(40, |seed, mut ir| {
        let mut journal = Journal::recording();
        let mut stops = vec![(0, fingerprint(&ir))];
        for flag in random_pipeline(seed).split(',') {
            run(&mut ir, &mut journal, flag);
            stops.push((journal.changes.len(), fingerprint(&ir)));
        }
        let mut position = journal.changes.len();
        for (target, expected) in stops.iter().rev().chain(&stops) {
            journal.seek(&mut ir, std::mem::replace(&mut position, *target), *target);
            assert_eq!(&fingerprint(&ir), expected);
        }
    });
}

#[test]
fn each_pass_keeps_what_a_program_computes() {
    for pass in super::PASSES {
        for_each_program(25, |_, mut ir| {
            let before = baseline(&ir, 3).unwrap();
            run(&mut ir, &mut Journal::default(), pass.flag);
            assert_same(&before, &ir, pass.flag);
        });
    }
}

#[test]
fn each_rewrite_of_each_pass_keeps_what_a_program_computes() {
    for pass in super::PASSES {
        for_each_program(4, |_, ir| check_each_rewrite(ir, pass.flag, 3));
    }
}

#[test]
fn each_fold_and_pattern_keeps_what_an_expression_computes() {
    for_each(expressions::program, 150, |_, ir| check_each_rewrite(ir, "canonicalize", 12));
}

#[test]
fn pipelines_keep_what_a_program_computes_and_recording_changes_nothing() {
    for_each_program(40, |seed, mut ir| {
        let (before, pipeline) = (baseline(&ir, 3).unwrap(), random_pipeline(seed));
        let mut recorded = read(ir.source().to_string()).unwrap();
        run(&mut ir, &mut Journal::default(), &pipeline);
        run(&mut recorded, &mut Journal::recording(), &pipeline);
        assert_same(&before, &ir, &pipeline);
        assert_eq!(fingerprint(&recorded), fingerprint(&ir), "{pipeline}");
    });
}

#[test]
fn every_step_leaves_valid_ir() {
    for_each_program(10, |seed, mut ir| {
        let (mut journal, pipeline) = (Journal::recording(), random_pipeline(seed));
        run(&mut ir, &mut journal, &pipeline);
        for event in journal.events.iter().rev().filter(|event| !event.changes.is_empty()) {
            verify(&ir)
                .unwrap_or_else(|error| panic!("after '{}' in {pipeline}: {}", event.why.reason.id, error.message));
            journal.seek(&mut ir, event.changes.end, event.changes.start);
        }
    });
}

#[test]
fn long_blocks_keep_their_meaning_when_cut_near_the_start() {
    let callee = "func.func private @pick(%c: i1, %a: i32, %b: i32) -> i32 {\ncf.cond_br %c, ^a, ^b\n^a: return %a : i32\n^b: return %b : i32 }";
    let link = |n: usize| {
        let sum = format!(
            "%s{n} = scf.if %c -> i32 {{ %s = arith.addi %v{n}, %a : i32\nscf.yield %s : i32 }} else {{ scf.yield %a : i32 }}"
        );
        format!("{sum}\n%v{} = func.call @pick(%c, %s{n}, %v0) : (i1, i32, i32) -> i32\n", n + 1)
    };
    let chain: String = (0..60).map(link).collect();
    let text = format!("{callee}\nfunc.func @main(%c: i1, %v0: i32, %a: i32) -> i32 {{\n{chain}return %v60 : i32 }}");
    for pipeline in ["inline{default-pipeline=}", "convert-scf-to-cf"] {
        let mut ir = read(text.clone()).unwrap();
        let before = baseline(&ir, 6).unwrap();
        run(&mut ir, &mut Journal::default(), pipeline);
        assert_same(&before, &ir, pipeline);
    }
}

#[test]
fn sinking_stops_at_the_nesting_limit() {
    let link = |n: usize| {
        format!("%v{} = scf.if %c -> i32 {{ scf.yield %v{n} : i32 }} else {{ scf.yield %v0 : i32 }}\n", n + 1)
    };
    let chain: String = (0..250).map(link).collect();
    let mut ir = read(format!("func.func @main(%c: i1, %v0: i32) -> i32 {{\n{chain}return %v250 : i32 }}")).unwrap();
    let mut journal = Journal::recording();
    run(&mut ir, &mut journal, "control-flow-sink");
    assert_eq!(journal.events.iter().filter(|event| event.why.reason.id == "too-deep").count(), 1);
}

#[test]
fn local_passes_give_the_same_function_by_function() {
    let flags: Vec<&str> = super::PASSES.iter().filter(|pass| pass.is_local).map(|pass| pass.flag).collect();
    let pipeline = flags.join(",");
    for_each_program(40, |_, mut ir| {
        let (mut whole, stages) = (ir.clone(), parse_pipeline(&pipeline, &PASSES).unwrap());
        run(&mut whole, &mut Journal::default(), &pipeline);
        assert!(can_run_by_function(&ir, &stages));
        run_by_function(&mut ir, &mut Journal::default(), &stages).unwrap();
        assert_eq!(fingerprint(&ir).0, fingerprint(&whole).0);
    });
}

#[test]
fn a_second_thread_leaves_the_same_ids_and_use_lists() {
    let stages = parse_pipeline("canonicalize,cse,loop-invariant-code-motion", &PASSES).unwrap();
    let state = |ir: &Ir| {
        let ops: Vec<_> = ir.walk(ir.root()).map(|op| (op, ir.offset(op))).collect();
        (fingerprint(ir), ops, print_to_string(ir, PrintOptions { keep_names: true, ..PrintOptions::default() }))
    };
    let files = crate::testing::files_under("tests/passes/core").into_iter();
    let modules = files.filter_map(|path| read(std::fs::read_to_string(path).unwrap()).ok());
    let mut splits = 0;
    for ir in modules.filter(|ir| can_run_by_function(ir, &stages)) {
        let (functions, mut alone) = (ir.children(ir.root()).collect::<Vec<_>>(), ir.clone());
        run_on_two_threads(&mut alone, &mut Journal::default(), &stages, &functions, &[]).unwrap();
        for (own, others) in (0..functions.len()).step_by(2).map(|at| functions.split_at(at)) {
            let mut shared = ir.clone();
            run_on_two_threads(&mut shared, &mut Journal::default(), &stages, own, others).unwrap();
            assert_eq!(state(&shared), state(&alone));
            splits += 1;
        }
    }
    assert!(splits > 50, "only {splits} splits were tried");
}
