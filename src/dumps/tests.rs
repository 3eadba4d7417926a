use super::{Credit, Effect, Header, Log, When, read_files};
use expect_test::expect;

/// In `dumps`, a line `> cse` stands for a header after that pass, and `< cse` for one before it.
fn log(dumps: &str) -> Log {
    let header = |when: &str, pass: &str| format!("// -----// IR Dump {when} P{pass} ({pass}) //----- //\n");
    let lines = dumps.lines().map(|line| match line.split_at_checked(2) {
        Some(("> ", pass)) => header("After", pass),
        Some(("< ", pass)) => header("Before", pass),
        _ => format!("{line}\n"),
    });
    Log::index(lines.collect::<String>().into()).unwrap()
}

fn effects(log: &Log) -> Vec<Effect> {
    (0..log.steps()).map(|step| log.effect(step)).collect()
}

#[test]
fn every_style_of_header_is_read() {
    for (line, wanted) in [
        ("// -----// IR Dump After CSE (cse) //----- //", "after|CSE|cse||false"),
        ("// -----// IR Dump After A Failed (a) ('func.func' operation: @f) //----- //", "after|A|a||true"),
        (
            "// -----// IR Dump Before (anonymous namespace)::A: a{x=f(y: 1) } //----- //",
            "before|(anonymous namespace)::A|a|x=f(y: 1)|false",
        ),
        ("// -----// IR Dump After n::A Failed: a ('builtin.module' operation) //----- //", "after|n::A|a||true"),
        ("// -----// Pipeliner internal IR Dump After: Expand", "after|Expand|||false"),
        ("// *** IR Dump Before Inliner ***", "before|Inliner|||false"),
        ("50%// -----// IR Dump After A () //----- //", "after|A|||false"),
        ("IR after licm:", "after|licm|licm||false"),
    ] {
        let Header { when, pass, flag, options, failed, .. } = Header::parse(line).unwrap();
        assert_eq!(format!("{}|{pass}|{flag}|{options}|{failed}", when.word()), wanted);
    }
    for line in ["// CHECK: // -----// IR Dump After CSE (cse) //----- //", "IR after the pass ran:", "IR Dump After"] {
        assert_eq!(Header::parse(line), None);
    }
}

#[test]
fn functions_go_back_into_their_module_with_their_own_aliases() {
    let log = log(
        "> a\n#map = one\nmodule {\n  func.func @f() {\n    x.y #map\n  }\n  func.func @g() {\n    x.y #map\n  }\n}\n\
                   > b\nfunc.func @g() {\n  x.y one\n}\n> b\n#map = two\nfunc.func @f() {\n  x.y #map \"#map\"\n  x.z\n}\n\
                   > c\nfunc.func private @h()",
    );
    expect![[r##"
        #map = two
        module {
          func.func @f() {
            x.y #map "#map"
            x.z
          }
          func.func @g() {
            x.y one
          }
          func.func private @h()
        }
    "##]]
    .assert_eq(&log.module_at(3));
    assert_eq!(effects(&log), [Effect::Unknown, Effect::Unchanged, Effect::Changed { growth: 1 }, Effect::Unknown]);
    assert_eq!(log.module_before(3), log.module_at(3));
}

#[test]
fn clashing_aliases_are_renamed() {
    let log = log("> a\n#m = one\nfunc.func @f() {x = #m}\n> a\n#m = two\nfunc.func @g() {x = #m}");
    let wanted = "#m = one\n#m_1 = two\nmodule {\n  func.func @f() {x = #m}\n  func.func @g() {x = #m_1}\n}\n";
    assert_eq!(log.module_at(1), wanted);
}

#[test]
fn what_is_first_seen_in_a_module_was_not_added_by_its_pass() {
    let log = log("> a\nfunc.func @f(i1)\n> a\nfunc.func @dead()\n> b\nmodule {\n  x.global @g\n  func.func @f(i2)\n}");
    assert_eq!(log.module_before(2), "module {\n  x.global @g\n  func.func @f(i1)\n  func.func @dead()\n}\n");
    assert_eq!(log.module_at(2), "module {\n  x.global @g\n  func.func @f(i2)\n}\n");
}

#[test]
fn twins_are_told_apart_by_order() {
    let kernel = |body: &str| format!("gpu.func @k() {{\n  {body}\n}}\n");
    let module = |first: &str, second: &str| {
        let part = |name, body| format!("  gpu.module @{name} {{\n    gpu.func @k() {{\n      {body}\n    }}\n  }}\n");
        format!("module {{\n{}{}}}\n", part("a", first), part("b", second))
    };
    let pipeline = format!("> x\n{}> y\n{}> x\n{}", kernel("x.b"), kernel("x.c"), kernel("x.d"));
    let log = log(&format!("> outline\n{}{pipeline}{pipeline}", module("x.a", "x.a")));
    assert_eq!(log.module_at(3), module("x.d", "x.a"));
    assert_eq!(log.module_at(4), module("x.d", "x.b"));
}

#[test]
fn a_nested_module_is_not_taken_for_the_whole() {
    let whole = |inner: &str| format!("module {{\n  x.main @m\n  module {{\n    {inner}\n  }}\n}}\n");
    let log = log(&format!("> a\n{}> b\nmodule {{\n  llvm.func @k()\n}}\n", whole("func.func @k()")));
    assert_eq!(log.module_at(1), whole("llvm.func @k()"));
}

#[test]
fn other_output_becomes_notes_on_its_step() {
    let log = log("[1/2] cc\n> a\nmodule {\n  x.a\nf.mlir:1:1: warning: {\n  x.a\n  ^\n  x.b\n}\n\nerror: no\n\
                   > b\nmodule {\n  x.a\nStack dump:\n  #0 abort");
    assert_eq!(log.module_at(0), "module {\n  x.a\n  x.b\n}\n");
    assert_eq!(log.notes(0).collect::<Vec<_>>(), ["[1/2] cc", "f.mlir:1:1: warning: {\n  x.a\n  ^"]);
    assert_eq!(log.notes(1).collect::<Vec<_>>(), ["error: no", "Stack dump:\n  #0 abort"]);
    assert!(log.is_cut_off(1));
    assert_eq!(log.module_before(1), log.module_at(1));
}

#[test]
fn a_before_dump_shows_the_work_of_the_pass_before() {
    let log = log("< a\nfunc.func @f(i1)\n< a\nfunc.func @g()\n< b\nfunc.func @f(i2)\n> b\nfunc.func @f(i3)");
    assert_eq!([1, 2, 3].map(|step| log.credits(step).pop().map(|credit| credit.pass)), [None, Some(0), Some(3)]);
    assert_eq!(log.header(2).when, When::Before);
}

#[test]
fn a_tree_of_dumps_is_read_in_the_order_of_the_run() {
    let names = ["m/func_func_z/0_0_a", "m/func_func_b/0_0_b", "m/1_c", "m/func_func_z/1_1_d", "m/2_e", "m/10_f"];
    let mut archive = tar::Builder::new(Vec::new());
    for name in names.iter().rev() {
        let text =
            format!("IR after {}:\nmodule {{\n  func.func @z()\n  func.func @b()\n}}\n", &name[name.len() - 1..]);
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive.append_data(&mut header, format!("{name}.mlir"), text.as_bytes()).unwrap();
    }
    let log = Log::index(read_files(vec![("tree.tar".into(), archive.into_inner().unwrap())]).unwrap().into()).unwrap();
    assert_eq!((0..log.steps()).map(|step| log.header(step).flag).collect::<String>(), "abcdef");
}

#[test]
fn any_jumble_of_lines_can_be_indexed_and_rebuilt() {
    let lines: Vec<&str> =
        "> a|> b|< a|> inline|< inline|> canonicalize|call @f()|module {|module @m {|module {}|}|}) {sym_name = \"f\"} : () -> ()|\"func.func\"() ({|\
         func.func @f() {|func.func @g()|x.init {|#a = [#a, #b, #b]|#b = loc(#a)|%0 = x.y #a \"é|é|^|{-#|#-}|} else {|"
            .split('|')
            .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let mut line =
            |_| format!("{}{}\n", ["", "", "  ", "    "][random.usize(..4)], lines[random.usize(..lines.len())]);
        let log = log(&format!("> a\n{}", (0..60).map(&mut line).collect::<String>()));
        assert_eq!(log.work_of_passes().len(), log.steps());
        for step in 0..log.steps() {
            assert!(log.credits(step).iter().all(|credit| credit.pass < log.steps()));
            assert!(log.outer_passes(step).take(100).count() < 100);
            assert!(log.notes(step).all(|note| !note.is_empty()));
            let is_same = log.module_before(step) == log.module_at(step);
            assert!(is_same || log.effect(step) != Effect::Unknown || log.is_cut_off(step), "{step} of\n{}", log.text);
        }
    }
}

#[test]
fn the_opening_steps_read_alike_before_and_after_the_rest_is_placed() {
    let round = "> a\nmodule {\n  func.func @f() {\n    x.y\n  }\n}\n> b\nfunc.func @f() {\n  x.z\n}\n> b\nfunc.func private @new()\n";
    let text = round.repeat(super::OPENING_STEPS / 3 + 2);
    let (opening, whole) = (log(&text), log(&text));
    assert!(whole.module_at(whole.steps() - 1).contains("@new"));
    for step in (0..5).chain(super::OPENING_STEPS - 5..whole.steps()) {
        let read = |log: &Log| (log.module_before(step), log.module_at(step), log.effect(step));
        assert_eq!(read(&opening), read(&whole), "step {step}");
    }
}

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
