use super::*;

const EVERYWHERE: Rect = Rect { x: -1e6, y: -1e6, width: 1e7, height: 1e7 };

impl Page {
    fn graph(&mut self) -> Graph {
        let Response::Graph(graph) = self.ask(Request::Graph(EVERYWHERE)) else { panic!() };
        graph
    }

    fn text(&mut self, what: TextOf) -> String {
        match self.ask(Request::Text(what)) {
            Response::Text(text) => text,
            other => panic!("{other:?}"),
        }
    }

    fn slice(&mut self, name: &str, direction: Direction, depth: Option<u32>) -> Vec<u32> {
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
fn the_graph_shares_the_diff_and_the_folds() {
    let mut page = Page::open(LOOP, "cse");
    let after = page.set(|options| options.graph = GraphKind::Dataflow).go(1, None).graph();
    let changes: Vec<_> = after.nodes.iter().filter_map(|node| Some((node.label.as_str(), node.change?))).collect();
    assert_eq!(changes, [("arith.muli", Change::Erased), ("arith.divsi", Change::Modified)]);
    let fold = after.nodes.iter().find_map(|node| node.fold).unwrap();
    assert!(page.act(Action::ToggleFold(fold)).graph().nodes.iter().all(|node| node.label != "arith.muli"));
}

#[test]
fn nodes_hold_still_from_step_to_step() {
    let text = "func.func @f(%a: i32) -> i32 {\n%x = arith.addi %a, %a : i32\n%y = arith.addi %a, %a : i32\n\
        %z = arith.muli %x, %y : i32\nreturn %z : i32\n}";
    let mut page = Page::open(text, "cse, symbol-dce");
    page.set(|options| options.graph = GraphKind::Dataflow);
    let [before, after] = [0, 2].map(|step| page.go(step, None).graph().nodes);
    assert_eq!(after.len(), before.len() - 1);
    assert!(after.iter().all(|node| before.contains(node)));
}

#[test]
fn the_control_flow_graph_names_dominators() {
    let text = "func.func @f(%c: i1) {\ncf.cond_br %c, ^a, ^b\n^a:\ncf.br ^join\n^b:\ncf.br ^join\n^join:\nreturn\n}";
    let graph = Page::open(text, "").set(|options| options.graph = GraphKind::ControlFlow).graph();
    assert_eq!(
        graph.nodes.last().map(|node| (node.label.as_str(), node.detail.as_str())),
        Some(("^join", "1 op · idom ^bb0"))
    );
    assert_eq!(graph.edges.iter().filter(|edge| edge.style == EdgeStyle::Dominance).count(), 1);
}

#[test]
fn a_large_function_is_drawn_around_the_selection() {
    let mut page = Page::open(&long_function(7000), "");
    let graph = page.set(|options| options.graph = GraphKind::Dataflow).click("%v500").graph();
    assert_eq!(graph.note, "150 ops near the selection");
    assert!(graph.nodes.iter().any(|node| node.mark == Some(Mark::Definition) && node.detail.starts_with("%v500 ")));
}

#[test]
fn markup_stays_text_in_an_svg() {
    let svg = Page::open("\"<script>&\"() : () -> ()", "")
        .set(|options| options.graph = GraphKind::Dataflow)
        .text(TextOf::GraphSvg);
    assert!(svg.contains("&lt;script&gt;&amp;") && !svg.contains("<script>"));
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

#[test]
fn an_island_goes_by_the_op_that_it_wraps() {
    let text = "func.func @f() {\n tf_executor.graph {\n %x, %c = tf_executor.island wraps \"tf.A\"() {device = \"cpu\"} : () -> i1\n\
        tf_executor.fetch\n }\n return\n}";
    let mut page = Page::open(text, "");
    page.set(|options| (options.graph, options.tint) = (GraphKind::Dataflow, "device".into()));
    assert!(page.graph().nodes.iter().any(|node| node.label == "tf.A" && node.tint == Some(0)));
}

#[test]
fn an_op_whose_syntax_hides_its_body_is_one_row_and_one_node() {
    let mut page = Page::open(include_str!("../../../tests/fixtures/dialects/linalg.mlir"), "");
    let graph = page.set(|options| options.graph = GraphKind::Dataflow).click("%product").graph();
    let named = graph.nodes.iter().filter(|node| node.shape == Shape::Plain && node.label.starts_with("linalg."));
    let labels: Vec<_> = named.map(|node| node.label.as_str()).take(4).collect();
    assert_eq!(labels, ["linalg.fill", "linalg.fill", "linalg.matmul", "linalg.transpose"]);
    assert_eq!(page.slice("%init", Direction::Back, None), [1, 2, 3, 4, 5, 20]);
}
