mod tree;

use super::{Effect, Header, Log, When, read_files};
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
