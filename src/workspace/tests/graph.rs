use super::*;

const EVERYWHERE: Rect = Rect { x: -1e6, y: -1e6, width: 1e7, height: 1e7 };

impl Page {
    fn graph(&mut self) -> Graph {
        let Response::Graph(graph) = self.ask(Request::Graph(EVERYWHERE)) else { panic!() };
        graph
    }

    fn drawing(text: &str, pipeline: &str) -> Self {
        let mut page = Self::open(text, pipeline);
        page.set(|options| options.graph = GraphKind::Dataflow);
        page
    }

    fn labels(&mut self) -> Vec<String> {
        self.graph().nodes.into_iter().map(|node| node.label).collect()
    }

    fn node(&mut self, label: &str) -> GraphNode {
        self.graph().nodes.into_iter().find(|node| node.label == label).unwrap_or_else(|| panic!("no {label}"))
    }

    fn toggle(&mut self, label: &str) -> &mut Self {
        let toggle = self.node(label).toggle.unwrap();
        self.act(toggle)
    }

    /// Each node as "label detail [rows] caption".
    fn nodes(&mut self) -> Vec<String> {
        let row = |row: &GraphRow| format!("[{} {}]", row.label, row.detail);
        let words = |node: GraphNode| {
            let words = [node.label, node.detail, node.rows.iter().map(row).collect(), node.caption];
            words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
        };
        self.graph().nodes.into_iter().map(words).collect()
    }
}

const T: &str = "tensor<4x8xf32>";

/// Three layers of two scopes, with a parameter each and a call.
fn layered_model() -> String {
    let mut text = format!("func.func @main(%x0: {T}");
    (0..9).for_each(|index| text += &format!(", %w{index}: {T} loc(\"w[{index}]\")"));
    text += &format!(") -> {T} {{\n");
    for layer in 0..3 {
        let at = |scope| format!("loc(\"jit(f)/layer{layer}/{scope}/op\")");
        let (attention, mlp, weight) = (at("attention"), at("mlp"), 3 * layer);
        text += &format!(
            "%a{layer} = stablehlo.multiply %x{layer}, %w{weight} : {T} {attention}
             %b{layer} = func.call @square(%a{layer}) : ({T}) -> {T} {attention}
             %c{layer} = stablehlo.add %b{layer}, %w{} : {T} {attention}
             %d{layer} = stablehlo.add %c{layer}, %x{layer} : {T} {attention}
             %e{layer} = stablehlo.multiply %d{layer}, %w{} : {T} {mlp}
             %f{layer} = stablehlo.tanh %e{layer} : {T}
             %g{layer} = stablehlo.negate %f{layer} : {T} {mlp}
             %x{} = stablehlo.add %g{layer}, %d{layer} : {T} {mlp}\n",
            weight + 1,
            weight + 2,
            layer + 1
        );
    }
    text + &format!(
        "return %x3 : {T}\n}}\nfunc.func private @square(%v: {T}) -> {T} {{
         %square = stablehlo.multiply %v, %v : {T}\nreturn %square : {T}\n}}"
    )
}

#[test]
fn weights_and_what_prepares_them_sit_in_their_user() {
    let text = r#"func.func @f(%x: tensor<4x8xf32>, %var: tensor<*x!tf_type.resource>) -> tensor<4x8xf32> {
        %eps = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
        %read = "tf.ReadVariableOp"(%var) : (tensor<*x!tf_type.resource>) -> tensor<8xf32>
        %scale = "tf.AddV2"(%read, %eps) : (tensor<8xf32>, tensor<f32>) -> tensor<8xf32>
        %y = "tf.Mul"(%x, %scale) : (tensor<4x8xf32>, tensor<8xf32>) -> tensor<4x8xf32>
        %z = "tf.Sub"(%y, %eps) : (tensor<4x8xf32>, tensor<f32>) -> tensor<4x8xf32>
        return %z : tensor<4x8xf32>
    }"#;
    let mut page = Page::drawing(text, "");
    let expected = ["%x 4×8 f32", "tf.Mul %y [ƒ(%var) 8 f32] 4×8 f32", "tf.Sub %z [%eps 0.5] 4×8 f32", "func.return"];
    assert_eq!(page.nodes(), expected);
    let user = page.click("%read").node("tf.Mul");
    assert!(user.rows[0].is_marked && page.graph().focus == Some(user.frame));
    assert_eq!(page.set(|options| options.weight_nodes = true).labels().len(), 8);
}

#[test]
fn a_computation_on_constants_alone_stays_in_sight() {
    let text = format!(
        "func.func @f() -> {T} {{\n%c = stablehlo.constant dense<1.0> : {T}\n%x = stablehlo.negate %c : {T}
         %y = stablehlo.tanh %x : {T}\nreturn %y : {T}\n}}"
    );
    assert_eq!(Page::drawing(&text, "").labels(), ["stablehlo.negate", "stablehlo.tanh", "func.return"]);
}

#[test]
fn scopes_fold_and_repeats_are_marked() {
    let mut page = Page::drawing(&layered_model(), "");
    assert_eq!(page.labels(), ["%x0", "layer0", "layer1", "layer2", "func.return"]);
    let folded = page.node("layer1");
    assert_eq!(folded.detail, "8 ops · 2 of 3 alike");
    assert_eq!(page.toggle("layer1").labels()[2..5], ["layer1", "attention", "mlp"]);
    assert_eq!(page.node("layer1").frame.y, folded.frame.y);
    assert!(page.toggle("mlp").nodes().contains(&"stablehlo.multiply %e1 [w[5] 4×8 f32] 4×8 f32".to_owned()));

    let Response::Text(link) = page.ask(Request::Share) else { panic!() };
    assert_eq!(Page::opening(Open { link: Some(link), rows: 100, ..Open::default() }).nodes(), page.nodes());
    assert_eq!(page.act(Action::SetUnfolded(String::new(), false)).labels().len(), 5);
}

#[test]
fn selecting_an_op_unfolds_the_groups_around_it() {
    let mut page = Page::drawing(&layered_model(), "");
    let graph = page.click("%f2").graph();
    assert_eq!((graph.focus, graph.selections), (Some(page.node("stablehlo.tanh").frame), 1));
    assert_eq!(page.toggle("layer2").node("layer2").mark, Some(Mark::Selected));
}

#[test]
fn a_call_unfolds_into_its_callee_and_the_picture_stays_with_the_caller() {
    let mut page = Page::drawing(&layered_model(), "");
    let edge_count = page.click("%b0").graph().edges.len();
    assert!(page.toggle("@square").nodes().contains(&"stablehlo.multiply %square 4×8 f32".to_owned()));
    assert_eq!(page.graph().edges.len(), edge_count);
    assert_eq!(page.click("%square").graph().title, "@main");
    page.toggle("@square").graph();
    assert_eq!(page.graph().title, "@main");
    assert_eq!(page.click("%v").graph().title, "@square");
}

#[test]
fn a_recursive_call_unfolds_only_as_far_as_asked() {
    let text = "func.func @f(%a: i32) -> i32 {\n%r = func.call @f(%a) : (i32) -> i32\nreturn %r : i32\n}";
    assert_eq!(Page::drawing(text, "").toggle("@f").labels(), ["%a", "@f", "@f", "func.return"]);
}

#[test]
fn a_model_without_names_is_divided_where_its_paths_join() {
    let named = layered_model();
    let unnamed: Vec<&str> = named.lines().map(|line| line.split(" loc(\"jit").next().unwrap()).collect();
    let groups = Page::drawing(&unnamed.join("\n"), "").graph().landmarks;
    assert!(groups.len() == 6 && groups.iter().all(|(_, name)| name.starts_with("residual ")), "{groups:?}");
}

#[test]
fn an_edge_that_goes_far_or_back_is_named_at_its_goal() {
    let nodes = Page::drawing(&long_function(100), "").nodes();
    assert!(nodes.contains(&"arith.addi %v100 [from %a i32] i32".to_owned()), "{nodes:?}");
    let text = "func.func @f(%c: i1) {\ncf.br ^head\n^head:\ncf.cond_br %c, ^body, ^end\n^body:\ncf.br ^head\n^end:\nreturn\n}";
    let mut page = Page::open(text, "");
    assert_eq!(page.set(|options| options.graph = GraphKind::ControlFlow).node("^head").rows[0].label, "↺ from ^body");
    assert_eq!(page.graph().edges.iter().filter(|edge| edge.style == EdgeStyle::Back).count(), 1);
}

#[test]
fn the_slice_bar_and_the_graph_count_alike() {
    let mut page = Page::drawing(LOOP, "");
    for name in ["%a", "%i", "%c0", "%again", "%mix"] {
        for direction in [Direction::Back, Direction::Forward] {
            page.slice(name, direction, None);
            let (bar, note) = (to_plain(&page.screen.slice), page.graph().note);
            assert_eq!(bar.rsplit(": ").next(), note.strip_suffix(" in the slice"));
        }
    }
}

#[test]
fn a_folded_group_has_the_tint_of_its_ops_also_in_the_svg() {
    let text = layered_model().replace("%f1 :", "%f1 {device = \"gpu\"} :");
    let mut page = Page::drawing(&text, "");
    page.set(|options| options.tint = "device".into());
    assert_eq!(["layer0", "layer1"].map(|label| page.node(label).tint), [None, Some(0)]);
    let svg = page.text(TextOf::GraphSvg);
    assert!(svg.contains(">gpu<") && svg.matches("stroke=\"#066772\"").count() == 2);
}

#[test]
fn the_graph_shares_the_diff_and_the_folds() {
    let mut page = Page::open(LOOP, "cse");
    let after = page.set(|options| options.graph = GraphKind::Dataflow).go(1, None).graph();
    let changes: Vec<_> = after.nodes.iter().filter_map(|node| Some((node.label.as_str(), node.change?))).collect();
    assert_eq!(changes, [("arith.muli", Change::Erased), ("arith.divsi", Change::Modified)]);
    let fold = after.nodes.iter().find_map(|node| node.toggle.clone()).unwrap();
    assert!(page.act(fold).graph().nodes.iter().all(|node| node.label != "arith.muli"));
}

#[test]
fn nodes_hold_still_from_step_to_step() {
    let text = "func.func @f(%a: i32) -> i32 {\n%x = arith.addi %a, %a : i32\n%y = arith.addi %a, %a : i32\n\
        %z = arith.muli %x, %y : i32\nreturn %z : i32\n}";
    let mut page = Page::open(text, "cse, symbol-dce");
    page.set(|options| options.graph = GraphKind::Dataflow);
    let [before, after] = [0, 2].map(|step| page.go(step, None).graph().nodes);
    assert_eq!(after.len(), before.len() - 1);
    assert!(after.iter().all(|node| before.iter().any(|old| (old.target, old.frame) == (node.target, node.frame))));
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
    let mut page = Page::open(&long_function(30_100), "");
    let graph = page.set(|options| options.graph = GraphKind::Dataflow).click("%v500").graph();
    assert_eq!(graph.note, "150 ops near the selection");
    assert!(graph.nodes.iter().any(|node| node.mark == Some(Mark::Definition) && node.detail == "%v500"));
}

#[test]
fn markup_stays_text_in_an_svg() {
    let svg = Page::open("\"<script>&\"() : () -> ()", "")
        .set(|options| options.graph = GraphKind::Dataflow)
        .text(TextOf::GraphSvg);
    assert!(svg.contains("&lt;script&gt;&amp;") && !svg.contains("<script>"));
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
    let graph = page
        .set(|options| (options.graph, options.weight_nodes) = (GraphKind::Dataflow, true))
        .click("%product")
        .graph();
    let named = graph.nodes.iter().filter(|node| node.shape == Shape::Plain && node.label.starts_with("linalg."));
    let labels: Vec<_> = named.map(|node| node.label.as_str()).take(4).collect();
    assert_eq!(labels, ["linalg.fill", "linalg.fill", "linalg.matmul", "linalg.transpose"]);
    assert_eq!(page.slice("%init", Direction::Back, None), [1, 2, 3, 4, 5, 20]);
}
