//! Which values live on a composite device, one that stands for a group of real ones.

use crate::analysis::callee;
use crate::analysis::tf::call_arguments;
use crate::dialects::func::argument_attrs;
use crate::dialects::{tf, tf_executor};
use crate::ir::{Ir, Op, SymbolTables, Use, Value};
use rustc_hash::FxHashSet;

/// The arguments marked `tf._composite_device`, and all that they flow to.
pub fn composite_values(ir: &Ir, functions: &[Op]) -> FxHashSet<Value> {
    let mut pending = Vec::new();
    for (&function, body) in functions.iter().filter_map(|function| Some((function, ir.body(*function)?))) {
        let is_marked = |&argument: &Value| {
            argument_attrs(ir, function, ir.value_index(argument)).get("tf._composite_device").is_some()
        };
        pending.extend(ir.arguments(body).iter().copied().filter(is_marked));
    }
    let (mut found, mut symbols) = (FxHashSet::default(), SymbolTables::default());
    while let Some(value) = pending.pop() {
        if found.insert(value) {
            ir.uses(value).for_each(|operand| pending.extend(flows_to(ir, &mut symbols, operand)));
        }
    }
    found
}

fn flows_to(ir: &Ir, symbols: &mut SymbolTables, operand: Use) -> Vec<Value> {
    let (user, index) = (ir.owner(operand), ir.operand_number(operand));
    let argument = |region, index: usize| ir.arguments(ir.entry_block(region)?).get(index).copied();
    let input = |function: Option<Op>, index| argument(*ir.regions(function?).first()?, index);
    let result = |op: Option<Op>| op.filter(|&op| index < ir.result_count(op)).map(|op| ir.result(op, index));
    match ir.name(user) {
        tf::Cast::NAME => Vec::from_iter(result(Some(user))),
        tf_executor::Yield::NAME | tf_executor::Fetch::NAME => Vec::from_iter(result(ir.parent_op(user))),
        tf::WhileRegion::NAME => ir.regions(user).iter().filter_map(|&region| argument(region, index)).collect(),
        tf::While::NAME => [tf::While::ATTR.cond, tf::While::ATTR.body]
            .into_iter()
            .filter_map(|name| input(symbols.resolve_attr(ir, user, name), index))
            .collect(),
        _ => {
            let private = callee(ir, symbols, user).filter(|&callee| ir.visibility(callee) == "private");
            Vec::from_iter(index.checked_sub(call_arguments(ir, user).start).and_then(|index| input(private, index)))
        }
    }
}
