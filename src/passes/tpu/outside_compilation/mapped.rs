//! Host ops that run once for each core, each time on that core's shard of the first dimension.

use crate::dialects::tf::{self, shape_attr};
use crate::ir::{Attr, Ir, Op, PassResult, Type, Value};
use crate::passes::tpu::attributes::{SHARDING, string_attr};
use crate::rewrite::{At, Edit, NewOp};

/// The sharding that all mapped ops of a block must agree on, once one has named it.
#[derive(Default)]
pub struct CommonSharding(Option<Attr>);

impl CommonSharding {
    /// Creates `compute` in front of `op`, between conversions to and from shards. Gives the whole outputs.
    pub fn compute_in_shards(
        &mut self,
        edit: &mut Edit,
        op: Op,
        cores: usize,
        compute: NewOp,
        inputs: &[Value],
        outputs: &[Value],
    ) -> PassResult<Vec<Value>> {
        let shard_types = outputs.iter().map(|&output| shard_type(edit, op, edit.ty(output), cores));
        let mut compute = compute.results(shard_types.collect::<PassResult<Vec<_>>>()?);
        for &input in inputs {
            let ty = shard_type(edit, op, edit.ty(input), cores)?;
            self.agree_with(edit, op, input)?;
            let shard = self.new_conversion(tf::XlaSpmdFullToShardShape::NAME, input, ty);
            compute = compute.operands([edit.create_value(At::Before(op), shard)]);
        }
        let compute =
            edit.create(At::Before(op), compute.attr(tf::XlaHostComputeMlir::ATTR.manual_sharding, Attr::bool(true)));
        let shards = edit.results(compute);
        let whole = |(shard, &output): (Value, &Value)| {
            let ty = edit.ty(output);
            let new = self.new_conversion(tf::XlaSpmdShardToFullShape::NAME, shard, ty);
            edit.create_value(
                At::Before(op),
                new.attr(tf::XlaSpmdShardToFullShape::ATTR.full_shape, shape_attr(ty.shape())),
            )
        };
        Ok(shards.zip(outputs).map(whole).collect())
    }

    fn agree_with(&mut self, ir: &Ir, op: Op, input: Value) -> PassResult {
        let sharding = ir.defining_op(input).and_then(|maker| string_attr(ir, maker, SHARDING));
        let cause = "with map_outside_compilation needs an explicit sharding, but there is no _XlaSharding attribute on its input op";
        ir.require(op, sharding.is_some(), cause)?;
        if self.0.is_none_or(|common| common.as_bytes() == Some(b"")) {
            self.0 = sharding;
        }
        ir.require(
            op,
            self.0 == sharding,
            "with map_outside_compilation needs the same sharding for all inputs and outputs",
        )
    }

    fn new_conversion(&self, name: &'static str, value: Value, ty: Type) -> NewOp {
        NewOp::new(name)
            .operands([value])
            .results([ty])
            .attr(tf::ShardConversion::ATTR.manual_sharding, self.0.unwrap_or_else(|| Attr::string("")))
            .attr(tf::ShardConversion::ATTR.dim, Attr::i64(-1))
            .attr(tf::ShardConversion::ATTR.unspecified_dims, Attr::array(&[]))
    }
}

fn shard_type(ir: &Ir, op: Op, whole: Type, cores: usize) -> PassResult<Type> {
    let refusal = |wanted: &str| {
        Err(ir.op_error(op, format_args!("has map_outside_compilation, so its input and output {wanted}")))
    };
    let (true, Some(shape)) = (whole.is_tensor(), whole.shape()) else {
        return refusal("types must be ranked tensors");
    };
    match shape {
        [] | [..0, ..] => refusal("shapes must have rank at least one, and a known first dimension"),
        [first, ..] if first % cores as i64 != 0 => {
            refusal(&format!("shapes must be divisible by num_cores_per_replica={cores}"))
        }
        [first, rest @ ..] => Ok(whole.with_shape(&[&[first / cores as i64], rest].concat())),
    }
}
