use super::*;
use crate::testing::{files_under, pipeline_of};
use crate::workspace::scene::Entity;

impl Page {
    /// Opens the text with the view in sight, as the editor does.
    fn edit(&mut self, text: &str) -> &mut Self {
        let stored_view = self.screen.rows.stored_view.clone();
        self.reopen(text, stored_view)
    }

    fn reopen(&mut self, text: &str, stored_view: StoredView) -> &mut Self {
        let files = vec![InputFile { name: "test.mlir".into(), bytes: text.into() }];
        let (pipeline, stored_view) = (Some(self.screen.document.pipeline.clone()), Some(stored_view));
        self.show(Request::Open(Box::new(Open { files, pipeline, stored_view, rows: self.height, ..Open::default() })))
    }

    fn shared(&mut self) -> Self {
        let Response::Text(link) = self.ask(Request::Share) else { panic!("no link") };
        Self::opening(Open { link: Some(link), rows: self.height, ..Open::default() })
    }

    fn slice_from(&mut self, name: &str) -> &mut Self {
        self.act(Action::SetSlice(Some(SliceView { root: self.target(name), direction: Direction::Back, depth: None })))
    }
}

/// Whatever can be clicked, at any step, be it written, implicit or made by a pass.
#[test]
fn every_target_and_rewrite_of_every_example_is_named_and_found_again() {
    for path in [files_under("www/examples"), files_under("tests/fixtures/dialects")].concat() {
        let text = std::fs::read_to_string(&path).unwrap();
        let mut page = Page::open(&text, pipeline_of(&text));
        let mut targets = indexmap::IndexSet::new();
        for step in 0..page.screen.timeline.steps {
            let ir = &page.go(step, None).workspace.session().timeline.scene.after.ir;
            for op in ir.walk(ir.root()) {
                let regions = ir.regions(op).iter().copied();
                let blocks = regions.clone().flat_map(|region| ir.blocks(region));
                let values = blocks.clone().flat_map(|block| ir.arguments(block)).copied().chain(ir.results(op));
                let parts =
                    regions.map(Entity::Region).chain(blocks.map(Entity::Block)).chain(values.map(Entity::Value));
                targets.extend(parts.chain([Entity::Op(op), Entity::Symbol(op)]).map(Entity::target));
            }
        }
        let timeline = &page.workspace.session().timeline;
        assert_eq!(crate::workspace::stored_view::lost_in_round_trip(timeline, targets.into_iter()), [], "{path:?}");
        let (run, ir) = (timeline.source.run().unwrap(), &timeline.scene.after.ir);
        for step in 1..timeline.source.step_count() {
            for position in (1..=timeline.source.rewrite_count(step)).map(|n| Position { step, rewrite: Some(n) }) {
                assert_eq!(
                    run.position_named(ir, &run.rewrite_name(ir, position).unwrap()),
                    Some(position),
                    "{path:?}"
                );
            }
        }
    }
}

#[test]
fn a_link_keeps_a_selected_op_that_an_earlier_step_erased() {
    let mut run = Page::open(&LOOP.replace("  return", "  %dead = arith.muli %b, %b : i32\n  return"), CSE_LICM);
    let mut received = run.click("%dead").go(2, None).shared();
    assert_eq!(received.screen.inspector, run.screen.inspector);
    assert_eq!(received.go(0, None).section("Value")[0], "%dead");

    let dump = |body: &str| format!("// -----// IR Dump After P (p) //----- //\nmodule {{\n{body}  x.kept\n}}\n\n\n");
    let dead = "  %2 = arith.constant 2 : i32\n";
    let mut log = Page::open(&[dead, dead, "", ""].map(dump).concat(), "");
    let mut received = log.click("%2").go(1, None).go(2, None).go(3, None).shared().shared();
    assert_eq!(received.section("Not at this step"), log.section("Not at this step"));
    assert_eq!(received.section("History"), log.section("History"));
    assert_eq!(received.go(0, None).section("Value")[0], "%2");
}

#[test]
fn an_edit_leaves_the_view_on_the_same_ops() {
    let mut page = Page::open(LOOP, CSE_LICM);
    page.act(Action::TogglePin(page.target("%b"))).go(2, Some(1)).click("%quot");
    page.slice_from("%mix");
    let edited = LOOP
        .replace("    %scale =", "    %new = arith.xori %b, %b : i32\n    \"x.use\"(%new) : (i32) -> ()\n    %scale =");
    page.edit(&edited);
    assert_eq!((page.section("Value")[0].as_str(), &page.screen.pins[..]), ("%quot", &["%b".to_owned()][..]));
    assert!(to_plain(&page.screen.slice).starts_with("Backward slice of %mix:"));
    assert_eq!(page.screen.view.position, Position { step: 2, rewrite: Some(2) });
    assert!(to_plain(&page.screen.caption).starts_with("%scale"));

    let without_mix = edited.replace("    %mix = arith.addi %quot, %scale : i32\n", "").replace("%mix", "%quot");
    assert_eq!((page.edit(&without_mix).screen.view.slice, &page.screen.notice), (None, &None));
    assert_eq!(page.section("Value")[0], "%quot");
}

#[test]
fn a_passing_typo_costs_neither_the_step_nor_the_selection() {
    let mut page = Page::open(LOOP, CSE_LICM);
    page.go(2, Some(1)).click("%quot");
    let (view, late) = (page.screen.view.clone(), page.screen.rows.stored_view.clone());
    assert_eq!(page.edit(&LOOP.replace("divsi %again", "divsi %agai")).screen.timeline.steps, 1);
    page.edit(&LOOP.replace("divsi %again", "divsi %aga"));
    assert_eq!(page.edit(LOOP).screen.view, view);
    // The page may still hold the view from before a typo, however many keystrokes that lasted.
    for length in 1..9 {
        page.edit(&format!("{LOOP}{}", "%".repeat(length)));
    }
    assert_eq!(page.reopen(&format!("\n{LOOP}"), late).screen.view, view);
}

#[test]
fn a_view_of_an_unknown_text_keeps_its_step_and_selects_nothing() {
    let stored_view = Page::open(LOOP, CSE_LICM).go(1, None).click("%quot").screen.rows.stored_view.clone();
    let mut page = Page::open("", CSE_LICM);
    let view = &page.reopen(&LOOP.replace("%quot", "%else"), stored_view.clone()).screen.view;
    assert_eq!((view.position.step, view.selection), (1, None));
    assert_eq!(page.reopen(LOOP, stored_view).section("Value")[0], "%quot");
}

#[test]
fn a_stored_view_of_any_version_opens_the_text() {
    let mut page = Page::open(LOOP, CSE_LICM);
    let first_format = StoredView(serde_json::to_string(&page.go(1, None).click("%mix").screen.view).unwrap());
    assert_eq!(page.reopen(LOOP, first_format).section("Value")[0], "%mix");
    for (json, cause) in
        [(r#"{"version":3}"#, "newer opscope"), (r#"{"version":2,"pins":7}"#, "damaged"), ("[", "damaged")]
    {
        assert!(page.reopen(LOOP, StoredView(json.into())).screen.notice.as_ref().unwrap().contains(cause));
        assert_eq!(page.lines().count(), 12);
    }
}

#[test]
fn a_record_with_wrong_numbers_is_harmless() {
    let mut page = Page::open(&long_function(80), "cse, canonicalize");
    page.act(Action::TogglePin(page.target("%a"))).go(1, Some(1)).click("%twin");
    page.screen.view.top = 3;
    let json = page.slice_from("%v40").screen.rows.stored_view.0.clone();
    let numbers: Vec<&str> = json.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect();
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..100 {
        let wrong = [random.u32(0..4), random.u32(0..3000), i32::MAX as u32, u32::MAX][random.usize(0..4)];
        let damaged = json.replace(random.choice(&numbers).unwrap(), &wrong.to_string());
        assert!(page.reopen(&long_function(80), StoredView(damaged)).lines().count() > 0);
    }
}
