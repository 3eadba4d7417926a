//! Which pass the timeline, the caption, an op's history and a reproducer name.

use super::*;

fn inlining() -> String {
    let (leaf, caller) = (function("g", &["x.work"]), function("f", &["call @g() : () -> ()"]));
    let inlined = function("f", &["x.work"]);
    let (input, output) = (module(&[&leaf, &caller]), module(&[&inlined]));
    let nested = [("canonicalize", &leaf[..]), ("canonicalize", &caller), ("canonicalize", &inlined)];
    log("After", &[&[("cse", &input[..])], &nested[..], &[("inline", &output)]].concat())
}

#[test]
fn the_inliner_gets_the_credit_for_what_its_nested_dumps_show() {
    let mut page = Page::open(&[&inlining()]);
    let nested = "  inline › canonicalize";
    assert_eq!(page.rows(), ["cse", "v inline −4", nested, nested, nested, "  inline −4"]);
    page.go(3);
    let caption =
        "After canonicalize on @f, inside inline: 1 op added, 1 erased, by inline with its nested canonicalize.";
    assert_eq!(to_plain(&page.screen.caption), caption);
    page.select("call @g");
    assert_eq!(page.section("History")[2], "erased by inline with its nested canonicalize step 3");
}

#[test]
fn a_before_log_names_each_row_after_the_pass_that_it_shows() {
    let (whole, less) = (module(&[&function("f", &["x.a"])]), module(&[&function("f", &[])]));
    let mut page = Page::open(&[&log("Before", &[("cse", &whole), ("dce", &less), ("sccp", &less)])]);
    assert_eq!(page.rows(), ["before cse", "cse −1", "dce"]);
    page.act(Action::SetOptions(ViewOptions { skip_unchanged: true, ..ViewOptions::default() }));
    assert_eq!(page.rows(), ["before cse", "cse −1"]);
    page.go(2);
    assert_eq!(to_plain(&page.screen.caption), "Before sccp: no change by dce. No dump shows what sccp then did.");
}

#[test]
fn a_long_timeline_folds_and_opens_around_the_step_in_sight() {
    let states = [module(&[&function("f", &["x.a"])]), module(&[&function("f", &[])])];
    let flags: Vec<_> = (0..50).map(|step| format!("my-{}-pass{step}", ["high", "low"][step / 25])).collect();
    let dumps: Vec<_> = (0..50).map(|step| (&flags[step][..], &states[usize::from(step >= 30)][..])).collect();
    let mut page = Page::open(&[&log("After", &dumps)]);
    assert_eq!(page.rows(), ["v my-high", "  my-high-pass0", "  > No change", "> my-low −1"]);
    page.act(Action::ToggleSteps(0));
    page.go(30);
    assert_eq!(page.rows(), ["> my-high", "v my-low −1", "  > No change", "  my-low-pass30 −1", "  > No change"]);
    assert_eq!(page.screen.timeline.listed_at, Some(3));
}

#[test]
fn an_ops_history_ends_with_its_compilation() {
    let [first, second] = [("f", "x.a"), ("g", "x.b")].map(|(name, op)| module(&[&function(name, &[op])]));
    let mut page = Page::open(&[&log("After", &[("a", &first), ("b", &first), ("a", &second)])]);
    assert_eq!(page.rows(), ["v Compilation 1: @f", "  a", "  b", "v Compilation 2: @g", "  a"]);
    page.select("x.a");
    assert_eq!(page.section("History")[1..], ["first shown at a step 0", "Where does this op first appear?"]);
}

#[test]
fn a_changed_alias_is_shown() {
    let text = |size: u32| format!("#l = #x.layout<{size}>\n\"x.make\"() : () -> tensor<4xf32, #x.slice<#l>>");
    let mut page = Page::open(&[&text(2), &text(4)]);
    page.go(1);
    assert_eq!(page.section("Changed aliases"), ["- #l = #x.layout<2>\n+ #l = #x.layout<4>"]);
}

#[test]
fn a_chunk_may_use_an_alias_of_an_earlier_one() {
    let mut page = Page::open(&["!t = i32\n// -----\nfunc.func private @f(!t)\nfunc.func private @g(!u)"]);
    page.act(Action::SetChunk(1));
    let problems =
        Vec::from_iter(page.screen.document.diagnostics.iter().map(|problem| (problem.line, problem.column)));
    assert_eq!(problems, [(4, 22)]);
}

#[test]
fn a_reproducer_from_a_log_has_the_passs_input_its_flag_and_its_output() {
    let (f, g) = (function("f", &["x.a loc(#loc1)", "x.b"]), function("g", &["x.c loc(#loc2)"]));
    let input = format!("{}#loc1 = loc(\"f\":1:1)\n#loc2 = loc(\"f\":2:2)\n", module(&[&f, &g]));
    let output = function("f", &["x.b"]);
    let after = log("After", &[("first", &input), ("tidy", &output)]);
    let before = log("Before", &[("first", &input), ("tidy", &function("f", &["x.a", "x.b"])), ("last", &output)]);
    for (text, step) in [(after, 1), (before, 2)] {
        let mut page = Page::open(&[&text]);
        assert!(page.reproducer().contains("nothing to reproduce"));
        page.go(step);
        expect_test::expect![[r#"
            // RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(tidy))' --mlir-print-local-scope | FileCheck %s
            // mlir-opt is a guess: use the tool that made the log.
            // The log names no options of the pass; add any that it had.

            module {
              func.func @f() {
                x.a
                x.b
                return
              }
            }

            // CHECK-LABEL: func.func @f(
            // CHECK-SAME: ) {
            // CHECK: x.b
            // CHECK: return
            // CHECK: }
        "#]]
        .assert_eq(&page.reproducer());
    }
}

#[test]
fn a_reproducer_from_inside_the_inliner_runs_the_inliner() {
    let mut page = Page::open(&[&inlining()]);
    page.go(3);
    let text = page.reproducer();
    assert!(text.contains("'builtin.module(inline)'") && text.contains("    call @g()"), "{text}");
    assert!(text.contains("// CHECK: module {"), "{text}");
    assert!(!text.contains("CHECK-LABEL: func.func @g"), "{text}");
}

#[test]
fn a_slice_that_cannot_be_cut_out_says_so() {
    let reproducer = |padding: usize, depth| {
        let text = format!(
            "func.func @f(%a: i32) -> i32 {{\n%x = arith.addi %a, %a : i32\n{}cf.br ^next\n^next:\n\
             %y = arith.muli %x, %x : i32\n%z = arith.subi %y, %a : i32\nreturn %z : i32\n}}",
            "\"x.pad\"() : () -> ()\n".repeat(padding)
        );
        let mut page = Page::open(&[&text]);
        page.act(Action::RevealLine(padding as u32 + 6));
        let root = page.screen.view.selection.unwrap();
        page.act(Action::SetSlice(Some(SliceView { root, direction: Direction::Back, depth })));
        page.reproducer()
    };
    assert!(reproducer(600, Some(1)).contains("func.func @slice("));
    assert!(reproducer(1, None).contains("// The slice could not be cut out, as it spans several blocks"));
    assert!(reproducer(600, None).starts_with("The slice cannot be cut out, as it spans several blocks, and 607 ops"));
}
