use crate::workspace::phrasing::to_plain;
use crate::workspace::protocol::*;
use crate::workspace::tests::Page;
use expect_test::expect;

/// `opscope trace -- mlir-opt-22 choices.mlir --cse --canonicalize`, as its first version wrote it.
const TRACE: &str = include_str!("../../../../tests/trace/choices.log");

fn position(page: &Page) -> (u32, Option<u32>) {
    (page.screen.view.position.step, page.screen.view.position.rewrite)
}

#[test]
fn a_trace_steps_by_rewrites_and_keeps_the_selection() {
    let mut page = Page::open(TRACE, "");
    page.click("arith.divsi").act(Action::Rewrite(Direction::Forward));
    assert_eq!(
        (position(&page), &*to_plain(&page.screen.caption)),
        ((2, Some(1)), "RemoveStaticCondition rewrote scf.if")
    );
    assert!(page.changes().iter().any(|line| line.contains("Erased") && line.contains("scf.if")));
    page.act(Action::Rewrite(Direction::Forward));
    assert!(page.changes().iter().all(|line| !line.contains("scf.if")));
    assert_eq!(page.screen.view.selection, Some(page.target("arith.divsi")));
    assert!(!page.screen.timeline.has_next_rewrite);
    page.act(Action::Pass(Direction::Forward));
    assert_eq!((position(&page), page.screen.view.selection), ((2, None), Some(page.target("arith.divsi"))));
}

#[test]
fn an_op_has_its_own_refusals_and_its_history_within_the_pass() {
    let mut page = Page::open(TRACE, "");
    page.go(2, Some(0)).click("scf.for");
    expect![[r#"
        inferred
        modified by rewrite 1: RemoveStaticCondition rewrote scf.if
        erased by rewrite 2: SimplifyTrivialLoops rewrote scf.for"#]]
    .assert_eq(&page.section("In this pass").join("\n"));
    page.set(|options| options.diff = DiffStyle::Off).go(2, None).click("scf.for");
    expect![[r#"
        canonicalize
        ForOpTensorCastFolder was tried on scf.for, to no effect (2 times)
        MakeRegionBranchOpSuccessorInputsDead was tried on scf.for, to no effect (2 times)
        RemoveDeadRegionBranchOpSuccessorInputs was tried on scf.for, to no effect (2 times)
        RemoveDuplicateSuccessorInputUses was tried on scf.for, to no effect (2 times)
        SimplifyTrivialLoops was tried on scf.for, to no effect (2 times)"#]]
    .assert_eq(&page.section("Why not?").join("\n"));
}

#[test]
fn run_until_stops_at_a_rewrite() {
    let mut page = Page::open(TRACE, "");
    let looping = page.target("scf.for");
    assert_eq!(position(page.act(Action::RunUntil(Until::OpChanges(looping)))).0, 2);
    assert_eq!(
        position(page.go(0, None).act(Action::RunUntil(Until::ReasonFires("TrivialLoops".into())))),
        (2, Some(2))
    );
    page.go(0, None).act(Action::RunUntil(Until::OpAppears("scf.while".into())));
    assert_eq!(
        (position(&page), page.screen.notice.as_deref()),
        ((0, None), Some("Nothing later adds a 'scf.while'."))
    );
}

#[test]
fn a_link_opens_at_its_rewrite_with_its_selection() {
    let mut page = Page::open(TRACE, "");
    page.go(2, Some(1)).click("arith.xori");
    let files = vec![InputFile { name: "t.log".into(), bytes: TRACE.into() }];
    let stored_view = Some(page.screen.rows.stored_view.clone());
    let again = Page::opening(Open { files, stored_view, rows: 1000, ..Open::default() });
    assert_eq!((position(&again), again.screen.view.selection), ((2, Some(1)), Some(again.target("arith.xori"))));
}

#[test]
fn debug_output_without_dumps_has_rewrites_to_step_through() {
    let lines = ["Processing operation : 'toy.neg'(0x1) {", "  * Pattern Twice : 'toy.neg -> ()' {"];
    let ends = ["    ** Erase   : 'toy.neg'(0x1)", "  } -> success : pattern applied successfully", "} -> success"];
    let text: String = lines.iter().chain(&ends).map(|line| format!("[greedy-rewriter:1] {line}\n")).collect();
    let mut page = Page::open(&text, "");
    assert!(to_plain(&page.screen.caption).starts_with("Debug output."));
    page.act(Action::Rewrite(Direction::Forward));
    assert!(to_plain(&page.screen.caption).starts_with("Twice rewrote toy.neg"));
    assert!(page.section("Rewrite")[2].contains("▶ pattern Twice  ✓"));
}
