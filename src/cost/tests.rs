use super::{Amount, Estimate, Grouping};
use crate::dialects::read;

/// The FLOPs, the bytes and the peak.
fn totals(text: &str) -> [Option<u64>; 3] {
    let ir = read(text.to_owned()).unwrap_or_else(|error| panic!("{text}\n{}", error.message));
    let estimate = Estimate::of(&ir);
    [estimate.total().flops, estimate.total().bytes, estimate.peak(&ir).bytes].map(Amount::exact)
}

/// Of a function that is one op on `%a`, `%b` and `%c`, whose types are these.
fn flops(op: &str, operands: &[&str], result: &str) -> Option<u64> {
    let types: Vec<String> = operands.iter().map(|shape| format!("tensor<{shape}>")).collect();
    let parameters: Vec<String> =
        ["a", "b", "c"].iter().zip(&types).map(|(name, ty)| format!("%{name}: {ty}")).collect();
    let (parameters, types) = (parameters.join(", "), types.join(", "));
    totals(&format!("func.func @f({parameters}) {{\n%r = {op} : ({types}) -> tensor<{result}>\nreturn\n}}"))[0]
}

fn sums(text: &str, grouping: Grouping) -> Vec<String> {
    let ir = read(text.to_owned()).unwrap();
    Estimate::of(&ir)
        .sums(&ir, grouping)
        .iter()
        .map(|sum| format!("{} {}", sum.label, sum.work.flops.worded("")))
        .collect()
}

#[test]
fn a_multiply_add_is_two_in_every_dialect() {
    let dot = "stablehlo.dot_general %a, %b, contracting_dims = [1] x [0]";
    assert_eq!(flops(dot, &["2x3xf32", "3x5xf32"], "2x5xf32"), Some(60));
    assert_eq!(flops(dot, &["2x?xf32", "3x5xf32"], "2x5xf32"), Some(60));
    assert_eq!(flops(dot, &["?x3xf32", "3x5xf32"], "?x5xf32"), None);
    assert_eq!(flops(r#""tf.MatMul"(%a, %b) {transpose_a = true}"#, &["3x2xf32", "3x5xf32"], "2x5xf32"), Some(60));
    assert_eq!(
        flops(r#""tf.Einsum"(%a, %b) {equation = "...k,kn->...n"}"#, &["2x3xf32", "3x5xf32"], "2x5xf32"),
        Some(60)
    );
    let dense = r#""tfl.fully_connected"(%a, %b, %c) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"}"#;
    assert_eq!(flops(dense, &["2x3xf32", "5x3xf32", "5xf32"], "2x5xf32"), Some(60 + 10 + 10));
    let linalg = "func.func @f(%a: tensor<2x3xi8>, %b: tensor<3x5xi8>) -> tensor<2x5xi32> {
      %zero = arith.constant 0 : i32
      %e = tensor.empty() : tensor<2x5xi32>
      %z = linalg.fill ins(%zero : i32) outs(%e : tensor<2x5xi32>) -> tensor<2x5xi32>
      %r = linalg.matmul ins(%a, %b : tensor<2x3xi8>, tensor<3x5xi8>) outs(%z : tensor<2x5xi32>) -> tensor<2x5xi32>
      return %r : tensor<2x5xi32>
    }";
    assert_eq!(totals(linalg), [Some(60), Some(40 + 21 + 2 * 40), Some(21 + 40)]);
}

#[test]
fn only_stablehlo_leaves_out_products_with_padding() {
    let shapes = ["1x4x4x2xf32", "3x3x2x5xf32"];
    let hlo = "stablehlo.convolution(%a, %b) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {pad = [[1, 1], [1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}";
    assert_eq!(flops(hlo, &shapes, "1x4x4x5xf32"), Some(2 * 10 * 10 * 2 * 5));
    let settings = r#"(%a, %b) {padding = "SAME", strides = [1, 1, 1, 1]}"#;
    assert_eq!(flops(&format!(r#""tf.Conv2D"{settings}"#), &shapes, "1x4x4x5xf32"), Some(2 * 12 * 12 * 2 * 5));
    assert_eq!(flops(&format!(r#""tf.DepthwiseConv2dNative"{settings}"#), &shapes, "1x4x4x10xf32"), Some(2 * 9 * 160));
}

#[test]
fn what_is_unknown_is_not_zero() {
    assert_eq!(flops(r#""mine.magic"(%a)"#, &["4xf32"], "4xf32"), None);
    assert_eq!(flops("stablehlo.negate %a", &["9223372036854775807x4xf32"], "9223372036854775807x4xf32"), None);
    assert_eq!(totals("func.func private @g()\nfunc.func @f() {\ncall @g() : () -> ()\nreturn\n}"), [None; 3]);
    assert_eq!(totals("func.func @f() {\ncall @f() : () -> ()\nreturn\n}"), [None; 3]);
    let spin = "func.func @f(%x: f32) {\ncf.br ^again\n^again:\n%y = arith.addf %x, %x : f32\ncf.br ^again\n}";
    assert_eq!(totals(spin)[0], None);
}

#[test]
fn loops_and_calls_multiply() {
    let scalar = |bound: &str| {
        totals(&format!(
            "func.func @f(%m: memref<8xf32>, %n: index) {{ affine.for %i = 0 to {bound} {{
               %x = affine.load %m[%i] : memref<8xf32>
               %y = arith.mulf %x, %x : f32
               affine.store %y, %m[%i] : memref<8xf32>
             }} return }}"
        ))
    };
    assert_eq!(scalar("8"), [Some(8), Some(64), Some(32)]);
    assert_eq!(scalar("%n"), [None, None, Some(32)]);
    let counted = "func.func @main(%v: tensor<100xf32>) {
      %start = stablehlo.constant dense<1> : tensor<i32>
      %r:2 = stablehlo.while(%i = %start, %x = %v) : tensor<i32>, tensor<100xf32> cond {
        %limit = stablehlo.constant dense<10> : tensor<i32>
        %c = stablehlo.compare LT, %i, %limit : (tensor<i32>, tensor<i32>) -> tensor<i1>
        stablehlo.return %c : tensor<i1>
      } do {
        %two = stablehlo.constant dense<2> : tensor<i32>
        %j = stablehlo.add %i, %two : tensor<i32>
        %y = func.call @step(%x) : (tensor<100xf32>) -> tensor<100xf32>
        stablehlo.return %j, %y : tensor<i32>, tensor<100xf32>
      }
      return
    }
    func.func private @step(%x: tensor<100xf32>) -> tensor<100xf32> {
      %y = stablehlo.tanh %x : tensor<100xf32>
      return %y : tensor<100xf32>
    }";
    assert_eq!(sums(counted, Grouping::Function), ["@main 511", "@step 500"]);
    assert_eq!(totals(&counted.replace("compare LT", "compare NE"))[0], None);
}

#[test]
fn a_call_tree_is_not_expanded() {
    let link = |n: u32| {
        format!(
            "func.func private @f{}(%x: f32) {{\ncall @f{n}(%x) : (f32) -> ()\ncall @f{n}(%x) : (f32) -> ()\nreturn\n}}\n",
            n + 1
        )
    };
    let text = "func.func private @f0(%x: f32) {\n%y = math.exp %x : f32\nreturn\n}\n".to_owned()
        + &String::from_iter((0..60).map(link));
    assert_eq!(totals(&text)[0], Some(1 << 60));
}

#[test]
fn the_costliest_branch_counts() {
    let text = "func.func @f(%c: i1, %x: tensor<4xf32>, %y: tensor<9xf32>) {
      scf.if %c { %a = arith.negf %x : tensor<4xf32> } else { %b = arith.negf %y : tensor<9xf32> }
      return
    }";
    assert_eq!(totals(text)[0], Some(9));
}

#[test]
fn a_shared_function_counts_in_the_scope_and_line_of_each_call() {
    let text = r#"func.func @main(%x: tensor<4xf32>) {
      %a = call @square(%x) : (tensor<4xf32>) -> tensor<4xf32> loc("jit(f)/one/left/jit"("m.py":1:1))
      %b = call @square(%a) : (tensor<4xf32>) -> tensor<4xf32> loc("jit(f)/two/jit"("m.py":2:1))
      %c = stablehlo.add %a, %b : tensor<4xf32> loc("jit(f)/one/add"("m.py":2:9))
      return
    }
    func.func private @square(%x: tensor<4xf32>) -> tensor<4xf32> {
      %y = stablehlo.multiply %x, %x : tensor<4xf32>
      return %y : tensor<4xf32>
    }"#;
    let mut scopes = sums(text, Grouping::Scope);
    scopes.sort();
    assert_eq!(scopes, ["one 8", "one/left 4", "two 4"]);
    assert_eq!(sums(text, Grouping::Line), ["m.py:2 8", "m.py:1 4"]);
}

#[test]
fn a_view_keeps_its_source_alive_and_a_callee_adds_its_own_peak() {
    let text = "func.func @main(%x: tensor<4xi8>) -> tensor<2x2xi8> {
      %dead = stablehlo.negate %x : tensor<4xi8>
      %kept = stablehlo.negate %x : tensor<4xi8>
      %view = stablehlo.reshape %kept : (tensor<4xi8>) -> tensor<2x2xi8>
      call @spike() : () -> ()
      return %view : tensor<2x2xi8>
    }
    func.func private @spike() {
      %big = stablehlo.iota dim = 0 : tensor<200xi4>
      return
    }";
    let ir = read(text.to_owned()).unwrap();
    let peak = Estimate::of(&ir).peak(&ir);
    assert_eq!((peak.bytes.exact(), peak.op.map(|op| ir.name(op))), (Some(108), Some("stablehlo.iota")));
    assert_eq!(Vec::from_iter(peak.live.iter().chain(&peak.arguments).map(|held| held.bytes.known)), [100, 4, 4]);
}

#[test]
fn amounts_have_three_digits() {
    let worded = [999, 1000, 99_960, 999_600].map(|known| Amount::from(known).worded("B"));
    assert_eq!(worded, ["999 B", "1.00 kB", "100 kB", "1.00 MB"]);
    assert_eq!((Amount::from(5) + Amount::UNKNOWN).worded(""), "≥ 5");
}
