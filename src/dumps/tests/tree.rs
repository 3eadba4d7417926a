//! Compilations, nested pipelines, and which pass made a change.

use super::log;
use crate::dumps::{Credit, Effect, Log, read_files};

/// A function that calls the symbols, and then has the other ops.
fn function(name: &str, ops: &[&str]) -> String {
    let line = |op: &&str| if op.starts_with('@') { format!("  call {op}()\n") } else { format!("  {op}\n") };
    format!("func.func @{name}() {{\n{}  return\n}}\n", ops.iter().map(line).collect::<String>())
}

/// With the empty line that MLIR adds to an outermost op.
fn module(functions: &[&str]) -> String {
    format!("module {{\n{}}}\n\n\n", functions.concat().lines().map(|line| format!("  {line}\n")).collect::<String>())
}

fn outer_flags(log: &Log) -> String {
    (0..log.steps())
        .map(|step| log.inside(step).map_or("-", |outer| log.header(outer).flag))
        .collect::<Vec<_>>()
        .join(" ")
}

fn starts(log: &Log) -> Vec<usize> {
    log.compilations().map(|compilation| compilation.steps.start).collect()
}

#[test]
fn the_inliners_own_dumps_are_told_from_those_of_the_pass_before() {
    let (leaf, caller, inlined) = (function("g", &["x.a"]), function("f", &["@g"]), function("f", &["x.a"]));
    let round = format!("> canonicalize\n{leaf}> canonicalize\n{caller}");
    let after = log(&format!("{round}{round}> canonicalize\n{inlined}> inline\n{}", module(&[&inlined])));
    assert_eq!(outer_flags(&after), "- - inline inline inline -");
    assert_eq!(after.credits(4), [Credit { pass: 5, nested: Some(4) }]);
    assert_eq!(after.work_of_passes()[5], Effect::Changed { growth: -4 });

    let changes_only = log(&format!("{round}> inline\n{}", module(&[&inlined])));
    assert_eq!(outer_flags(&changes_only), "- - -");

    let inner = format!("< canonicalize\n{leaf}< canonicalize\n{caller}< canonicalize\n{inlined}");
    let before = log(&format!("< inline\n{}{inner}< canonicalize\n{inlined}", module(&[&leaf, &caller])));
    assert_eq!(outer_flags(&before), "- inline inline inline -");
    assert_eq!(before.credits(3), [Credit { pass: 0, nested: Some(2) }]);
}

#[test]
fn with_module_scope_the_header_tells_which_function_the_inliner_was_at() {
    let whole = module(&[&function("g", &[]), &function("f", &[])]);
    let inner = |name| {
        format!("// -----// IR Dump Before P (canonicalize) ('func.func' operation: @{name}) //----- //\n{whole}")
    };
    let log = log(&format!("< inline\n{whole}{}{}{}", inner("g"), inner("f"), inner("g")));
    assert_eq!(outer_flags(&log), "- inline inline -");
}

#[test]
fn dumps_between_a_passs_own_two_are_inside_it_unless_they_are_another_threads() {
    let (f, g, changed) = (function("f", &[]), function("g", &[]), function("f", &["x.a"]));
    let log = log(&format!("< outer\n{f}< outer\n{g}< a\n{changed}> outer\n{g}> a\n{changed}> outer\n{changed}"));
    assert_eq!(outer_flags(&log), "- - outer - outer -");
    assert_eq!(log.header(log.credits(2)[0].pass).flag, "outer");
}

#[test]
fn a_pass_that_names_its_pipeline_holds_whole_rounds_of_it() {
    let flags = ["b", "a", "b", "a", "b", "loop{pipeline=builtin.module(a{x=y},b) n=2}"];
    let dumps = flags.map(|flag| format!("// -----// IR Dump After P: {flag} //----- //\n{}", module(&[])));
    assert_eq!(outer_flags(&log(&dumps.concat())), "- loop loop loop loop -");
}

#[test]
fn each_change_in_a_before_dump_goes_to_the_pass_that_last_ran_there() {
    let [f, g, less_f, more_g] =
        [("f", &["x.a"][..]), ("g", &[]), ("f", &[]), ("g", &["x.b", "x.c"])].map(|(name, ops)| function(name, ops));
    let log = log(&format!("< m\n{}< a\n{f}< b\n{g}< z\n{}", module(&[&f, &g]), module(&[&less_f, &more_g])));
    let changed = |growth| Effect::Changed { growth };
    assert_eq!(log.work_of_passes(), [Effect::Unchanged, changed(-1), changed(2), Effect::Unknown]);
    assert_eq!(["f", "g"].map(|symbol| log.credit_within(3, &[symbol]).unwrap().pass), [1, 2]);
}

#[test]
fn generic_forms_numbering_is_no_change() {
    let function = |name: &str, value: u32| {
        format!(
            "\"func.func\"() <{{sym_name = \"{name}\"}}> ({{\n  %{value} = \"x.a\"()\n  \"x.b\"(%{value})\n}}) : () -> ()\n"
        )
    };
    let log = log(&format!("> a\n{}> b\n{}", module(&[&function("f", 1), &function("g", 0)]), function("f", 0)));
    assert_eq!(log.effect(1), Effect::Unchanged);
}

#[test]
fn compilations_are_kept_apart() {
    let run = |name: &str, high: &[&str]| {
        let (high, low) = (function(name, high), function(name, &["low.a", "low.b"]));
        format!("> a\n{high}> lower\n{}> c\n{low}", module(&[&low]))
    };
    let first = run("main", &["x.a", "x.b"]);
    for second in
        [first.clone(), run("main", &["x.b", "x.a", "x.c"]), run("other", &[]), run("other", &[]).replace("> a", "> z")]
    {
        let log = log(&format!("{first}{second}"));
        assert_eq!(starts(&log), [0, 3], "{second}");
        assert_eq!((log.module_at(3).matches("func.func").count(), log.effect(3)), (1, Effect::Unknown));
    }
}

#[test]
fn a_pipeline_that_repeats_renames_or_wraps_is_one_compilation() {
    let states =
        [&["x.a", "x.b", "x.c"][..], &["x.a", "x.b"], &["x.a"], &["x.a"]].map(|ops| module(&[&function("f", ops)]));
    let repeating = format!("> a\n{}> b\n{}> a\n{}> b\n{}", states[0], states[1], states[2], states[3]);
    let renaming = format!("> a\n{}> b\n{}", states[0], states[0].replace("@f", "@g"));
    let wrapping = format!("> a\n{}> b\n{}", states[0], module(&["vm.module @m {\n  vm.func @f() {\n  }\n}\n"]));
    let nested = "> a\nmodule @m {\n  x.y @f\n}\n\n> a\nmodule @n {\n  x.z @g\n}\n\n> b\nmodule @m {\n}".to_owned();
    for text in [repeating, renaming, wrapping, nested] {
        assert_eq!(starts(&log(&text)), [0], "{text}");
    }
}

#[test]
fn logs_that_are_opened_together_are_compilations() {
    let text = |op: &str| log(&format!("> a\n{0}> b\n{0}", function("f", &[op]))).text.as_bytes().to_vec();
    let joined = read_files(vec![("good.log".into(), text("x.a")), ("bad.log".into(), text("x.b"))]).unwrap();
    let log = Log::index(joined.into()).unwrap();
    assert_eq!((starts(&log), log.effect(2)), (vec![0, 2], Effect::Unknown));
}

#[test]
fn a_dump_of_llvm_ir_keeps_its_number_and_its_text() {
    let llvm = "define void @f() {\n  ret void\n}";
    let log = log(&format!("> a\n{}*** IR Dump After SROAPass on f ***\n{llvm}\n> b\nmodule {{\n}}", module(&[])));
    assert_eq!((log.steps(), log.is_llvm(1), log.dump(1), log.notes(2).count()), (3, true, llvm, 0));
}

#[test]
fn what_is_printed_otherwise_when_dumped_alone_is_no_change() {
    let whole =
        "#t = #x.target<1>\nmodule {\n  x.variant @v target(#t) {\n    builtin.module {\n      x.y @k\n    }\n  }\n}";
    let variant = "x.variant @v target(<1>) {\n  builtin.module {\n    x.y @k\n  }\n}";
    let log = log(&format!("> a\n{whole}\n> b\n{variant}\n> c\nmodule {{\n  x.y @k\n}}"));
    assert_eq!([log.effect(1), log.effect(2)], [Effect::Unchanged; 2]);
}
