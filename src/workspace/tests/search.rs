use super::*;

impl Page {
    fn search(&mut self, text: &str) -> &mut Self {
        self.act(Action::Search(text.into()))
    }

    fn next_match(&mut self) -> &mut Self {
        self.act(Action::Jump(Landmark::Match, Direction::Forward))
    }

    /// The status, and the current match's line with the match in brackets.
    fn current_match(&self) -> String {
        let line = self.lines().find(|line| line.tokens.iter().any(|token| token.is_current_match)).unwrap();
        let marked =
            |token: &Token| if token.is_current_match { format!("[{}]", token.text) } else { token.text.clone() };
        let text: String = line.tokens.iter().map(marked).collect();
        format!("{}: {}{}", self.screen.matches, if line.old { "old " } else { "" }, text.trim())
    }
}

#[test]
fn a_search_selects_its_match_and_tells_it_from_the_others() {
    let mut page = Page::open(LOOP, "");
    page.click("%m").search("%s").search("%sc");
    assert_eq!(page.current_match(), "1 of 2: [%scale] = arith.muli %a, %a : i32");
    assert_eq!(page.section("Value")[0], "%scale");
    assert_eq!(page.search("%a,").next_match().current_match(), "2 of 2: %again = arith.muli [%a][, ]%a : i32");
    assert_eq!(page.search("divsi").section("Op")[0], "arith.divsi");
    assert_eq!(page.act(Action::History(Direction::Back)).section("Block argument")[0], "%m");
}

#[test]
fn a_search_finds_erased_rows_while_the_diff_shows_them() {
    let mut page = Page::open(LOOP, "cse");
    assert_eq!(page.go(1, None).search("%again").current_match(), "1 of 2: old [%again] = arith.muli %a, %a : i32");
    assert_eq!(page.next_match().current_match(), "2 of 2: old %quot = arith.divsi [%again], %b : i32");
    assert_eq!(page.set(|options| options.diff = DiffStyle::Off).screen.matches, "No match");
}

#[test]
fn a_match_is_brought_out_of_folded_regions_and_long_text() {
    let numbers = (0..3000).map(|number| format!("{number}é")).collect::<Vec<_>>().join(" ");
    let list = (0..9000).map(|number| format!("@s{number}")).collect::<Vec<_>>().join(", ");
    let mut page = Page::open(
        &format!("{LOOP}\"x.a\"() {{s = \"{numbers}\"}} : () -> ()\n\"x.b\"() {{l = [{list}]}} : () -> ()"),
        "",
    );
    let fold = page.lines().find_map(|line| line.fold).unwrap();
    assert!(page.act(Action::ToggleFold(fold)).search("divsi").current_match().contains("[arith.divsi]"));
    for text in ["2718", "@s8765"] {
        let shown = page.search(text).current_match();
        assert!(shown.contains(&format!("[{text}]")) && shown.len() < 700, "{shown}");
    }
}

#[test]
fn a_search_finds_ops_by_their_locations_and_the_aliases_of_those() {
    let text = "\"x.a\"() : () -> () loc(#loc2)\n\"x.b\"() : () -> () loc(#loc3)\n\
        #loc1 = loc(\"model.py\":7:1)\n#loc2 = loc(\"other.py\":1:1)\n#loc3 = loc(\"conv/Relu\"(#loc1))";
    let mut page = Page::open(text, "");
    for wanted in ["conv/relu", "model.py\":7", "#loc3", "#loc1"] {
        assert_eq!(page.search(wanted).screen.matches, "1 of 1 in locations", "{wanted}");
        assert_eq!(page.section("Op")[0], "x.b");
    }
    let remark = page.lines().find_map(|line| line.remark.clone()).unwrap();
    assert_eq!(remark.text, r#"found in loc("conv/Relu"("model.py":7:1))"#);
}

#[test]
fn a_search_of_all_steps_says_where_the_text_comes_and_goes() {
    let mut run = Page::open(LOOP, "symbol-dce, cse, convert-scf-to-cf");
    assert_eq!(
        run.search("muli").act(Action::SearchAllSteps).section("Search in all steps"),
        [
            "4 of 4 steps",
            "First at Input step 0, last at convert-scf-to-cf step 3",
            "Input step 0 to symbol-dce step 1: 2 matches",
            "cse step 2 to convert-scf-to-cf step 3: 1 match"
        ]
    );
    assert_eq!(run.search("cond_br").screen.matches, "No match");
    assert!(run.act(Action::SearchStep(3)).current_match().starts_with("1 of 1: [cf.cond_br]"));

    let mut log = Page::open(include_str!("../../../tests/browser/fixtures/area.log"), "");
    let section = log.search("arith.constant").act(Action::SearchAllSteps).section("Search in all steps");
    assert_eq!(section, ["1 of 4 steps", "sccp step 0: 1 match"]);
}
