use super::*;

fn pinned(page: &Page) -> Vec<String> {
    let tokens = page.lines().flat_map(|line| &line.tokens);
    tokens.filter_map(|token| Some(format!("{} {}", token.pin?, token.text))).collect()
}

#[test]
fn a_step_alone_keeps_its_diff_its_pins_and_the_graph() {
    let mut page = Page::open(LOOP, CSE_LICM);
    page.go(1, None).set(|options| options.graph = GraphKind::Dataflow);
    for name in ["%mix", "%again"] {
        page.act(Action::TogglePin(page.target(name)));
    }
    let Response::Text(link) = page.ask(Request::ShareStep) else { panic!("no link") };
    let alone = Page::opening(Open { link: Some(link), rows: 1000, ..Open::default() });
    assert_eq!(alone.screen.document.pipeline, "");
    assert_eq!(alone.screen.view.options.graph, GraphKind::Dataflow);
    assert_eq!(alone.changes(), page.changes());
    // A pin follows its value, and cse has replaced %again by %scale.
    assert_eq!(pinned(&alone), ["1 %scale", "1 %scale", "0 %mix", "1 %scale", "0 %mix"]);
}

#[test]
fn a_snapshot_file_keeps_the_whole_view() {
    let mut page = Page::open(LOOP, CSE_LICM);
    page.go(2, Some(1)).click("%quot");
    page.act(Action::TogglePin(page.target("%scale")));
    let Response::File(bytes) = page.ask(Request::SnapshotFile) else { panic!("no file") };
    let files = vec![InputFile { name: "test.opscope".into(), bytes }];
    let reopened = Page::opening(Open { files, rows: 1000, ..Open::default() });
    assert_eq!(reopened.screen.view, page.screen.view);
    assert_eq!(reopened.screen.document.pipeline, CSE_LICM);
}

#[test]
fn a_snapshot_file_can_be_the_second_of_a_comparison() {
    let Response::File(bytes) = Page::open(&LOOP.replace("divsi", "remsi"), "cse").ask(Request::SnapshotFile) else {
        panic!("no file")
    };
    let files = vec![InputFile { name: "first.mlir".into(), bytes: LOOP.into() }];
    let against = vec![InputFile { name: "second.opscope".into(), bytes }];
    let mut page = Page::opening(Open { files, against, rows: 1000, ..Open::default() });
    assert!(page.go(1, None).changes().iter().any(|line| line.contains("arith.remsi")));
    assert_eq!(page.screen.document.diagnostics, []);
}
