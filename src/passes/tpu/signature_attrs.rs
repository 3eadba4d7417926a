//! The function that a `tf_device.cluster_func` runs, and the attributes of its arguments and results.

use crate::dialects::func::{self, ARGUMENT_ATTRS};
use crate::dialects::tf_device;
use crate::ir::{Attr, Block, Dict, Ir, Op, PassResult, Reason, SymbolTables, View, Why};
use crate::passes::tf::why_not::{ONLY_IF, STAYS_ITSELF};
use crate::rewrite::{Options, Rewriter};

/// Each rewrite stores the function's whole list again, so a long list is written in batches.
const MAX_STEPS: usize = 32;

static BATCH: Reason = Reason::new("annotated-batch", "{1} more arguments or results of {0} get {2}");

/// The function of a `tf_device.cluster_func`, and its entry block.
pub fn cluster_function(ir: &Ir, symbols: &mut SymbolTables, call: Op) -> PassResult<(Op, Block)> {
    let function = symbols
        .resolve_attr(ir, call, tf_device::ClusterFunc::ATTR.func)
        .filter(|&function| func::Func::is(ir, function));
    let found = function.and_then(|function| Some((function, ir.body(function)?)));
    found.ok_or_else(|| ir.op_error(call, "needs 'func' to name a function with a body"))
}

/// Answers for an op other than a `tf_device.cluster_func`, under a pass that does nothing but annotate.
pub fn refuse_unannotated(rw: &mut Rewriter, _: Op, op: Op, _: &Options) {
    if func::Func::is(rw, op) {
        rw.refuse(ONLY_IF.of((op, "a tf_device.cluster_func runs it, and gives it an attribute that it lacks")));
    } else if !tf_device::ClusterFunc::is(rw, op) {
        rw.refuse(STAYS_ITSELF.of((op, "annotates tf_device.cluster_func ops or their functions")));
    }
}

/// An attribute for one argument or result.
pub struct Annotation {
    pub index: usize,
    pub value: Attr,
    pub why: Why,
}

/// The dictionaries in `list`, which is `ARGUMENT_ATTRS` or `RESULT_ATTRS`: one for each argument or result.
pub fn dictionaries(ir: &Ir, function: Op, list: &str) -> Vec<Attr> {
    let (inputs, results) = ir.signature(function).unwrap_or_default();
    let mut entries = ir.attr(function, list).and_then(Attr::as_array).unwrap_or_default().to_vec();
    entries.resize(if list == ARGUMENT_ATTRS { inputs.len() } else { results.len() }, Attr::dict(Dict::empty()));
    entries
}

pub fn annotate(rw: &mut Rewriter, function: Op, list: &str, name: &'static str, all: &[Annotation]) -> PassResult {
    let mut entries = dictionaries(rw, function, list);
    for batch in all.chunks(all.len().div_ceil(MAX_STEPS).max(1)) {
        for Annotation { index, value, .. } in batch {
            if let Some(entry) = entries.get_mut(*index) {
                *entry = Attr::dict(entry.as_dict().unwrap_or_default().with(name, *value));
            }
        }
        let why = if let [only] = batch { only.why.clone() } else { BATCH.of((function, batch.len(), name)) };
        rw.rewrite(why, |edit| edit.set_attr(function, list, Attr::array(&entries)))?;
    }
    Ok(())
}
