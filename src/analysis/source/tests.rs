use super::*;
use crate::dialects::read;
use crate::ir::Attr;

fn location(text: &str) -> Attr {
    let ir = read(format!("\"a.op\"() : () -> () loc({text})")).unwrap();
    ir.walk(ir.root()).last().and_then(|op| ir.location(op)).unwrap()
}

#[test]
fn scopes_are_read_as_each_framework_writes_them() {
    for (text, scope) in [
        (r#""jit(f)/layer0/attention/dot_general"("f"("m.py":3:1))"#, "layer0 attention"),
        (r#""jit(f)/jit(main)/add""#, ""),
        (r#""jit(f)/jvp(a/b)/vmap()/while/body/add""#, "a b while body"),
        (r#""jit(f)/transpose(jvp(layer0))/mlp/mul""#, "backward layer0 mlp"),
        (r#""jit(f)/transpose(jvp(jit(inner)))""#, "backward"),
        (r#""jit(f)/mlp/transpose""#, "mlp"),
        (r#"callsite("in/tanh" at "jit(f)/layer0/jit(inner)")"#, "layer0 in"),
        (r#"fused["Conv2D:", "resnet50/conv1_conv/Conv2D"]"#, "resnet50 conv1_conv"),
        (r#"fused["Relu:", callsite("net/act/Relu@__inference_f"("m.py":3:0) at "m.py":9:0)]"#, "net act"),
        (r#""net/act/Relu;net/conv/BiasAdd""#, "net act"),
        (r#""p['a/b']""#, ""),
        (r#""src/m.py":3:1"#, ""),
    ] {
        assert_eq!(name_scope(location(text)).join(" "), scope, "{text}");
    }
}

#[test]
fn a_call_stack_lists_frames_from_the_innermost() {
    let text = r#""jit(f)/add"(fused["x", callsite("g"("m.py":2:4) at callsite("n/Add@f"("m.py":7:1) at "run.py":9:0)), "o.py":1:1])"#;
    let frames: Vec<_> = call_stack(location(text)).iter().map(|frame| (frame.name, frame.file, frame.line)).collect();
    assert_eq!(frames, [(Some("g"), "m.py", 2), (Some("f"), "m.py", 7), (None, "run.py", 9)]);
    assert_eq!(all_frames(location(text)).count(), 4);
    assert_eq!(call_stack(location(r#""m.py":0:0"#)), []);
}

#[test]
fn an_op_without_a_line_borrows_one_only_if_that_is_certain() {
    let ir = read(
        r#"func.func @main() {
          call @once() : () -> () loc("m.py":1:0)
          call @twice() : () -> () loc("m.py":2:0)
          call @twice() : () -> () loc("m.py":3:0)
          "a.own"() ({ "a.nested"() : () -> () }) : () -> () loc("m.py":4:0)
          "a.lost"() : () -> ()
          return
        } loc("m.py":9:0)
        func.func private @once() { call @deep() : () -> () return }
        func.func private @deep() { "a.deep"() : () -> () call @deep() : () -> () return }
        func.func private @twice() { "a.shared"() : () -> () loc("add") return } loc("m.py":2:0)"#
            .to_owned(),
    )
    .unwrap();
    let lines = SourceLines::new(&ir);
    let told = |op| match lines.line(&ir, op) {
        SourceLine::Own(frame) => format!("own {}", frame.line),
        SourceLine::Borrowed(frame) => format!("borrowed {}", frame.line),
        SourceLine::Several => format!("{} calls", lines.lenders(&ir, op).len()),
        SourceLine::Unknown => "unknown".to_owned(),
    };
    let found: Vec<String> = ir.walk(ir.root()).filter(|&op| ir.dialect(op) == "a").map(told).collect();
    assert_eq!(found, ["own 4", "borrowed 4", "unknown", "borrowed 1", "2 calls"]);
}
