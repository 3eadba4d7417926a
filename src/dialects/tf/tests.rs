use crate::dialects::read;
use crate::ir::{Attr, Fold};

const ARGUMENTS: &str = "%f: tensor<2xf32>, %g: tensor<3xf32>, %i: tensor<2xi32>, %p: tensor<i1>";

#[test]
fn faults_are_named() {
    let faults = [
        (r#""tf.AddV2"(%f, %g) : (tensor<2xf32>, tensor<3xf32>) -> tensor<*xf32>"#, "broadcast-compatible"),
        (r#""tf.Mul"(%f, %i) : (tensor<2xf32>, tensor<2xi32>) -> tensor<2xf32>"#, "compatible element types"),
        (r#""tf.Relu"(%f) : (tensor<2xf32>) -> tensor<3xf32>"#, "same shape"),
        (r#""tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<f32>"#, "incompatible with return type"),
        (r#""tf.Conv2D"(%f, %f) : (tensor<2xf32>, tensor<2xf32>) -> tensor<*xf32>"#, "requires attribute 'strides'"),
        (r#""tf.ReadVariableOp"(%f) : (tensor<2xf32>) -> tensor<2xf32>"#, "tensor of resource values"),
        (r#""tf.Identity"(%f) : (tensor<2xf32>) -> tensor<2xi32>"#, "compatible element types"),
        (
            r#""tf.TPUPartitionedInputV2"(%f) {partition_dims = [2]} : (tensor<2xf32>) -> tensor<4xf32>"#,
            "expected 2 inputs",
        ),
        (r#""tf.VarHandleOp"() : () -> tensor<!tf_type.resource>"#, "exactly one subtype"),
        (r#""tf.Op"() : () -> tensor<!tf_type.strong>"#, "unknown type"),
        (r#""tf.Op"() {shape = #tf_type.shape<2xx>} : () -> ()"#, "an integer or '?'"),
        (
            r#""tf.If"(%p) {then_branch = @f, else_branch = @f, is_stateless = true} : (tensor<i1>) -> ()"#,
            "same number",
        ),
        (r#""tf.While"() {cond = @gone, body = @f, is_stateless = true} : () -> ()"#, "undefined function: @gone"),
        (r#""tf.IfRegion"(%p) ({}, {}) {is_stateless = true} : (tensor<i1>) -> ()"#, "must have one block"),
        ("tf_device.replicate([%f] as %each: tensor<2xf32>) {n = 2 : i32} {}", "to be 'n' (2), got 1"),
        ("tf_device.replicate {n = 2000000000 : i32} { tf_device.return %p : tensor<i1> }", "the limit of"),
        (r#"tf_executor.graph { "tf.NoOp"() : () -> () }"#, "unallowed inside"),
        ("tf_executor.graph { tf_executor.NextIteration.Source : tensor<f32> }", "a sink op"),
    ];
    for (op, cause) in faults {
        let message = read(format!("func.func @f({ARGUMENTS}) {{\n{op}\nreturn\n}}")).err().unwrap().message;
        assert!(message.contains(cause), "{op}: {message}");
    }
}

/// What an op of these constants folds to.
fn folded(name: &str, constants: &[&str], result: &str) -> String {
    let types: Vec<&str> = constants.iter().map(|constant| constant.split_once(" : ").unwrap().1).collect();
    let define = |(index, value)| format!("%{index} = \"tf.Const\"() {{value = {value}}} : () -> {}\n", types[index]);
    let definitions: String = constants.iter().enumerate().map(|entry: (usize, _)| define(entry)).collect();
    let operands = ["%0", "%1"][..constants.len()].join(", ");
    let ir = read(format!("{definitions}\"{name}\"({operands}) : ({}) -> {result}", types.join(", "))).unwrap();
    let op = ir.children(ir.root()).last().unwrap();
    let known: Vec<Option<Attr>> = ir.operands(op).map(|operand| ir.constant(operand)).collect();
    match ir.def(op).unwrap().fold.unwrap()(&ir, op, &known) {
        Fold::Constant(value) => value.to_string(),
        Fold::Value(value) => ir.constant(value).unwrap().to_string(),
        _ => "stays".into(),
    }
}

#[test]
fn constants_fold() {
    let (matrix, ty) = ("dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>", "tensor<2x3xi32>");
    let column = "dense<[[10], [20]]> : tensor<2x1xi32>";
    assert_eq!(folded("tf.Sub", &[column, matrix], ty), "dense<[[9, 8, 7], [16, 15, 14]]> : tensor<2x3xi32>");
    assert_eq!(folded("tf.Mul", &["dense<1> : tensor<i32>", matrix], ty), matrix);
    assert_eq!(folded("tf.Div", &[matrix, "dense<0> : tensor<i32>"], ty), "stays");
    assert_eq!(
        folded("tf.Transpose", &[matrix, "dense<[1, 0]> : tensor<2xi32>"], "tensor<3x2xi32>"),
        "dense<[[1, 4], [2, 5], [3, 6]]> : tensor<3x2xi32>"
    );
    assert_eq!(folded("tf.Transpose", &[matrix, "dense<[1, 1]> : tensor<2xi32>"], "tensor<*xi32>"), "stays");
    assert_eq!(folded("tf.Shape", &[matrix], "tensor<2xi64>"), "dense<[2, 3]> : tensor<2xi64>");
    assert_eq!(
        folded("tf.Cast", &["dense<[-1.5, 2.75]> : tensor<2xf32>"], "tensor<2xi8>"),
        "dense<[-1, 2]> : tensor<2xi8>"
    );
}
