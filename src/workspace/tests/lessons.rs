use super::*;
use expect_test::expect;

const IR: &str = "%a = arith.constant 1 : i32\n%b = arith.constant 1 : i32\n\"x.use\"(%a, %b) : (i32, i32) -> ()\n";
const ASK: &str = "pipeline: cse\nask: Which goes?\nanswer: erased";
const EDIT: &str = "pipeline: cse\nask: Make %a go.\nanswer: edit\ngoal: erased value(\"%a\")\nkeep: op(\"x.use\")";

/// The settings are on its second page, from line 14.
fn lesson(settings: &str) -> String {
    format!("# Sums\n\n```mlir\n{IR}```\n\n## First\n\n## Second\n\n```opscope\n{settings}\n```\n")
}

fn solved(text: &str) -> String {
    lesson(&format!("{EDIT}\n```\n```mlir solution\n{text}"))
}

fn right_edit() -> String {
    format!("%z = arith.constant 1 : i32\n{}", IR.replace("%b)", "%z)"))
}

fn opening_of(text: &str) -> Open {
    Open { files: vec![InputFile { name: "lesson.md".into(), bytes: text.into() }], rows: 200, ..Open::default() }
}

impl Page {
    fn lesson(text: &str) -> Self {
        Self::opening(opening_of(text))
    }

    fn at_question(text: &str) -> Self {
        let mut page = Self::lesson(text);
        page.act(Action::TurnPage(1));
        page
    }

    /// As after an edit or a reload.
    fn read_anew(&mut self, text: &str) -> &mut Self {
        let (pipeline, view) = (self.screen.document.pipeline.clone(), self.screen.rows.stored_view.clone());
        let open = Open { pipeline: Some(pipeline), stored_view: Some(view), ..opening_of(text) };
        self.show(Request::Open(Box::new(open)))
    }

    fn sent_on(&mut self) -> Self {
        let Response::Text(link) = self.ask(Request::Share) else { panic!("no link") };
        Self::opening(Open { link: Some(link), rows: 200, ..Open::default() })
    }

    fn quiz(&self) -> Quiz {
        self.screen.lesson.clone().unwrap().quiz.unwrap()
    }

    fn shown_draft(&self) -> Draft {
        self.screen.lesson.as_ref().unwrap().drafts[0].clone()
    }

    fn draft(&mut self, text: &str) -> &mut Self {
        self.act(Action::Draft(self.shown_draft().key, text.into()))
    }

    fn verdict(&mut self) -> String {
        let Verdict { headline, lines, .. } = self.act(Action::CheckAnswer).quiz().verdict.unwrap();
        lines.iter().fold(headline, |words, (_, line)| format!("{words} {}", to_plain(line).trim()))
    }

    fn mistakes(&self) -> String {
        let problems = self.screen.document.diagnostics.iter();
        problems.map(|it| format!("{}:{} {}\n", it.line, it.column, it.message)).collect()
    }
}

#[test]
fn picks_are_marked_against_the_pass() {
    let mut page = Page::at_question(&lesson(ASK));
    assert!(page.click("%a").screen.inspector.is_empty());
    let verdict = page.verdict();
    assert!(
        verdict.starts_with("Not quite. %a wrong.") && verdict.contains("%b missed. %b computes the same"),
        "{verdict}"
    );
    assert_eq!(page.screen.view.position.step, 1);
    assert!(page.act(Action::TurnPage(1)).click("%a").click("%a").click("%b").verdict().starts_with("All right."));
    assert!(
        Page::at_question(&lesson("ask: ?\nanswer: erased")).verdict().starts_with("This question cannot be marked")
    );
}

#[test]
fn picking_says_when_it_is_paused_and_goes_on() {
    let mut page = Page::at_question(&lesson(ASK));
    for leaving in [Action::Pass(Direction::Forward), Action::Rewrite(Direction::Forward)] {
        let quiz = page.click("%b").act(leaving).act(Action::CheckAnswer).quiz();
        let (Some(Span::Button(_, back)), false, None) = (quiz.status.last(), quiz.is_picking, &quiz.verdict) else {
            panic!("{quiz:?}")
        };
        assert_eq!(to_plain(&page.act(back.clone()).quiz().status), "Your picks: %b");
        page.click("%b");
    }
    assert!(to_plain(&page.act(Action::SetPipeline("canonicalize".into())).quiz().status).contains("not the lesson's"));
}

#[test]
fn an_edit_of_the_settings_takes_effect_and_any_other_keeps_the_view() {
    let mut page = Page::open(LOOP, CSE_LICM);
    page.go(2, None).read_anew(&lesson(&ASK.replace("cse", "csee")).replace("## First", ""));
    assert_eq!((&*page.screen.document.pipeline, page.screen.view.position.step), ("csee", 0));
    page.read_anew(&lesson(&ASK.replace("cse", "csee"))).act(Action::TurnPage(1)).read_anew(&lesson(ASK));
    assert!(page.sent_on().click("%b").verdict().starts_with("All right."));

    page.click("%b").verdict();
    let reworded = page.read_anew(&lesson(ASK).replace("# Sums", "# Other\n\nwords"));
    assert!(reworded.quiz().verdict.unwrap().is_right && reworded.screen.view.position.step == 1);
    page.act(Action::SetPipeline("canonicalize".into())).read_anew(&lesson(ASK));
    assert_eq!(page.screen.document.pipeline, "canonicalize");
}

#[test]
fn what_is_sent_gives_no_answer_away_and_loses_none() {
    let mut page = Page::at_question(&lesson(ASK));
    page.click("%b").verdict();
    let sent = page.sent_on();
    assert!(sent.quiz().is_picking && sent.changes().is_empty());

    let (text, mine) = (solved(&right_edit()), format!("{IR}%mine = "));
    let mut page = Page::at_question(&text);
    page.draft(&mine).act(Action::TurnPage(0)).read_anew(&text);
    let Response::File(bytes) = page.ask(Request::SnapshotFile) else { panic!("no file") };
    let from_file = Page::opening(Open { files: vec![InputFile { name: "x".into(), bytes }], ..Open::default() });
    let draft = page.act(Action::TurnPage(1)).shown_draft();
    assert_eq!((&draft.text, draft.problems[0].line, page.mistakes()), (&mine, 4, String::new()));
    for mut other in [page.sent_on(), from_file] {
        other.read_anew(&text).act(Action::TurnPage(1));
        assert_eq!((&*other.shown_draft().text, &other.quiz().spoilers[0].1), (IR, &mine));
    }
}

#[test]
fn an_edit_is_marked_by_what_the_pass_does_to_it() {
    let right = right_edit();
    let mut page = Page::at_question(&solved(&right));
    let verdicts =
        [IR, "%a = oops", "%a = arith.constant 1 : i32", &right].map(|text| page.draft(text).verdict() + "\n");
    expect![[r#"
        Not quite. %a is not erased. no op before %a that it could be merged with computes the same
        Not quite. Line 1: custom op 'oops' is unknown
        Not quite. Too much is gone: op("x.use") must still find 1 answer, and finds 0.
        All right. %a is erased. %a computes the same as %z, which dominates it
    "#]]
    .assert_eq(&verdicts.concat());
}

#[test]
fn an_authors_mistakes_are_placed_whichever_page_is_open() {
    let settings = [
        "ask: ?\nanswer: erased",
        "pipeline: cse\nstep: 1\nask: ?\nanswer: erased",
        "pipeline: cse\nstep: 2",
        "pipeline: cse\nstep: 1\nrewrite: 2",
        "pipeline: cse\nask: ?\nanswer: moved",
        "pipeline: cse\nask: ?\nanswer: refused no-such",
        "ask: ?\nanswer: value(\"%c\")",
        "select: value(\"%c\")\ntint: device",
        "ask: ?",
        "answer: op()",
        "ask: ?\nanser: erased",
        "pipeline: cse, csee",
        "step: 0\nstep: x",
        "goal: moved op()",
        EDIT,
        &EDIT.replace("%a\"", "%b\""),
        "```\n```mlir log\nnothing",
        "```\n```opscope dialect\nnothing",
        "```\n```\npipeline: cse",
        "```\n```mlri\n%a",
        "```\n```mlir\n\"x.a\"() : () -> ()\n```\n```mlir\n\"x.b\"(%c) : (i1) -> ()",
    ];
    let others = [solved(IR), lesson(ASK).replace("```mlir", "```")];
    let texts = settings.into_iter().map(lesson).chain(others);
    expect![[r#"
        15:9 the answer is about the next pass, but the page has no 'pipeline'

        17:9 the answer is about the next pass, but none runs after step 1

        15:7 step 2 is past the end: the last is step 1

        16:10 this rewrite is past the end: step 1 has 1 rewrite

        16:9 no op is moved by cse

        16:9 cse refuses no op for the reason 'no-such'; its reasons here are: unknown-effects

        15:9 the answer's query finds nothing

        14:9 the query finds nothing at step 0
        15:7 no op has the attribute 'device'

        14:6 this question has no 'answer', so it cannot be marked

        14:9 this answer has no question: add 'ask'

        14:6 this question has no 'answer', so it cannot be marked
        15:1 a lesson has no setting 'anser'; did you mean 'answer'?

        14:16 'csee' does not refer to a registered pass; did you mean 'cse'?

        15:7 'step' takes a number
        15:7 the page has set 'step' already

        14:7 'goal' goes with 'answer: edit'

        16:9 this question needs a fence with a solution

        16:9 the answer is right before the reader has typed anything

        16:1 this is no log: it has no dumps of passes

        16:1 a dialect's table is damaged, or was made by a newer opscope

        15:1 this fence names no language, so it is only shown; start it with ```opscope, or with ```text

        15:1 a lesson has no fence 'mlri', so this is only shown; did you mean 'mlir'?

        15:1 this IR is never shown, as the page has a later 'mlir' fence; ```text only shows it
        19:7 use of undeclared SSA value name '%c'

        16:9 the solution is marked wrong: %a is not erased. no op before %a that it could be merged with computes the same

        3:1 this fence names no language, so it is only shown; start it with ```mlir, or with ```text
        14:11 this page has no IR: put it in a fence that starts with ```mlir

    "#]].assert_eq(&texts.map(|text| Page::lesson(&text).mistakes() + "\n").collect::<String>());
}

#[test]
fn fences_are_read_as_markdown_allows_them() {
    let text = lesson(ASK);
    for text in [
        text.replace('\n', " \n"),
        text.replace("```", "~~~~"),
        text.replace("```o", "  ``` o"),
        text.replace('\n', "\r\n"),
    ] {
        let mut page = Page::at_question(&text);
        assert!(page.mistakes().is_empty() && page.click("%b").verdict().starts_with("All right."), "{text}");
    }
}

#[test]
fn prose_keeps_its_structure_and_markup_stays_text() {
    fn outline(node: &Node) -> String {
        let children: String = node.children.iter().map(outline).collect();
        if node.kind == NodeKind::Text {
            node.text.clone()
        } else {
            format!("{:?}{}({children})", node.kind, node.text)
        }
    }
    let prose = |words: &str| {
        Page::lesson(&lesson(ASK).replace("## First", &format!("## First\n\n{words}"))).screen.lesson.unwrap().prose
    };
    let words = "<img src=x> [a](javascript:alert(1)) [*b*](https://b.example)\n\n2. one\n   - `in`\n3. two\n\n| a | b |\n|---|--:|\n| 1 | 2 |";
    expect![[r#"
        Paragraph(<img src=x> a Linkhttps://b.example(Emphasis(b)))
        Numbers2(Item(oneBullets(Item(Code(in))))Item(two))
        Table(Row(HeadCell(a)HeadCellright(b))Row(Cell(1)Cellright(2)))
    "#]]
    .assert_eq(&prose(words).iter().map(|node| outline(node) + "\n").collect::<String>());
    assert!(outline(&prose(&format!("{}deep", "> ".repeat(5000)))[0]).len() < 200);
}

#[test]
fn a_page_can_show_a_log_and_ask_about_it() {
    let dump = |pass: &str, ir: &str| format!("// -----// IR Dump After {pass} //----- //\nmodule {{\n{ir}}}\n\n");
    let log = dump("A (a)", IR) + &dump("B (b)", &format!("%new = arith.constant 2 : i32\n{IR}"));
    let text = lesson(&format!("step: 1\nask: ?\nanswer: value(\"%a\").getDefiningOp()\n```\n```mlir log\n{log}"));
    let mut page = Page::at_question(&text);
    assert_eq!((page.screen.timeline.kind, page.mistakes()), (TimelineKind::Log, String::new()));
    page.click("%a").go(0, None).act(Action::ReturnToQuestion).read_anew(&text);
    assert_eq!(page.verdict(), "All right. %a right.");
    assert!(page.go(0, None).lines().all(|line| line.remark.is_none()));
}

fn assert_each_says(texts: &[String], wanted: &[&str]) {
    assert_eq!(texts.len(), wanted.len());
    for (text, words) in texts.iter().zip(wanted) {
        assert!(text.contains(words), "'{words}' is not in: {text}");
    }
}

#[test]
fn questions_that_cannot_be_run_are_mistakes() {
    let (settings, wanted): (Vec<_>, Vec<_>) = [
        ("ask: ?\nanswer: result", "15:9 there is no function"),
        ("run: values\nask: ?\nanswer: result op()", "14:6 'run' would give the answer away"),
        ("ask: ?\nanswer: miscompile", "15:9 there is no function"),
        ("pipeline: cse\nask: ?\nanswer: patterns", "16:9 this question needs a fence with a solution"),
        ("```\n```pdll patterns\nPatern {}", "16:1 "),
        ("```\n```mlir hidden\n%a = oops", "16:1 a hidden input goes with"),
    ]
    .into_iter()
    .unzip();
    assert_each_says(&Vec::from_iter(settings.into_iter().map(|it| Page::lesson(&lesson(it)).mistakes())), &wanted);
}

fn built_in(name: &str, page: u32) -> (String, Page) {
    let text = std::fs::read_to_string(format!("{}/www/lessons/{name}.md", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut opened = Page::lesson(&text);
    opened.act(Action::TurnPage(page));
    (text, opened)
}

#[test]
fn a_value_is_marked_by_running_the_program() {
    let ir = "func.func @f(%n: i32, %x: vector<2xf32>) -> i32 {\n%three = arith.constant dense<3.0> : vector<2xf32>\n\
        %third = arith.divf %x, %three : vector<2xf32>\n%q = arith.divsi %n, %n : i32\nreturn %q : i32\n}\n";
    let mut account = Vec::new();
    for (settings, guesses) in [
        ("arguments: 5; 1\nanswer: result", ["1", "one", "trap"]),
        ("arguments: 0; 1\nanswer: result", ["Trap", "0", ""]),
        ("arguments: 5; [1, -2]\nanswer: result value(\"%third\")", ["[0.3333, −0.6667]", "[0.33, -0.67]", "[1]"]),
    ] {
        let text = lesson(&format!("ask: ?\n{settings}")).replace(IR, ir);
        for guess in guesses {
            let mut page = Page::at_question(&text);
            let verdict = page.draft(guess).verdict();
            assert_eq!(page.screen.view.options.run.values, guess != "one");
            assert!(!page.sent_on().screen.view.options.run.values);
            account.push(verdict);
        }
    }
    let wanted = [
        "All right. It is 1.",
        "`one` is not a number",
        "Not quite. It is 1.",
        "All right. It traps",
        "Not quite. It traps",
        "Nothing was typed. It traps",
        "All right.",
        "Not quite.",
        "Not quite.",
    ];
    assert_each_says(&account, &wanted);
}

#[test]
fn patterns_are_marked_on_hidden_inputs_and_by_running_them() {
    let (_, mut page) = built_in("09-write-a-pattern", 2);
    let replacing = |root: &str, with: &str| format!("Pattern {{ let x: Value; replace {root} with {with}; }}");
    let abs_of = |inner: &str| format!("op<math.absf>(op<arith.negf>({inner}))");
    let attempts = [
        String::new(),
        "Pattern {".to_owned(),
        replacing(&abs_of("x"), "x"),
        replacing("op<math.absf>(x)", "op<math.absf>(x)"),
        replacing(&(abs_of("x") + " -> (type<\"f32\">)"), "op<math.absf>(x)"),
        replacing(&abs_of("x"), "op<math.absf>(x)"),
    ];
    let wanted = [
        "Not quite. This IR",
        "This IR is not rewritten",
        "This IR computes something else. For @size(",
        "This IR is not rewritten",
        "Not quite. Hidden input 2",
        "All right. This IR and 2 hidden inputs",
    ];
    assert_each_says(&attempts.map(|text| page.draft(&text).verdict()), &wanted);
}

#[test]
fn each_page_keeps_its_own_patterns() {
    let (text, mut page) = built_in("09-write-a-pattern", 0);
    page.draft("// first").act(Action::TurnPage(1));
    assert!(!page.draft("// second").quiz().is_picking);
    page.act(Action::TurnPage(2)).click("%minus").draft("// third").read_anew(&text);
    assert!(page.screen.view.selection.is_some());
    let patterns =
        |page: &mut Page| [0, 1, 2].map(|index| page.act(Action::TurnPage(index)).screen.document.patterns.clone());
    let [first, _, answer] = patterns(&mut page.sent_on());
    assert!(first == "// first" && answer.starts_with("Pattern"));
    assert_eq!(patterns(&mut page), ["// first", "// second", "// third"]);
}

#[test]
fn a_hunt_says_which_way_to_go() {
    let (_, mut page) = built_in("14-hunt-a-miscompile", 2);
    let tries = [(1, None), (3, None), (2, None), (2, Some(2)), (2, Some(4)), (2, Some(3))];
    let wanted = [
        "after step 1",
        "before step 3",
        "find the rewrite",
        "after rewrite 2",
        "before rewrite 4",
        "All right. It is rewrite 3",
    ];
    assert_each_says(&tries.map(|(step, rewrite)| page.go(step, rewrite).verdict()), &wanted);
}

/// The browser's tests answer their questions.
#[test]
fn the_built_in_lessons_have_no_mistakes() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/lessons")).unwrap() {
        let page = Page::lesson(&std::fs::read_to_string(entry.unwrap().path()).unwrap());
        assert_eq!(page.mistakes(), "", "{}", page.screen.lesson.as_ref().unwrap().title);
    }
}
