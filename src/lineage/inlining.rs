//! Where a call is gone, the new ops that repeat its callee's body, by name and in order, come from both.

use super::gaps::{best_pairs, scope};
use super::structure::Inference;
use crate::ir::{Ir, Op};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// For one caller, this many ops of its callees are looked at.
const MAX_INLINED_OPS: usize = 4096;

/// The last symbol that the op names as its callee, or else in syntax that is not known.
fn callee_name(ir: &Ir, op: Op) -> Option<String> {
    let text = match ir.inferred_syntax(op) {
        Some(syntax) => syntax.texts().collect::<Vec<_>>().join(" "),
        None => ir.attr(op, "callee")?.to_string(),
    };
    let name = text.rsplit_once('@')?.1.trim_start_matches('"');
    name.split(|letter: char| !letter.is_alphanumeric() && !"_$.-".contains(letter)).next().map(str::to_owned)
}

pub fn follow_calls(inference: &mut Inference) {
    let (old, new) = (inference.old, inference.new);
    let functions: FxHashMap<&str, Op> = old.ops.iter().filter_map(|&op| Some((old.ir.symbol_name(op)?, op))).collect();
    // By caller: each op of a callee with its call, and the ops to explain.
    let mut callers = BTreeMap::<&str, (Vec<[Op; 2]>, Vec<Op>)>::new();
    for &call in old.ops.iter().filter(|&&op| inference.is_lost(op) && old.ir.regions(op).is_empty()) {
        let Some(&callee) = callee_name(old.ir, call).and_then(|name| functions.get(name.as_str())) else { continue };
        let inlined = &mut callers.entry(scope(old.ir, call)).or_default().0;
        let room = MAX_INLINED_OPS - inlined.len();
        inlined.extend(old.ir.walk(callee).skip(1).take(room).map(|op| [op, call]));
    }
    for &op in new.ops.iter().filter(|&&op| inference.is_open(op)) {
        callers.get_mut(scope(new.ir, op)).into_iter().for_each(|(_, open)| open.push(op));
    }
    for (inlined, open) in callers.values() {
        let is_copy = |x: usize, y: usize| u32::from(old.ir.op_name(inlined[x][0]) == new.ir.op_name(open[y]));
        for (x, y) in best_pairs(inlined.len(), open.len(), &is_copy) {
            inference.derive(&inlined[x], open[y]);
        }
    }
}
