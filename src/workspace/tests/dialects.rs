//! A user's dialect belongs to its document.

use super::*;
use crate::snapshot::Snapshot;

const TABLE: &str = include_str!("../../../tests/fixtures/v2-brew.table");
const ORDER: &str = include_str!("../../../tests/dialects/brew.mlir");

fn opening(text: &str, dialects: &[&str]) -> Open {
    let files = vec![InputFile { name: "order.mlir".into(), bytes: text.into() }];
    let dialects = dialects.iter().map(|&table| table.to_owned()).collect();
    Open { files, dialects, pipeline: Some("cse".into()), rows: 1000, ..Open::default() }
}

fn link_of(page: &mut Page) -> String {
    let Response::Text(link) = page.ask(Request::Share) else { panic!("no link") };
    link
}

fn erased_lines(page: &mut Page) -> usize {
    page.go(1, None).lines().filter(|line| line.change == Some(Change::Erased)).count()
}

#[test]
fn a_link_carries_the_dialect_and_the_next_document_does_not_know_it() {
    let link = link_of(&mut Page::opening(opening(ORDER, &[TABLE])));
    let mut page = Page::opening(Open { link: Some(link), rows: 1000, ..Open::default() });
    assert_eq!(page.screen.document.dialects, [TABLE]);
    assert_eq!(erased_lines(&mut page), 2);
    page.show(Request::Open(Box::new(opening(ORDER, &[]))));
    assert_eq!(erased_lines(&mut page), 0);
}

#[test]
fn a_dialect_that_the_text_does_not_name_stays_out_of_its_link() {
    let link = link_of(&mut Page::opening(opening(LOOP, &[TABLE])));
    assert_eq!(Snapshot::from_link(&link).unwrap().dialects, [""; 0]);
}

#[test]
fn a_damaged_table_is_refused_and_what_is_open_stays() {
    let mut page = Page::opening(opening(ORDER, &[TABLE]));
    let refusal = page.ask(Request::Open(Box::new(opening(ORDER, &["opscope-dialect 9 brew"]))));
    assert!(matches!(refusal, Response::Failed(cause) if cause.contains("newer opscope")));
    assert_eq!(erased_lines(&mut page), 2);
}

#[test]
fn only_records_are_taken_for_dialects() {
    let file = |name: &str, text: &str| InputFile { name: name.into(), bytes: text.into() };
    let ask = |file| Workspace::new().handle(Request::ImportDialects(vec![file]), &mut |_| {});
    assert!(matches!(ask(file("view.json", "{\"opscope\":1}")), Response::Dialects(it) if it.other_files == [0]));
    assert!(
        matches!(ask(file("cut.json", "{\"!instanceof\": {")), Response::Failed(it) if it.starts_with("cut.json: "))
    );
    assert!(matches!(ask(file("Ops.td", "def X;")), Response::Failed(it) if it.contains("llvm-tblgen --dump-json")));
}
