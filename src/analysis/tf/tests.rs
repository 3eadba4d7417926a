use super::SideEffects;
use crate::dialects::read;

/// Reads one op a line, such as `w1: write %a`, into `@main`, and lists the edges between the labelled ones.
fn edges(lines: &str, other_functions: &str) -> String {
    let op = |line: &str| {
        let (label, text) = line.trim().split_once(": ").unwrap();
        match text.split_once(' ').unwrap_or((text, "")) {
            ("read", var) => format!("\"tf.ReadVariableOp\"({var}) {{label = \"{label}\"}} : (!var) -> tensor<f32>"),
            ("write", var) => {
                format!("\"tf.AssignVariableOp\"({var}, %x) {{label = \"{label}\"}} : (!var, tensor<f32>) -> ()")
            }
            ("call", callee) => format!("func.call {callee}() {{label = \"{label}\"}} : () -> ()"),
            ("unknown", _) => format!("\"tf.Mystery\"() {{label = \"{label}\"}} : () -> ()"),
            ("send", key) => format!(
                "\"tf._XlaSendFromHost\"(%s) {{key = \"{key}\", device_ordinal = 0, label = \"{label}\"}} : (!key) -> ()"
            ),
            _ => text.to_owned(),
        }
    };
    let body: Vec<String> = lines.lines().filter(|line| !line.trim().is_empty()).map(op).collect();
    let text = format!(
        "!var = tensor<!tf_type.resource<tensor<f32>>>\n!key = tensor<3x!tf_type.string>
        func.func @main(%a: !var, %b: !var, %x: tensor<f32>, %s: !key) {{
          %any = \"tf.Opaque\"() {{is_stateless = true}} : () -> !var
          {}
          return
        }}\n{other_functions}",
        body.join("\n")
    );
    let ir = read(text).unwrap();
    let effects = SideEffects::of(&ir, ir.root());
    let mut edges = Vec::new();
    for (op, label) in ir.walk(ir.root()).filter_map(|op| Some((op, ir.str_attr(op, "label")?))) {
        for &earlier in effects.predecessors(op) {
            assert!(effects.successors(earlier).contains(&op));
            edges.extend(ir.str_attr(earlier, "label").map(|earlier| format!("{earlier}<{label}")));
        }
    }
    edges.join(" ")
}

#[test]
fn reads_of_one_variable_stay_between_its_writes() {
    assert_eq!(
        edges("w1: write %a\nr1: read %a\nr2: read %a\nother: write %b\nw2: write %a", ""),
        "w1<r1 w1<r2 r1<w2 r2<w2"
    );
}

#[test]
fn an_unknown_op_orders_everything_without_repeating_edges() {
    assert_eq!(edges("wa: write %a\nrb: read %b\nu: unknown\nw: write %a\nr: read %a", ""), "wa<u rb<u u<w w<r");
}

#[test]
fn a_read_through_an_unknown_handle_follows_all_writes_and_no_reads() {
    assert_eq!(edges("wa: write %a\nrb: read %b\nu: read %any\nwb: write %b", ""), "wa<u rb<wb u<wb");
}

#[test]
fn channels_are_ordered_only_by_key() {
    assert_eq!(edges("s1: send k\nu: unknown\ns2: send other\ns3: send k", ""), "s1<s3");
}

#[test]
fn handles_are_followed_through_copies_names_and_calls() {
    let lines = "-: %copy = \"tf.Identity\"(%a) : (!var) -> !var
        -: %back = func.call @same(%copy) : (!var) -> !var
        -: %v = \"tf.VarHandleOp\"() {shared_name = \"v\"} : () -> !var
        -: %twin = \"tf.VarHandleOp\"() {shared_name = \"v\"} : () -> !var
        wa: write %a\nwv: write %v\nback: read %back\ntwin: read %twin";
    assert_eq!(edges(lines, "func.func @same(%v: !var) -> !var { return %v : !var }"), "wa<back wv<twin");
}

#[test]
fn a_loop_that_swaps_its_handles_may_give_either() {
    let lines =
        "-: %r:2 = \"tf.While\"(%a, %b) {cond = @go, body = @swap, is_stateless = true} : (!var, !var) -> (!var, !var)
        wa: write %a\nwb: write %b\nr: read %r#0";
    let functions = "func.func private @go(!var, !var) -> tensor<i1>
        func.func @swap(%a: !var, %b: !var) -> (!var, !var) { return %b, %a : !var, !var }";
    assert_eq!(edges(lines, functions), "wa<r wb<r");
}

#[test]
fn a_call_has_the_effects_of_its_callee_and_recursion_any() {
    let functions = "func.func @pure() { return }\nfunc.func @again() { func.call @again() : () -> ()\nreturn }";
    assert_eq!(edges("w: write %a\np: call @pure\nr: call @again", functions), "w<r");
}

#[test]
fn a_long_chain_of_calls_needs_no_stack() {
    let link = |index: usize| format!("func.func @f{index}() {{ func.call @f{}() : () -> ()\nreturn }}\n", index + 1);
    let functions =
        (0..20_000).map(link).collect::<String>() + "func.func @f20000() { \"tf.Mystery\"() : () -> ()\nreturn }";
    assert_eq!(edges("w: write %a\nc: call @f0", &functions), "w<c");
}

#[test]
fn many_unknown_reads_before_many_writes_stay_ordered_by_fewer_edges() {
    const COUNT: usize = 600;
    let handle =
        |n| format!("h{n}: %h{n} = \"tf.VarHandleOp\"() {{container = \"\", shared_name = \"{n}\"}} : () -> !var\n");
    let lines: String = (0..COUNT)
        .map(handle)
        .chain((0..COUNT).map(|n| format!("r{n}: read %any\n")))
        .chain((0..COUNT).map(|n| format!("w{n}: write %h{n}\n")))
        .collect();
    let edges = edges(&lines, "");
    let has = |edge: &str| edges.split(' ').any(|found| found == edge);
    assert!(edges.split(' ').count() < COUNT * COUNT / 3);
    assert!(has("r599<w0") && has("w0<w167") && has("w167<w599"));
}
