use crate::analysis::verify;
use crate::dialects::{func::argument_attrs, read};
use crate::ir::Ir;
use crate::passes::PASSES;
use crate::rewrite::{Journal, parse_pipeline, run_stage};
use crate::syntax::{PrintOptions, print_to_string};

fn run(text: &str, pipeline: &str) -> (Ir, Journal) {
    let (mut ir, mut journal) = (read(text.to_owned()).unwrap(), Journal::recording());
    for stage in parse_pipeline(pipeline, &PASSES).unwrap() {
        run_stage(&mut ir, &mut journal, &stage).unwrap();
    }
    (ir, journal)
}

/// The expected text agrees with `tf-opt` of TensorFlow 2.21.
#[test]
fn the_training_step_ends_as_in_tensorflow() {
    let text = include_str!("../../../www/examples/tpu/training-step.mlir");
    let (ir, _) = run(text, text.lines().find_map(|line| line.strip_prefix("// pipeline:")).unwrap());
    let expected = expect_test::expect_file!["../../../tests/passes/tpu/training-step.expected"];
    expected.assert_eq(&print_to_string(&ir, PrintOptions::default()));
}

/// The page shows the module between any two rewrites.
#[test]
fn every_step_leaves_valid_ir() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes/tpu");
    for pass in super::PASSES {
        let text = std::fs::read_to_string(folder.join(pass.flag).with_extension("mlir")).unwrap();
        let (mut ir, journal) = run(&text, pass.flag);
        let mut applied = journal.changes.len();
        for event in journal.events.iter().rev() {
            journal.seek(&mut ir, applied, event.changes.end);
            applied = event.changes.end;
            verify(&ir).unwrap_or_else(|error| panic!("{}, '{}': {}", pass.flag, event.why.reason.id, error.message));
        }
    }
}

#[test]
fn a_malformed_proto_is_a_warning_on_its_op() {
    let sharding = r#"
        func.func @main(%x: tensor<f32>) {
          "tf_device.cluster_func"(%x) {func = @step, num_cores_per_replica = 1} : (tensor<f32>) -> ()
          return
        }
        func.func @step(%x: tensor<f32>) {
          %y = "tf.XlaSharding"(%x) {_XlaSharding = "\08"} : (tensor<f32>) -> tensor<f32>
          return
        }"#;
    let metadata = r#"
        func.func @main() {
          %status = "tf_device.launch"() ({
            %status = "tf._TPUCompileMlir"() {metadata = "\0A\05"} : () -> tensor<!tf_type.string>
            tf_device.return %status : tensor<!tf_type.string>
          }) {device = ""} : () -> tensor<!tf_type.string>
          return
        }"#;
    for (text, flag, op) in [
        (sharding, "tf-tpu-sharding-identification", "\"tf.XlaSharding"),
        (metadata, "tf-tpu-dynamic-layout-pass", "\"tf._TPUCompileMlir"),
    ] {
        let (_, journal) = run(text, flag);
        let [warning] = &journal.diagnostics[..] else { panic!("{flag}: {:?}", journal.diagnostics) };
        assert!(warning.message.contains("malformed"), "{}", warning.message);
        assert_eq!(text.find(op), Some(warning.at as usize));
    }
}

#[test]
fn a_long_signature_is_annotated_in_few_steps() {
    let (operands, types) = (["%x"; 1000].join(", "), ["i1"; 1000].join(", "));
    let arguments: Vec<String> = (0..1000).map(|index| format!("%a{index}: i1")).collect();
    let text = format!(
        r#"func.func @main(%x: i1) {{
             "tf_device.cluster_func"({operands}) {{func = @step, num_cores_per_replica = 1}} : ({types}) -> ()
             return
           }}
           func.func @step({}) {{ return }}"#,
        arguments.join(", ")
    );
    let (ir, journal) = run(&text, "tf-tpu-sharding-identification");
    let step = ir.children(ir.root()).last().unwrap();
    assert!((0..1000).all(|index| argument_attrs(&ir, step, index).get("mhlo.sharding").is_some()));
    assert!(journal.events.len() < 40);
}
