//! A function's compile ops, indexed by the blocks from which their program keys can be had.

use crate::dialects::{tf, tf_device};
use crate::ir::{Block, Ir, Op, Value, View};
use crate::passes::tpu::region_ops::replica_count;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Compiles {
    /// The first compile op whose key is in the block, be it through launches and replicates.
    first_visible: FxHashMap<Block, Op>,
    /// The compile ops in the block's launches, in order.
    launched: FxHashMap<Block, Vec<Op>>,
}

impl Compiles {
    pub fn of(ir: &Ir, function: Op) -> Self {
        let mut compiles = Self::default();
        for compile in ir.collect_named(function, tf::TPUCompileMlir::NAME) {
            for block in keys(ir, compile).filter_map(|key| ir.value_block(key)) {
                compiles.first_visible.entry(block).or_insert(compile);
            }
            if let Some(block) =
                tf_device::Launch::parent_of(ir, compile).and_then(|launch| ir.parent_block(launch.op()))
            {
                compiles.launched.entry(block).or_default().push(compile);
            }
        }
        compiles
    }

    /// The earliest compile op whose key `op` can use, and that key.
    pub fn key_before(&self, ir: &Ir, op: Op) -> Option<(Op, Value)> {
        let key_beside = |holder: Op| {
            let block = ir.parent_block(holder)?;
            let compile = *self.first_visible.get(&block)?;
            let key = keys(ir, compile).find(|&key| ir.value_block(key) == Some(block))?;
            ir.is_before(ir.defining_op(key)?, holder).then_some((compile, key))
        };
        std::iter::once(op).chain(ir.ancestors(op)).filter_map(key_beside).last()
    }

    /// The first compile op in a launch that follows `op` in its block, and that launch.
    pub fn launched_after(&self, ir: &Ir, op: Op) -> Option<(Op, Op)> {
        let compiles = self.launched.get(&ir.parent_block(op)?)?;
        let earlier =
            compiles.partition_point(|&compile| ir.parent_op(compile).is_none_or(|launch| !ir.is_before(op, launch)));
        let compile = *compiles.get(earlier)?;
        Some((compile, ir.parent_op(compile)?))
    }

    /// The compile op's launch has moved in front of an op that had no key before it.
    pub fn note_raised(&mut self, ir: &Ir, compile: Op) {
        if let Some(block) = keys(ir, compile).nth(1).and_then(|key| ir.value_block(key)) {
            self.first_visible.insert(block, compile);
        }
    }
}

/// The compile op's key, then each result that passes it further out. Of a replicate's, the first replica's.
fn keys(ir: &Ir, compile: Op) -> impl Iterator<Item = Value> + '_ {
    std::iter::successors(tf::TPUCompileMlir::wrap(compile).program(ir).next(), |&key| {
        let terminator = ir.last_op(ir.value_block(key)?).filter(|&last| tf_device::Return::is(ir, last))?;
        let (index, wrapper) = (ir.operands(terminator).position(|value| value == key)?, ir.parent_op(terminator)?);
        match ir.name(wrapper) {
            tf_device::Launch::NAME => ir.results(wrapper).nth(index),
            tf_device::Replicate::NAME => ir.results(wrapper).nth(index * replica_count(ir, wrapper)),
            _ => None,
        }
    })
}
