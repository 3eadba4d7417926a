//! Patterns on the values that pass between an op and its regions. An *input* is a result or an argument that receives them.

use super::{hand_over, rebuild};
use crate::analysis::{RegionEdge, region_edges};
use crate::dialects::scf::While;
use crate::ir::{Block, Evidence, Ir, Op, Reason, Value, View};
use crate::rewrite::{Outcome, Rewriter};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

static ONE_SOURCE: Reason = Reason::new("one-source", "whichever way control passes through its op, {0} is {1}");
static CARRIED_TWICE: Reason = Reason::new("carried-twice", "{0} always receives the same as {1}");
static FOR_NOTHING: Reason = Reason::new("carried-for-nothing", "{0} need not carry {1}, which nothing uses");

type Sources = IndexMap<Value, SmallVec<[Value; 2]>, FxBuildHasher>;

/// What each input receives, edge by edge.
fn sources(ir: &Ir, op: Op) -> Option<Sources> {
    if ir.result_count(op) == 0 && !While::is(ir, op) {
        return None;
    }
    let mut sources = Sources::default();
    for edge in edges(ir, op)? {
        edge.pairs(ir).for_each(|(operand, input)| sources.entry(input).or_default().push(operand));
    }
    Some(sources)
}

/// `None` if a region is left by a terminator whose operands the verifier has not matched with their inputs.
fn edges(ir: &Ir, op: Op) -> Option<Vec<RegionEdge>> {
    Some(region_edges(ir, op)).filter(|edges| {
        edges.iter().all(|edge| edge.operands.len() == edge.inputs.len() && ir.dialect(edge.from) == "scf")
    })
}

fn replace_inputs(rw: &mut Rewriter, reason: &'static Reason, replacements: &[(Value, Value)]) -> Outcome {
    let &(input, first) = replacements.first()?;
    Some(rw.rewrite(reason.of((input, first)).seeing(Evidence::Uses(input)), |edit| {
        replacements.iter().for_each(|&(input, value)| edit.replace_value(input, value));
    }))
}

/// The usual case, and quick to tell: a region computes all that it yields, and so each input has a source within.
fn computes_all_it_yields(ir: &Ir, op: Op) -> bool {
    let mut blocks = ir.regions(op).iter().filter_map(|&region| ir.only_block(region));
    let is_computed_in =
        |block, value| ir.defining_op(value).is_some_and(|source| ir.parent_block(source) == Some(block));
    !While::is(ir, op)
        && blocks.any(|block| {
            ir.last_op(block).is_some_and(|end| ir.operands(end).all(|value| is_computed_in(block, value)))
        })
}

pub fn forward_only_sources(rw: &mut Rewriter, op: Op) -> Outcome {
    if computes_all_it_yields(rw, op) {
        return None;
    }
    let sources = sources(rw, op)?;
    // For each input, the one value from elsewhere that reaches it; `None` once there are two.
    let mut origins: FxHashMap<Value, Option<Value>> = FxHashMap::default();
    let mut receivers: FxHashMap<Value, SmallVec<[Value; 2]>> = FxHashMap::default();
    let mut pending = Vec::new();
    for (&input, &operand) in
        sources.iter().flat_map(|(input, operands)| operands.iter().map(move |operand| (input, operand)))
    {
        if sources.contains_key(&operand) {
            receivers.entry(operand).or_default().push(input);
        } else {
            pending.push((input, Some(operand)));
        }
    }
    while let Some((input, origin)) = pending.pop() {
        let joined = if origins.get(&input).is_none_or(|&known| known == origin) { origin } else { None };
        if origins.insert(input, joined) != Some(joined) {
            pending.extend(receivers.get(&input).into_iter().flatten().map(|&receiver| (receiver, joined)));
        }
    }
    let is_in_scope = |&(input, origin): &(Value, Value)| {
        let is_sibling = rw.argument_owner(input).is_some_and(|block| rw.argument_owner(origin) == Some(block));
        rw.is_used(input) && (is_sibling || !rw.is_defined_in(origin, op))
    };
    let replacements: Vec<(Value, Value)> =
        sources.keys().filter_map(|&input| Some((input, (*origins.get(&input)?)?))).filter(is_in_scope).collect();
    replace_inputs(rw, &ONE_SOURCE, &replacements)
}

pub fn merge_duplicates(rw: &mut Rewriter, op: Op) -> Outcome {
    let sources = (rw.result_count(op) > 1 || While::is(rw, op)).then(|| sources(rw, op))??;
    let mut firsts: FxHashMap<(Option<Block>, &[Value]), Value> = FxHashMap::default();
    let with_first = |(&input, operands)| {
        (input, *firsts.entry((rw.argument_owner(input), SmallVec::as_slice(operands))).or_insert(input))
    };
    let replacements: Vec<(Value, Value)> =
        sources.iter().map(with_first).filter(|&(input, first)| input != first && rw.is_used(input)).collect();
    replace_inputs(rw, &CARRIED_TWICE, &replacements)
}

/// Inputs that one operand feeds can only go together.
pub fn drop_unused(rw: &mut Rewriter, op: Op) -> Outcome {
    if rw.results(op).all(|result| rw.is_used(result)) && !While::is(rw, op) {
        return None;
    }
    let edges = edges(rw, op)?;
    let slots = || {
        edges
            .iter()
            .flat_map(|edge| edge.operands.clone().zip(&edge.inputs).map(|(index, &input)| ((edge.from, index), input)))
    };
    let needed: FxHashSet<(Op, usize)> =
        slots().filter(|&(_, input)| rw.is_used(input)).map(|(slot, _)| slot).collect();
    let dropped_slots: FxHashSet<(Op, usize)> =
        slots().map(|(slot, _)| slot).filter(|slot| !needed.contains(slot)).collect();
    let unused: Vec<Value> = slots().filter(|(slot, _)| dropped_slots.contains(slot)).map(|(_, input)| input).collect();
    let why = FOR_NOTHING.of((op, *unused.first()?)).seeing(Evidence::Uses(unused[0]));
    let unused: FxHashSet<Value> = unused.into_iter().collect();
    Some(rw.rewrite(why, |edit| {
        let mut senders: Vec<Op> = edges.iter().map(|edge| edge.from).collect();
        senders.dedup();
        for sender in senders {
            let kept =
                edit.operands(sender).enumerate().filter(|&(index, _)| !dropped_slots.contains(&(sender, index)));
            edit.set_operands(sender, &kept.map(|(_, operand)| operand).collect::<Vec<_>>());
        }
        for block in edit.regions(op).iter().filter_map(|&region| edit.entry_block(region)).collect::<Vec<_>>() {
            edit.set_arguments(
                block,
                &edit
                    .arguments(block)
                    .iter()
                    .copied()
                    .filter(|argument| !unused.contains(argument))
                    .collect::<Vec<_>>(),
            );
        }
        let kept: Vec<Value> = edit.results(op).filter(|result| !unused.contains(result)).collect();
        if kept.len() < edit.result_count(op) {
            let new =
                rebuild(edit, op, edit.operands(op).collect(), kept.iter().map(|&result| edit.ty(result)).collect());
            kept.into_iter().zip(edit.results(new)).for_each(|(old, new)| edit.replace_value(old, new));
            hand_over(edit, op, new, &[]);
        }
    }))
}
