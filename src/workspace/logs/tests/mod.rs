mod blame;
mod failures;
mod lineage;
mod two_logs;

use crate::workspace::Workspace;
use crate::workspace::phrasing::to_plain;
use crate::workspace::protocol::*;

const WINDOW: Window = Window { start: 0, count: 100 };
const AREA: &str = include_str!("../../../../tests/browser/fixtures/area.log");
const AREA_WITHOUT_CSE: &str = include_str!("../../../../tests/browser/fixtures/area-without-cse.log");

struct Page {
    workspace: Workspace,
    screen: Screen,
}

impl Page {
    fn open(texts: &[&str]) -> Self {
        let files = |text: Option<&&str>| {
            Vec::from_iter(text.map(|text| InputFile { name: "f".into(), bytes: text.as_bytes().into() }))
        };
        let mut page = Self { workspace: Workspace::new(), screen: Screen::default() };
        page.ask(Request::Open(Box::new(Open {
            files: files(texts.first()),
            against: files(texts.get(1)),
            rows: 100,
            ..Open::default()
        })));
        page
    }

    fn ask(&mut self, request: Request) -> Response {
        let response = self.workspace.handle(request, &mut |_| {});
        if let Response::Screen(screen) = &response {
            self.screen = Screen::clone(screen);
        }
        response
    }

    fn act(&mut self, action: Action) {
        self.ask(Request::Act(action, WINDOW));
    }

    fn go(&mut self, step: u32) {
        self.act(Action::Go(Position { step, rewrite: None }));
    }

    fn lines(&self) -> impl Iterator<Item = (&Line, String)> {
        let lines = self.screen.rows.rows.items.iter().filter_map(|row| row.line.as_ref());
        lines.map(|line| {
            (line, line.tokens.iter().map(|token| token.text.as_str()).collect::<String>().trim().to_owned())
        })
    }

    fn changes(&self) -> Vec<String> {
        self.lines().filter_map(|(line, text)| Some(format!("{:?} {text}", line.change?))).collect()
    }

    fn select(&mut self, text: &str) {
        let target = self.lines().find(|(_, line)| line.contains(text)).unwrap().0.target;
        self.act(Action::Select(target));
    }

    /// The rows of the timeline, indented.
    fn rows(&mut self) -> Vec<String> {
        let Response::Steps(steps) = self.ask(Request::Steps(WINDOW)) else { panic!() };
        let words = |step: &Step| {
            let sign = step.group.map_or("", |group| if group.is_open { "v " } else { "> " });
            let line = format!("{}{sign}{} {}", "  ".repeat(step.depth as usize), step.title, step.growth);
            line.trim_end().to_owned()
        };
        steps.items.iter().map(words).collect()
    }

    fn reproducer(&mut self) -> String {
        match self.ask(Request::Text(TextOf::Reproducer)) {
            Response::Text(text) | Response::Failed(text) => text,
            _ => panic!(),
        }
    }

    fn selected(&self) -> Option<String> {
        self.lines().find(|(line, _)| line.mark == Some(Mark::Selected)).map(|(_, text)| text)
    }

    fn section(&self, title: &str) -> Vec<String> {
        let section = self.screen.inspector.iter().find(|section| section.title == title).unwrap();
        let words = |entry: &Entry| match entry {
            Entry::Line(text) | Entry::Field(_, text) => to_plain(text),
            Entry::Preformatted(text) => text.clone(),
            _ => String::new(),
        };
        section.entries.iter().map(words).collect()
    }
}

fn dump(when: &str, pass: &str, ir: &str) -> String {
    format!("// -----// IR Dump {when} {pass} //----- //\n{ir}\n\n")
}

#[test]
fn a_step_shows_what_its_pass_changed_and_not_the_renumbering() {
    let mut page = Page::open(&[AREA]);
    assert_eq!((page.screen.timeline.kind, page.screen.timeline.steps), (TimelineKind::Log, 4));
    assert_eq!(page.changes(), [""; 0]);
    page.go(2);
    let wanted = [
        "Erased %1 = arith.muli %arg0, %arg1 : i32",
        "Modified %2 = arith.addi %0, %1 : i32",
        "Modified %1 = arith.addi %0, %0 : i32",
    ];
    assert_eq!(page.changes(), wanted);
    assert_eq!(to_plain(&page.screen.caption), "After cse: 1 op erased, 1 modified.");
}

#[test]
fn a_selection_has_a_history_and_outlasts_its_op() {
    let mut page = Page::open(&[AREA]);
    page.select("%2 = arith.muli");
    let wanted = ["first shown at sccp step 0", "erased by cse step 2", "merged into arith.muli (by structure)"];
    assert_eq!(page.section("History")[1..4], wanted);
    page.go(1);
    assert_eq!(page.selected().unwrap(), "%1 = arith.muli %arg0, %arg1 : i32");
    page.go(2);
    assert_eq!(page.screen.timeline.step.fate.as_deref(), Some("erased"));
    page.go(3);
    assert_eq!(page.selected().unwrap(), "%0 = arith.muli %arg0, %arg1 : i32");
    page.go(0);
    assert_eq!(page.selected().unwrap(), "%2 = arith.muli %arg0, %arg1 : i32");
}

#[test]
fn functions_dumped_alone_are_neither_added_nor_erased() {
    let caller = |body: &str| format!("func.func @f() {{\n  {body}\n  call @unseen() : () -> ()\n  return\n}}");
    let log = [
        dump("Before", "A (a)", &caller("x.one")),
        dump("Before", "A (a)", "func.func private @g()"),
        "f.mlir:1:1: warning: odd\n".into(),
        dump("Before", "B (b)", &caller("x.two")),
    ];
    let mut page = Page::open(&[&log.concat()]);
    assert_eq!(page.screen.document.diagnostics, []);
    page.go(1);
    assert_eq!(page.changes(), [""; 0]);
    assert_eq!(page.section("Notes"), ["f.mlir:1:1: warning: odd"]);
    page.go(2);
    assert_eq!(page.changes(), ["Erased x.one", "Added x.two"]);
    page.select("x.two");
    assert_eq!(page.section("History")[1..3], ["came from x.one step 0 (by structure)", "created by a step 2"]);
}

#[test]
fn a_failed_dump_places_its_error_in_the_log() {
    let ir = "func.func @f(%a: i32) -> i32 {\n  return %b : i32\n}";
    let mut page = Page::open(&[&format!("f.mlir:1:1: error: oops\n{}", dump("After", "A Failed (a)", ir))]);
    assert_eq!(to_plain(&page.screen.caption), "After a on @f, which failed: oops");
    let Problem { tone, line, column, .. } = page.screen.document.diagnostics[0];
    assert_eq!((tone, line, column), (Tone::Error, 4, 10));
    page.act(Action::RevealLine(4));
    assert!(page.selected().unwrap().contains("return"));
}

#[test]
fn two_logs_differ_first_where_one_has_another_pass() {
    for (texts, step) in [([AREA, AREA_WITHOUT_CSE], 2), ([AREA_WITHOUT_CSE, AREA], 4), ([AREA, AREA], 0)] {
        let mut page = Page::open(&texts);
        page.act(Action::FirstDifference);
        assert_eq!(page.screen.view.position.step, step);
        assert_eq!(page.changes().is_empty(), texts[0] == texts[1]);
    }
}

#[test]
fn a_link_holds_the_log_the_step_and_the_selection() {
    let mut page = Page::open(&[AREA]);
    page.go(2);
    page.select("%1 = arith.muli");
    let (before, Response::Text(link)) = (page.screen.clone(), page.ask(Request::Share)) else { panic!() };
    page.ask(Request::Open(Box::new(Open { link: Some(link), rows: 100, ..Open::default() })));
    assert_eq!((page.screen.rows, page.screen.inspector), (before.rows, before.inspector));
}

fn function(name: &str, ops: &[&str]) -> String {
    format!("func.func @{name}() {{\n{}  return\n}}", ops.iter().map(|op| format!("  {op}\n")).collect::<String>())
}

fn module(functions: &[&str]) -> String {
    format!("module {{\n{}}}\n", functions.join("\n").lines().map(|line| format!("  {line}\n")).collect::<String>())
}

/// Each dump is a flag and the IR.
fn log(when: &str, dumps: &[(&str, &str)]) -> String {
    dumps.iter().map(|(flag, ir)| dump(when, &format!("P{flag} ({flag})"), ir)).collect()
}
