use super::*;
use crate::snapshot::{Snapshot, Source};

const MODEL: &str = "def f(x):\n    y = g(x)\n    return g(y)\n\ndef g(x):\n    return x * x\n";
const IR: &str = r#"func.func @main(%x: i32) -> i32 {
  %a = arith.muli %x, %x : i32 loc("jit(f)/first/mul"(callsite("g"("/w/m.py":6:11) at "f"("/w/m.py":2:8))))
  %b = arith.muli %x, %x : i32 loc("jit(f)/second/mul"(callsite("g"("/w/m.py":6:11) at "f"("/w/m.py":3:11))))
  %c = call @shared(%a) : (i32) -> i32 loc("/w/m.py":2:8)
  %d = call @shared(%b) : (i32) -> i32 loc("/w/m.py":3:11)
  return %d : i32
}
func.func private @shared(%y: i32) -> i32 {
  %inner = arith.addi %y, %y : i32
  return %inner : i32
}
"#;

fn with_source(text: &str, pipeline: &str) -> Page {
    let files = vec![InputFile { name: "test.mlir".into(), bytes: text.into() }];
    let sources = vec![Source { name: "/w/m.py".into(), text: MODEL.into() }];
    Page::opening(Open { files, sources, pipeline: Some(pipeline.into()), rows: 100, ..Open::default() })
}

fn rows(page: &mut Page) -> Vec<(u32, Option<Mark>)> {
    let Response::SourceRows(rows) = page.ask(Request::SourceRows(Window { start: 0, count: 50 })) else { panic!() };
    rows.items.iter().map(|row| (row.ops, row.mark)).collect()
}

fn related(page: &Page) -> Vec<u32> {
    page.lines().filter(|line| !line.old && line.mark == Some(Mark::Related)).map(|line| line.number).collect()
}

#[test]
fn an_op_marks_its_call_stack_and_a_line_its_ops() {
    let mut page = with_source(IR, "cse");
    let (own, caller) = (Some(Mark::Selected), Some(Mark::Related));
    assert_eq!(rows(page.click("%b")), [(0, None), (4, None), (4, caller), (0, None), (0, None), (2, own)]);
    assert_eq!(page.section("Location"), ["m.py:6", "scope: second", "m.py:6 g", "m.py:3 f"]);
    assert_eq!(related(page.act(Action::MarkSourceLine("/w/m.py".into(), 2))), [2, 4, 9, 10]);
    assert_eq!(page.screen.view.selection, None);
    assert_eq!(related(page.go(1, None)), [2, 3, 8, 9]);
    assert_eq!(page.click("%c").section("Ops from m.py:2")[0], "4 ops");
    assert_eq!(page.click("%d").screen.view.options.source.line, None);
}

#[test]
fn an_op_of_a_shared_function_names_all_its_callers() {
    let section = with_source(IR, "").click("%inner").section("Location");
    assert_eq!(section[0], "");
    assert!(section[1].contains("several places"));
    assert_eq!(section[2..], ["m.py:2", "m.py:3"]);
}

#[test]
fn an_inlined_op_keeps_the_line_of_its_own_call() {
    let mut page = with_source(&IR.replace("return %d :", "\"a.use\"(%c) : (i32) -> ()\n  return %d :"), "inline");
    page.go(1, None).act(Action::MarkSourceLine("/w/m.py".into(), 2));
    let listed = page.section("Ops from m.py:2");
    assert_eq!(listed.iter().filter(|entry| entry.contains("arith.addi")).count(), 1, "{listed:?}");
    assert_eq!(page.go(0, None).click("%inner").section("Location")[0], "");
}

#[test]
fn queries_ask_by_file_line_and_scope() {
    let mut page = with_source(IR, "");
    for (query, count) in [
        (r#"op("arith.*").fromFile("m.py")"#, "3 ops"),
        (r#"op().fromFile(".py")"#, "0 ops"),
        (r#"op().fromLine("w/*.py", 6)"#, "2 ops"),
        (r#"op("arith.*").not(fromLine("m.py", 3))"#, "1 op"),
        (r#"op().inScope("sec*")"#, "1 op"),
    ] {
        assert_eq!(page.act(Action::Query(query.into())).screen.answers, Some(Ok(count.into())), "{query}");
    }
}

#[test]
fn source_is_sent_only_when_asked() {
    let mut page = with_source(IR, "");
    for is_shared in [false, true] {
        page.set(|options| options.source.is_shared = is_shared);
        for request in [Request::Share, Request::ShareStep] {
            let Response::Text(link) = page.ask(request) else { panic!() };
            assert_eq!(Snapshot::from_link(&link).unwrap().sources.len(), usize::from(is_shared));
            let reader = Page::opening(Open { link: Some(link), ..Open::default() });
            assert!(!reader.screen.view.options.source.is_shared);
        }
    }
}

#[test]
fn a_file_that_is_too_short_is_doubted() {
    let page = with_source(&IR.replace(":6:11", ":60:11"), "");
    assert!(page.screen.source.unwrap().note.contains("names line 60"));
}
