//! The panel of patterns.

use super::Page;
use crate::workspace::phrasing::to_plain;
use crate::workspace::protocol::*;

const TOY: &str = include_str!("../../../www/examples/patterns/toy-transpose.mlir");
const DOUBLE: &str =
    "// é\nPattern Double { let inner = op<toy.transpose>(x: Value); replace op<toy.transpose>(inner) with x; }";

fn open(text: &str, patterns: &str) -> Page {
    let files = vec![InputFile { name: "test.mlir".into(), bytes: text.into() }];
    let (pipeline, patterns) = (Some("apply-patterns".into()), Some(patterns.into()));
    let mut page = Page::opening(Open { files, pipeline, patterns, rows: 1000, ..Open::default() });
    page.set(|options| options.panel = Panel::Patterns).go(1, None);
    page
}

impl Page {
    fn pattern_report(&self) -> Vec<String> {
        let entry = |entry: &Entry| match entry {
            Entry::Line(text) => to_plain(text),
            Entry::Field(key, text) => format!("{key}: {}", to_plain(text)),
            other => format!("{other:?}"),
        };
        let lines = |it: &Section| {
            [vec![format!("{} {}", it.title, it.summary)], it.entries.iter().map(entry).collect()].concat()
        };
        self.screen.patterns.as_ref().unwrap().sections.iter().flat_map(lines).collect()
    }

    fn marked_parts(&self) -> Vec<String> {
        let units: Vec<u16> = self.screen.document.patterns.encode_utf16().collect();
        let marks = self.screen.patterns.as_ref().unwrap().marks.iter();
        marks.map(|mark| String::from_utf16(&units[mark.from as usize..mark.to as usize]).unwrap()).collect()
    }

    fn select_op(&mut self, result: &str) -> &mut Self {
        let line = self.lines().find(|line| super::text_of(line).trim().starts_with(result)).unwrap();
        let op = line.tokens.iter().filter_map(|token| token.target).find(|it| matches!(it, Target::Op(_)));
        self.act(Action::Select(op))
    }

    fn pattern_draft(&mut self) -> Result<String, String> {
        match self.ask(Request::Text(TextOf::PatternDraft)) {
            Response::Text(text) => Ok(text),
            other => Err(format!("{other:?}")),
        }
    }
}

#[test]
fn a_near_miss_is_marked_in_the_pattern_and_in_the_ir() {
    let mut page = open(TOY, DOUBLE);
    assert_eq!(page.pattern_report()[..2], ["Double 1 rewrite", "Step into #1"]);
    page.select_op("%back");
    let why = "%back: %square comes from toy.mul, not from toy.transpose";
    assert_eq!(page.pattern_report(), ["Double does not match", why]);
    assert_eq!(page.marked_parts(), ["inner"]);
    let blamed = page.lines().find(|line| line.mark == Some(Mark::DefiningOp)).map(super::text_of);
    assert!(blamed.unwrap().contains("toy.mul"));
}

#[test]
fn a_rewrite_shows_its_bindings() {
    let mut page = open(TOY, DOUBLE);
    page.go(1, Some(1));
    let report = page.pattern_report();
    assert_eq!((&*report[0], &*report[2]), ("Double matches", "x: %x"));
    assert!(report[3].starts_with("inner: %once = toy.transpose"), "{report:?}");
    assert_eq!(page.marked_parts(), ["x", "inner"]);
}

#[test]
fn an_error_has_its_place_and_keeps_the_step() {
    let page = open(TOY, "Pattern P {\n  erase nothing;\n}");
    let view = page.screen.patterns.as_ref().unwrap();
    assert_eq!((view.problems[0].line, view.problems[0].column, view.step), (2, 9, Some(1)));
    assert!(page.screen.timeline.step.failed);
}

#[test]
fn every_step_up_to_a_stop_can_be_shown() {
    let module = "func.func @f(%a: i32, %b: i32) -> i32 {\n  %s = arith.addi %a, %b : i32\n  return %s : i32\n}";
    for new in ["op<arith.addi>(y, x)", "op<arith.addf>(x)", "op<scf.for>(x, root)", "op<func.return>(x)"] {
        let text = format!("Pattern P {{ let root = op<arith.addi>(x: Value, y: Value); replace root with {new}; }}");
        let mut page = open(module, &text);
        assert!(page.pattern_report()[0].starts_with("Stopped after"), "{new}");
        for rewrite in 1..=page.screen.timeline.step.rewrites {
            assert!(!page.go(1, Some(rewrite)).changes().is_empty());
        }
    }
}

#[test]
fn a_pattern_made_from_ops_matches_them() {
    let mut page = open(TOY, "");
    assert!(page.pattern_draft().unwrap_err().contains("Select an op"));
    let square = page.select_op("%square").screen.view.selection.unwrap();
    let draft = page.act(Action::TogglePin(square)).select_op("%back").pattern_draft().unwrap();
    assert!(
        draft.contains("let square = op<toy.mul>(once: Value, once);\n  let root = op<toy.transpose>(square.0)"),
        "{draft}"
    );
    assert!(page.select_op("%twice").pattern_draft().unwrap_err().contains("must feed"));
    assert_eq!(open(TOY, &draft).select_op("%back").pattern_report()[0], "MatchTranspose matches");
}

#[test]
fn a_draft_of_any_op_matches_it() {
    for dialect in ["linalg", "stablehlo", "tensor", "llvm"] {
        let path = format!("{}/tests/syntax/dialect-{dialect}.mlir", env!("CARGO_MANIFEST_DIR"));
        let ir = crate::dialects::read(std::fs::read_to_string(path).unwrap()).unwrap();
        for text in [String::new(), format!("#include \"{dialect}.td\"\n")] {
            let earlier = crate::pdll::Patterns::compile(&text);
            for op in ir.walk(ir.root()) {
                let draft = earlier.draft(&text, &ir, &[op], &|_| "%type".to_owned()).unwrap();
                let patterns = crate::pdll::Patterns::compile(&format!("{text}{draft}"));
                assert_eq!(patterns.error(), None, "{draft}");
                assert!(patterns.list[0].bind(&ir, op).is_ok(), "{text}{draft}");
            }
        }
    }
}

#[test]
fn names_complete_from_the_module_and_from_the_dialect() {
    let mut page = open(TOY, "");
    let mut offers = |typed: &str| match page.ask(Request::CompleteOp(typed.into())) {
        Response::Completions(offers) => offers.into_iter().map(|(name, about)| name + &about).collect::<Vec<_>>(),
        other => panic!("{other:?}"),
    };
    assert_eq!(offers("toy.t"), ["toy.transpose", "toy.mul"]);
    assert!(
        offers("arith.").contains(&"arith.addi(lhs, rhs)".into()) && offers("ari").contains(&"arith.dialect".into())
    );
}

#[test]
fn patterns_travel_in_a_link_and_in_a_file() {
    let mut page = open(TOY, DOUBLE);
    let (Response::Text(link), Response::File(bytes)) = (page.ask(Request::Share), page.ask(Request::SnapshotFile))
    else {
        panic!("no link or no file")
    };
    let files = vec![InputFile { name: "a.opscope".into(), bytes }];
    for open in [Open { link: Some(link), ..Open::default() }, Open { files, ..Open::default() }] {
        let opened = Page::opening(Open { rows: 1000, ..open });
        assert_eq!((&*opened.screen.document.patterns, opened.pattern_report()), (DOUBLE, page.pattern_report()));
    }
}

#[test]
fn check_finds_the_rewrite_that_is_wrong() {
    let module = include_str!("../../../www/examples/patterns/stablehlo-transpose.mlir");
    let right = include_str!("../../../www/examples/patterns/stablehlo-transpose.pdll");
    let checked = |module, patterns: &str| open(module, patterns).act(Action::CheckPatterns).pattern_report();
    assert_eq!(checked(module, right)[0], "Check no difference found");
    let report = checked(module, &right.replace("AreInversePermutations(first, second);", ""));
    assert_eq!(report[0], "Check a counterexample");
    assert!(report[3].starts_with("arguments: dense<"), "{report:?}");
    assert_eq!(report[2], "It goes wrong at rewrite #1, by DoubleTranspose.");
    let report = checked(TOY, DOUBLE);
    assert!(report[0] == "Check not known" && report[1].contains("toy.transpose"), "{report:?}");
}
