//! Erases each `tf.Identity` that does not copy its tensor to another device.

use super::why_not::{or_refuse, unless};
use crate::dialects::func::argument_attrs;
use crate::dialects::tf;
use crate::ir::{Evidence, Ir, Op, PassResult, Reason, Value, View, Why};
use crate::rewrite::{Options, Pass, Rewriter};

pub static PASS: Pass =
    Pass::new("tf-tensor-device-copy", "Erases the tf.Identity ops that copy nothing between devices.", run)
        .on_functions()
        .looking_at("tf.Identity and tf.IdentityN", tf::AnyIdentity::is);

static NO_COPY: Reason = Reason::new("no-copy", "{0} takes nothing from another device");
static ON_TPU: Reason = Reason::new("on-tpu", "{0} is on a TPU, where the runtime makes any copy itself");
static COPIES: Reason = Reason::new("copies", "{0} takes {1} from {2}, and is not itself placed there");
static UNPLACED: Reason =
    Reason::new("unknown-source", "{0} takes {1}, an argument of an inner region, whose device is not known");

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    for op in [rw.collect_named(function, tf::Identity::NAME), rw.collect_named(function, tf::IdentityN::NAME)].concat()
    {
        let inputs: Vec<Value> = rw.operands(op).collect();
        if inputs.len() != rw.result_count(op) {
            return Err(rw.op_error(op, "must have as many results as operands"));
        }
        let checked = match rw.str_attr(op, "device") {
            Some(device) if device.contains("TPU") => Ok(&ON_TPU),
            _ => unless(
                inputs.iter().filter_map(|&input| check_stays(rw, function, op, input).err()).collect(),
                &NO_COPY,
            ),
        };
        if let Some(reason) = or_refuse(rw, checked) {
            let why = inputs.iter().copied().map(Evidence::DefiningOp).fold(reason.of(op), Why::seeing);
            rw.rewrite(why, |edit| edit.replace_op(op, &inputs))?;
        }
    }
    Ok(())
}

fn check_stays(ir: &Ir, function: Op, op: Op, input: Value) -> Result<(), Why> {
    let source = match ir.defining_op(input) {
        // The runtime fetches these results from the TPU itself.
        Some(source) if tf::AnyTPUExecute::is(ir, source) => None,
        Some(source) => ir.attr(source, "device"),
        None if ir.value_region(input).and_then(|region| ir.region_op(region)) == Some(function) => {
            argument_attrs(ir, function, ir.value_index(input)).get("tf.device")
        }
        None => return Err(UNPLACED.of((op, input)).seeing(Evidence::ParentRegion(input))),
    };
    match source.filter(|&source| source.as_bytes().is_some() && Some(source) != ir.attr(op, "device")) {
        Some(source) => Err(COPIES.of((op, input, source)).seeing(Evidence::DefiningOp(input))),
        None => Ok(()),
    }
}
