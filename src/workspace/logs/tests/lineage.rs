use super::*;

const LOWERING: &str = include_str!("../../../../tests/browser/fixtures/lowering.log");

fn press(page: &mut Page, title: &str, label: &str) {
    let section = page.screen.inspector.iter().find(|section| section.title == title).unwrap();
    let mut spans =
        section.entries.iter().flat_map(|entry| if let Entry::Line(text) = entry { &text[..] } else { &[] });
    let action = spans.find_map(|span| match span {
        Span::Link(words, action) | Span::Button(words, action) if words == label => Some(action.clone()),
        _ => None,
    });
    page.act(action.unwrap());
}

#[test]
fn a_history_goes_on_past_erased_and_the_selection_follows() {
    let mut page = Page::open(&[LOWERING]);
    page.select("linalg.fill");
    let history = page.section("History");
    assert_eq!(history[2], "erased by convert-linalg-to-loops step 1");
    assert!(history[3].starts_with("became ") && history[3].ends_with("scf.for, memref.store (by structure)"));
    assert!(history[4].starts_with("became 2 cf.br, arith.cmpi, cf.cond_br, arith.addi by convert-scf-to-cf step 2"));
    page.go(1);
    assert!(page.selected().unwrap().starts_with("scf.for"));
    assert_eq!(page.section("History")[1], "The selection follows the linalg.fill of step 0:");
    page.go(3);
    assert!(page.selected().unwrap().contains("llvm."));
    page.go(0);
    assert!(page.selected().unwrap().starts_with("linalg.fill"));
}

#[test]
fn a_history_goes_back_past_created_and_its_links_select() {
    let mut page = Page::open(&[LOWERING]);
    page.go(3);
    page.select("llvm.store");
    let wanted = ["came from linalg.fill step 0 (by structure)", "came from memref.store step 2 (by structure)"];
    assert_eq!(page.section("History")[1..3], wanted);
    press(&mut page, "History", "linalg.fill");
    assert_eq!(page.screen.view.position.step, 0);
    assert!(page.selected().unwrap().starts_with("linalg.fill"));
}

#[test]
fn an_op_that_leaves_nothing_is_absent_until_it_comes_back() {
    let module = |body: &str| format!("module {{\n  func.func @f() {{\n{body}    return\n  }}\n}}\n");
    let log = [("A (a)", "    x.one\n"), ("B (b)", ""), ("C (c)", "")];
    let mut page = Page::open(&[&log.map(|(pass, body)| dump("After", pass, &module(body))).concat()]);
    page.select("x.one");
    assert_eq!(page.section("History")[1..3], ["first shown at a step 0", "erased by b step 1"]);
    page.go(2);
    assert_eq!((page.selected(), page.section("Not at this step").len()), (None, 1));
    page.go(0);
    assert_eq!(page.selected().unwrap(), "x.one");
}

#[test]
fn counts_over_the_steps_say_where_an_op_first_appears() {
    let mut page = Page::open(&[LOWERING]);
    page.go(2);
    page.select("memref.store");
    press(&mut page, "History", "Where does this op first appear?");
    let wanted = ["First at convert-linalg-to-loops step 1: 1 op", "Last at convert-scf-to-cf step 2: 1 op"];
    assert_eq!(page.section("Over the steps")[2..4], wanted);
    press(&mut page, "Over the steps", "Close the chart");
    assert!(page.screen.inspector.iter().all(|section| section.title != "Over the steps"));
}
