use super::*;

const LESSON: &str = "# Sums\n\n```mlir\n%a = arith.constant 1 : i32\n%b = arith.constant 1 : i32\n\"x.use\"(%a, %b) : (i32, i32) -> ()\n```\n\n\
    ## First\n\nSome <img src=x> and [a link](javascript:alert(1)).\n\n```opscope\npipeline: cse\nask: Which goes?\nanswer: erased\n```\n";

impl Page {
    fn lesson(text: &str) -> Self {
        Self::opening(Open {
            files: vec![InputFile { name: "lesson.md".into(), bytes: text.into() }],
            rows: 200,
            ..Open::default()
        })
    }

    fn verdict(&mut self) -> (bool, Vec<String>) {
        let (is_right, lines) =
            self.act(Action::CheckPrediction).screen.lesson.clone().unwrap().quiz.unwrap().verdict.unwrap();
        (is_right, lines.iter().map(|(_, text)| to_plain(text)).collect())
    }
}

#[test]
fn a_prediction_is_checked_against_the_pass() {
    let mut page = Page::lesson(LESSON);
    assert!(page.click("%a").screen.inspector.is_empty());
    let (is_right, lines) = page.verdict();
    assert!(
        !is_right && lines[0].starts_with("%a wrong.") && lines[1].starts_with("%b missed. %b computes the same as %a"),
        "{lines:?}"
    );
    assert_eq!(page.screen.view.position.step, 1);
    assert!(page.act(Action::TurnPage(0)).click("%a").click("%a").click("%b").verdict().0);
}

#[test]
fn html_stays_text_and_only_web_links_are_links() {
    let blocks = Page::lesson(LESSON).screen.lesson.unwrap().blocks;
    let [Block::Paragraph(inlines)] = &blocks[..] else { panic!("{blocks:?}") };
    assert_eq!(inlines.iter().map(|inline| inline.text.as_str()).collect::<String>(), "Some <img src=x> and a link.");
    assert!(inlines.iter().all(|inline| inline.address.is_none()));
}

#[test]
fn faults_are_placed_in_the_markdown() {
    let page = Page::lesson(&LESSON.replace("answer:", "anser:").replace("(%a, %b)", "(%a, %c)"));
    let problems: Vec<_> =
        page.screen.document.diagnostics.iter().map(|problem| (problem.line, &problem.message[..24])).collect();
    assert_eq!(problems, [(6, "use of undeclared SSA va"), (16, "a lesson has no setting ")]);
}

#[test]
fn every_lesson_plays_through_with_these_answers() {
    let mut paths: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/lessons"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let mut account = String::new();
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        let mut page = Page::lesson(&text);
        for (index, wanted) in (0..).zip(crate::lesson::Lesson::read(&text).unwrap().pages) {
            let screen = page.act(Action::TurnPage(index)).screen.clone();
            assert_eq!((&screen.document.diagnostics[..], screen.document.pipeline_error), (&[][..], None), "{path:?}");
            assert_eq!(
                screen.view.position,
                Position { step: wanted.settings.step, rewrite: wanted.settings.rewrite },
                "{path:?}"
            );
            assert_eq!(screen.view.selection.is_some(), wanted.settings.select.is_some(), "{path:?}");
            if let Some(quiz) = screen.lesson.unwrap().quiz {
                let answers: Vec<String> =
                    page.verdict().1.iter().map(|line| line.split(" missed").next().unwrap().to_owned()).collect();
                account += &format!("{} {}\n", quiz.question, answers.join(", "));
            }
        }
    }
    expect_test::expect![[r#"
        Click the ops that define the operands of %whole. %half, %two
        Click the ops that it will erase. %area
        Click every value that has exactly one use. %c, %square, %cube, %twice
        Click the ops that will stay, but with other operands. %square, %less
        Click every value that has no defining op. %n, %start, %i, %sum
        Click the ops that share their parent region with %exact, itself included. %exact, scf.yield
        Click the ops that will move. %costly
        Click the ops that cse will erase. %sum_left, %sum_join
        Click the ops that will move. %product, %more
        Click the GPU ops that cannot join the cluster of %scaled. %ranked
        Click the ops that will get a new operand. %hidden
    "#]]
    .assert_eq(&account);
}
