use super::*;

fn marked_lines(page: &Page, mark: Mark) -> Vec<u32> {
    page.lines().filter(|line| line.mark == Some(mark)).map(|line| line.number).collect()
}

#[test]
fn a_value_answers_the_four_queries() {
    let mut page = Page::open(LOOP, "");
    page.click("%a");
    let marks: Vec<_> = page.lines().flat_map(|line| &line.tokens).filter_map(|token| token.mark).collect();
    assert_eq!(marks, [Mark::Definition, Mark::Use, Mark::Use, Mark::Use, Mark::Use]);
    assert_eq!(
        page.section("getDefiningOp()"),
        ["none", "nullptr it is argument #1 of @f", "A block argument has no defining op."]
    );
    assert_eq!(
        page.section("getUses()")[..3],
        ["4 uses", "operand #0 of %scale = arith.muli line 5", "operand #1 of %scale = arith.muli line 5"]
    );
    assert_eq!(page.section("getUsers()")[..2], ["2 users", "%scale = arith.muli line 5 holds 2 uses"]);
    assert_eq!(page.click("%mix").section("getParentRegion()")[1], "region #0 of scf.for line 4");
    assert_eq!(page.act(Action::History(Direction::Back)).section("Block argument")[0], "%a");
}

#[test]
fn an_op_lights_up_its_sources_users_and_region() {
    let mut page = Page::open(LOOP, "");
    page.click("arith.divsi");
    let marked =
        [Mark::Selected, Mark::DefiningOp, Mark::User, Mark::ParentRegion].map(|mark| marked_lines(&page, mark));
    assert_eq!(marked, [vec![7], vec![6], vec![8], vec![5, 9]]);
    assert_eq!(
        page.click("scf.for").section("Captured from outside"),
        ["3 values", "%a : i32", "%b : i32", "%m : memref<?xi32>"]
    );
}

#[test]
fn a_symbol_links_to_its_definition_and_callers() {
    let mut page =
        Page::open("func.func @main() {\n  call @leaf() : () -> ()\n  return\n}\nfunc.func private @leaf()", "");
    assert_eq!(page.click("@leaf").section("getSymbolUses()"), ["1 use", "func.call line 2"]);
    assert_eq!(page.section("Symbol")[1], "definition: func.func @leaf line 5");
}

#[test]
fn why_not_follows_the_chain_to_its_root() {
    let mut page = Page::open(LOOP, CSE_LICM);
    let account = page.go(2, None).click("%mix").section("Why not?");
    assert_eq!(account[1], "loop-invariant-code-motion");
    assert!(account[2].contains("%mix") && account[2].contains("%quot"), "{account:?}");
    assert!(account[3].starts_with("↳ and %quot"), "{account:?}");
}

#[test]
fn a_selection_follows_its_value_through_a_merge_and_back() {
    let mut page = Page::open(LOOP, CSE_LICM);
    assert_eq!(page.click("%again").go(2, None).section("Value")[0], "%scale");
    assert!(page.section("Gone")[1].starts_with("merged into %scale by cse #1"));
    assert_eq!(page.go(0, None).section("Value")[0], "%again");
}

#[test]
fn regions_and_long_constants_fold() {
    let weights = format!("%w = arith.constant dense<[{}0]> : tensor<61xi32>\n", "10, ".repeat(60));
    let mut page = Page::open(&(weights + LOOP), "");
    let first = page.lines().next().unwrap().clone();
    assert!(text_of(&first).len() < 100 && text_of(&first).ends_with(": tensor<61xi32>"));
    let fold = first.tokens.iter().find_map(|token| token.fold).unwrap();
    assert!(text_of(page.act(Action::ToggleFold(fold)).lines().next().unwrap()).contains("10, 0]>"));
    let (fold, hidden) = (page.lines().filter_map(|line| line.fold).nth(1).unwrap(), page.target("%mix"));
    assert_eq!(page.act(Action::ToggleFold(fold)).lines().count(), 8);
    assert_eq!(page.act(Action::Reveal(hidden)).lines().count(), 13);
}

#[test]
fn tints_and_source_lines_group_ops() {
    let op = |device, line| format!("\"x.op\"() {{device = \"{device}\"}} : () -> () loc(\"model.py\":{line}:1)\n");
    let mut page = Page::open(&[op("cpu", 3), op("tpu", 4), op("cpu", 3)].concat(), "");
    assert_eq!(page.screen.document.tint_choices, ["device"]);
    page.set(|options| options.tint = "device".into());
    assert_eq!(page.lines().map(|line| line.tint).collect::<Vec<_>>(), [Some(0), Some(1), Some(0)]);
    page.click("\"x.op\"");
    assert_eq!(marked_lines(page.act(Action::MarkSourceLine("model.py".into(), 3)), Mark::Related), [3]);
}

#[test]
fn serialized_attributes_are_shown_decoded() {
    let text = r#"%x = "tf.A"() {_XlaSharding = "\08\03\1A\01\02\22\02\00\01", topology = "\0A\09"} : () -> i1"#;
    assert_eq!(
        Page::open(text, "").click("%x").section("Decoded attributes"),
        ["1 malformed", "_XlaSharding: 2 tiles over cores 0, 1", "topology: malformed: it cannot be decoded"]
    );
}
