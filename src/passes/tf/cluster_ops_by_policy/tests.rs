//! No reference runs this pass, so it is held to its invariants on seeded random graphs.

use crate::dialects::read;
use crate::ir::{Ir, Op, Value};
use crate::passes::PASSES;
use crate::rewrite::{Journal, parse_pipeline, run_stage};

const LISTED: [&str; 2] = ["tf.Mul", "tf.AddV2"];

fn random_function(mut seed: u64) -> String {
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % bound
    };
    let mut text = "func.func @f(%0: tensor<f32>, %1: tensor<f32>) -> tensor<f32> {\n".to_owned();
    for id in 2..24 {
        let (name, device) = ([LISTED[0], LISTED[1], "tf.Sub"][below(3)], ["gpu", "gpu", "gpu", "cpu"][below(4)]);
        let (near, far) = (id - 1 - below(2), below(id));
        let types = "(tensor<f32>, tensor<f32>) -> tensor<f32>";
        text += &format!("%{id} = \"{name}\"(%{near}, %{far}) {{device = \"{device}\", id = {id}}} : {types}\n");
    }
    text + "return %23 : tensor<f32>\n}"
}

/// The value that a cluster's result stands for.
fn inner_value(ir: &Ir, value: Value) -> Value {
    let end = ir.defined_by(value, "tf_device.cluster").and_then(|cluster| ir.last_op(ir.body(cluster)?));
    end.map_or(value, |end| ir.operand(end, ir.value_index(value)))
}

fn dataflow(ir: &Ir) -> Vec<(Op, Vec<Value>)> {
    let ops = ir.walk(ir.root()).filter(|&op| ir.has_attr(op, "id") || ir.is(op, "func.return"));
    let mut flow: Vec<_> = ops.map(|op| (op, ir.operands(op).map(|it| inner_value(ir, it)).collect())).collect();
    flow.sort();
    flow
}

#[test]
fn clusters_keep_the_dataflow_and_hold_only_listed_ops_of_one_device() {
    let mut clusters = 0;
    for (seed, least) in (0..200).zip([1, 3].into_iter().cycle()) {
        let mut ir = read(random_function(seed)).unwrap();
        let before = dataflow(&ir);
        let pipeline = format!("cluster-ops-by-policy{{oplist={} min-cluster-size={least}}}", LISTED.join(","));
        for stage in parse_pipeline(&pipeline, &PASSES).unwrap() {
            run_stage(&mut ir, &mut Journal::recording(), &stage).unwrap();
        }
        crate::analysis::verify(&ir).unwrap();
        assert_eq!(dataflow(&ir), before, "seed {seed}");
        for cluster in ir.collect_named(ir.root(), "tf_device.cluster") {
            let ops: Vec<Op> = ir.ops_without_terminator(ir.body(cluster).unwrap()).collect();
            let belongs =
                |&op: &Op| LISTED.contains(&ir.name(op)) && ir.attr(op, "device") == ir.attr(cluster, "device");
            assert!(ops.len() >= least && ops.iter().all(belongs), "seed {seed}");
            clusters += usize::from(ops.len() > 1);
        }
        let is_left_out = |op| LISTED.contains(&ir.name(op)) && ir.enclosing(op, "tf_device.cluster").is_none();
        assert!(least > 1 || !ir.walk(ir.root()).any(is_left_out), "seed {seed}");
    }
    assert!(clusters > 200);
}
