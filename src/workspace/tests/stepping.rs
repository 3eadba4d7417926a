use super::*;

#[test]
fn a_pass_shows_as_an_exact_diff_with_names_kept() {
    let mut page = Page::open(LOOP, CSE_LICM);
    assert_eq!(page.lines().map(|line| text_of(line) + "\n").collect::<String>(), LOOP);
    assert_eq!(
        page.act(Action::Pass(Direction::Forward)).changes(),
        [
            "old Erased %again = arith.muli %a, %a : i32",
            "old Modified %quot = arith.divsi [%again], %b : i32",
            "Modified %quot = arith.divsi [%scale], %b : i32"
        ]
    );
    let moved = page.act(Action::Pass(Direction::Forward)).changes();
    assert_eq!(moved, ["Moved %scale = arith.muli %a, %a : i32", "old Moved %scale = arith.muli %a, %a : i32"]);
}

#[test]
fn rewrites_step_across_passes_and_back() {
    let mut page = Page::open(LOOP, "cse, symbol-dce, loop-invariant-code-motion");
    let mut step = |direction| {
        let Position { step, rewrite } = page.act(Action::Rewrite(direction)).screen.view.position;
        (step, rewrite)
    };
    let path =
        [Direction::Forward, Direction::Forward, Direction::Forward, Direction::Back, Direction::Back].map(&mut step);
    assert_eq!(path, [(1, Some(1)), (3, Some(1)), (3, Some(1)), (1, Some(1)), (0, None)]);
    assert!(page.go(2, None).screen.timeline.step.unchanged);
    assert_eq!(
        page.set(|options| options.skip_unchanged = true)
            .go(1, None)
            .act(Action::Pass(Direction::Forward))
            .screen
            .view
            .position
            .step,
        3
    );
}

#[test]
fn going_back_from_a_whole_pass_shows_its_last_rewrite() {
    let mut page = Page::open(LOOP, "cse, symbol-dce, loop-invariant-code-motion");
    for (step, shown) in [(3, 3), (2, 1), (1, 1)] {
        let position = page.go(step, None).act(Action::Rewrite(Direction::Back)).screen.view.position;
        assert_eq!(position, Position { step: shown, rewrite: Some(1) });
    }
}

#[test]
fn an_anchor_that_matches_nothing_warns() {
    let mut page = Page::open(LOOP, "builtin.module(func.fun(cse), func.func(cse))");
    let Screen { caption, caption_tone, .. } = &page.go(1, None).screen;
    let warning = "no 'func.fun' lies directly in 'builtin.module', so cse ran on nothing; did you mean 'func.func'?";
    assert_eq!((to_plain(caption).as_str(), *caption_tone), (warning, Tone::Warning));
    assert_eq!(page.go(2, None).screen.caption_tone, Tone::Plain);
}

#[test]
fn an_error_in_another_chunk_is_listed_and_leads_there() {
    let mut page = Page::open(&format!("{LOOP}// -----\n{}", LOOP.replace("%quot, %scale", "%quot, %lost")), "cse");
    let [Problem { line: 21, column: 30, message, .. }] = &page.screen.document.diagnostics[..] else {
        panic!("{:?}", page.screen.document.diagnostics)
    };
    assert!(message.starts_with("error in chunk 2: use of undeclared"), "{message}");
    assert_eq!(page.screen.timeline.steps, 2);
    assert_eq!(page.act(Action::RevealLine(21)).section("Op")[0], "arith.addi");
    assert_eq!((page.screen.view.chunk, page.screen.document.diagnostics[0].tone), (1, Tone::Error));
}

#[test]
fn run_until_stops_at_the_rewrite_or_says_that_there_is_none() {
    let mut page = Page::open(LOOP, CSE_LICM);
    let (scale, again) = (page.target("%scale"), page.target("%again"));
    let mut run = |until| {
        let screen = &page.go(0, None).act(Action::RunUntil(until)).screen;
        (screen.view.position.step, screen.notice.is_some())
    };
    assert_eq!(run(Until::OpChanges(scale)), (2, false));
    assert_eq!(run(Until::ValueUnused(again)), (1, false));
    assert_eq!(run(Until::ReasonFires("hoisted".into())), (2, false));
    assert_eq!(run(Until::OpAppears("cf.br".into())), (0, true));
    assert_eq!(run(Until::VerifierFails), (0, true));
    let mut page = Page::open(LOOP, "cse, convert-scf-to-cf");
    assert_eq!(page.act(Action::RunUntil(Until::OpAppears("cf.br".into()))).screen.view.position.step, 2);
}

#[test]
fn long_unchanged_stretches_fold_and_open() {
    let mut page = Page::open(&long_function(400), "cse");
    let gaps = |page: &Page| {
        page.lines().filter(|line| line.number == 0).map(|line| line.tokens[0].clone()).collect::<Vec<_>>()
    };
    let folded = gaps(page.go(1, None));
    assert_eq!(
        folded.iter().map(|gap| gap.text.as_str()).collect::<Vec<_>>(),
        ["195 unchanged lines", "188 unchanged lines"]
    );
    assert_eq!(gaps(page.act(Action::ToggleFold(folded[0].fold.unwrap()))).len(), 1);
    assert_eq!(gaps(page.act(Action::Search("%v300 =".into()))).len(), 0);
    assert_eq!(page.screen.matches, "1 of 1");
}

#[test]
fn the_top_row_holds_still_while_stepping() {
    let mut page = Page::open(&long_function(400), "cse");
    page.height = 30;
    page.set(|options| options.diff = DiffStyle::Off).screen.view.top = 300;
    let top =
        |page: &Page| text_of(page.lines().nth((page.screen.view.top - page.screen.rows.rows.start) as usize).unwrap());
    let before = top(page.act(Action::Select(None)));
    assert_eq!(top(page.go(1, None)), before);
    assert_eq!(page.screen.view.top, 299);
}

#[test]
fn namesakes_that_a_pass_brings_together_are_told_apart() {
    let body = |op| {
        format!(
            "  scf.for %i = %n to %n step %n {{\n    %t = arith.{op} %n, %n : index\n    \"x.use\"(%t) : (index) -> ()\n  }}\n"
        )
    };
    let text = format!("func.func @f(%n: index) {{\n{}{}  return\n}}", body("addi"), body("muli"));
    let mut page = Page::open(&text, "loop-invariant-code-motion");
    let definitions = |page: &Page| {
        let tokens = page.lines().filter(|line| !line.old).flat_map(|line| &line.tokens);
        tokens
            .filter(|token| token.syntax == Syntax::Definition && token.text.starts_with("%t"))
            .map(|token| token.text.clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(definitions(&page), ["%t", "%t"]);
    assert_eq!(definitions(page.go(1, None)), ["%t", "%t_1"]);
}

#[test]
fn a_wrong_pipeline_or_input_is_named_and_the_text_stays() {
    let page = Page::open(LOOP, "licm");
    assert!(
        page.screen.document.pipeline_error.as_ref().unwrap().ends_with("did you mean 'loop-invariant-code-motion'?")
    );
    let mut page = Page::open(&LOOP.replace("%quot, %scale", "%quot, %lost"), "cse");
    let problem = &page.screen.document.diagnostics[0];
    assert_eq!((problem.line, problem.column, problem.caret), (8, 30, 29));
    assert_eq!((page.lines().count(), page.screen.timeline.steps), (12, 1));
    assert!(matches!(page.ask(Request::Text(TextOf::Input)), Response::Text(text) if text.contains("%lost")));
}

#[test]
fn the_picker_knows_which_passes_would_change_the_ir() {
    let mut page = Page::open(LOOP, "cse");
    let would = |page: &mut Page| matches!(page.ask(Request::WouldChange), Response::WouldChange(flags) if flags.contains(&"cse".to_owned()));
    assert!(would(&mut page));
    assert!(!would(page.go(1, None)));
}

#[test]
fn a_link_opens_the_same_screen() {
    let mut page = Page::open(LOOP, CSE_LICM);
    page.click("%quot").go(2, Some(1));
    let pin = page.target("%b");
    page.act(Action::TogglePin(pin));
    let Response::Text(link) = page.ask(Request::Share) else { panic!() };
    assert_eq!(Page::opening(Open { link: Some(link), rows: 1000, ..Open::default() }).screen, page.screen);
}

#[test]
fn a_view_that_does_not_fit_the_input_is_harmless() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut number = || [random.u32(0..30), random.u32(..), u32::MAX][random.usize(0..3)];
    for round in 0..200 {
        let target = [Target::Op, Target::Value, Target::Block, Target::Region, Target::Symbol][round % 5];
        let view = ViewState {
            chunk: number(),
            position: Position { step: number(), rewrite: Some(number()) },
            base: Some(number()),
            top: number(),
            selection: Some(target(number())),
            pins: vec![target(number())],
            folds: vec![Fold::Regions(number()), Fold::Long(number()), Fold::Unchanged(number())],
            ..ViewState::default()
        };
        let files = vec![InputFile { name: String::new(), bytes: LOOP.into() }];
        let mut page = Page::opening(Open {
            files,
            pipeline: Some(CSE_LICM.into()),
            view: Some(view),
            rows: 50,
            ..Open::default()
        });
        assert!(page.act(Action::Reveal(target(number()))).act(Action::Pass(Direction::Back)).lines().count() > 0);
    }
}

/// The link was made by the first release. Its ids and field names must mean the same for ever.
#[test]
fn a_stored_link_opens_its_whole_view() {
    let link = Some(include_str!("../../../tests/fixtures/v1-view.link").to_owned());
    let page = Page::opening(Open { link, rows: 100, ..Open::default() });
    let Screen { view, pins, caption, slice, answers, matches, .. } = &page.screen;
    assert_eq!((view.position, view.base), (Position { step: 2, rewrite: Some(1) }, Some(0)));
    assert_eq!((page.section("Value")[0].as_str(), &pins[..]), ("%quot", &["%a".to_owned()][..]));
    assert!(to_plain(caption).starts_with("%scale"));
    assert_eq!(to_plain(slice), "Backward slice of %mix: 3 ops");
    assert_eq!((answers.clone(), matches.as_str()), (Some(Ok("2 ops".to_owned())), "1 found"));
    assert_eq!((view.options.diff, view.options.graph), (DiffStyle::SideBySide, GraphKind::Dataflow));
}

#[test]
fn what_a_document_interned_goes_when_another_is_opened() {
    let mut page = Page::open(LOOP, CSE_LICM);
    let is_in_memory = page.go(2, None).click("%mix").workspace.context.as_ref().unwrap().watch();
    let link = |link: &str| Request::Open(Box::new(Open { link: Some(link.into()), ..Open::default() }));
    assert!(matches!(page.ask(link("v1.damaged")), Response::Failed(_)) && is_in_memory());
    assert_eq!(page.go(1, None).section("Value")[0], "%mix");
    page.show(link(include_str!("../../../tests/fixtures/v1.link")));
    assert!(!is_in_memory());
}

#[test]
fn a_screen_brings_the_lists_that_were_last_asked_for() {
    let (mut page, window) = (Page::open(LOOP, CSE_LICM), Window { start: 1, count: 2 });
    assert_eq!((&page.screen.steps, &page.screen.events), (&None, &None));
    page.ask(Request::Steps(window));
    page.ask(Request::Events(window));
    let screen = page.go(2, None).screen.clone();
    let (steps, events) = (screen.steps.unwrap(), screen.events.unwrap());
    assert_eq!((steps.0, steps.1.items.len(), events.1.items.len()), (window, 2, 2));
    assert_eq!(page.ask(Request::Steps(window)), Response::Steps(steps.1));
    assert_eq!(page.ask(Request::Events(window)), Response::Events(events.1));
}
