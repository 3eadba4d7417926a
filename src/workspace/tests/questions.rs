use super::*;

impl Page {
    pub(super) fn text(&mut self, what: TextOf) -> String {
        match self.ask(Request::Text(what)) {
            Response::Text(text) => text,
            other => panic!("{other:?}"),
        }
    }

    pub(super) fn slice(&mut self, name: &str, direction: Direction, depth: Option<u32>) -> Vec<u32> {
        let root = self.act(Action::SetSlice(None)).target(name);
        self.act(Action::SetSlice(Some(SliceView { root, direction, depth }))).lines().map(|line| line.number).collect()
    }
}

#[test]
fn a_slice_shows_its_ops_and_their_frames() {
    let mut page = Page::open(LOOP, "");
    assert_eq!(page.slice("%quot", Direction::Back, None), [1, 4, 6, 7, 10, 12]);
    assert_eq!(page.slice("%again", Direction::Forward, Some(1)), [1, 4, 6, 7, 10, 12]);
    assert_eq!(page.slice("%again", Direction::Forward, None), [1, 4, 6, 7, 8, 9, 10, 12]);
    assert_eq!(to_plain(&page.screen.slice), "Forward slice of %again: 4 ops");
}

#[test]
fn a_query_is_answered_at_each_step() {
    let mut page = Page::open(LOOP, "cse");
    assert_eq!(page.act(Action::Query("op(\"arith.muli\").getUsers()".into())).section("Query")[0], "2 ops");
    assert_eq!(
        page.act(Action::Query("op(\"arith.muli\")".into())).go(1, None).section("Query"),
        ["1 op", "Count over the steps", "%scale = arith.muli line 5"]
    );
    let chart = page.act(Action::CountInSteps("op(\"arith.muli\")".into())).section("Over the steps");
    assert_eq!(chart[0], "2 of 2 steps");
    assert!(chart.iter().any(|line| line.starts_with("First at") && line.ends_with("step 0: 2 ops")));
    assert!(chart.iter().any(|line| line.starts_with("Last at") && line.ends_with("step 1: 1 op")));
    assert_eq!(
        page.act(Action::Query("op(".into())).screen.answers,
        Some(Err("Column 4: expected text in quotes".into()))
    );
}

#[test]
fn a_slice_becomes_a_function_of_its_own_with_checks() {
    let text = "func.func @f(%a: i32, %b: i32) -> i32 {\n%zero = arith.constant 0 : i32\n%x = arith.muli %a, %b : i32\n\
        %y = arith.addi %x, %zero : i32\n%z = arith.subi %y, %a : i32\n%w = arith.xori %z, %b : i32\nreturn %w : i32\n}";
    let mut page = Page::open(text, "canonicalize");
    page.slice("%z", Direction::Back, Some(1));
    expect_test::expect![[r#"
        // RUN: opscope opt %s --pass-pipeline='builtin.module(canonicalize)' | FileCheck %s

        module {
          func.func @slice(%0: i32, %1: i32) -> i32 {
            %zero = arith.constant 0 : i32
            %y = arith.addi %1, %zero : i32
            %z = arith.subi %y, %0 : i32
            return %z : i32
          }
        }

        // CHECK: module {
        // CHECK-LABEL: func.func @slice(
        // CHECK-SAME: %[[ARG0:[^ ,:]+]]: i32, %[[ARG1:[^ ,:]+]]: i32) -> i32 {
        // CHECK: %[[V0:[^ ,:]+]] = arith.subi %[[ARG1]], %[[ARG0]] : i32
        // CHECK: return %[[V0]] : i32
        // CHECK: }
        // CHECK: }
    "#]]
    .assert_eq(&page.text(TextOf::Reproducer));
}
